package worker

import (
	"maps"
	"reflect"
	"sync"
)

// variables holds the notebook's variables by ID, each addressable.
var variables = struct {
	sync.Mutex
	byID map[int]reflect.Value
}{byID: map[int]reflect.Value{}}

func remember(id int, pointer any) {
	variables.Lock()
	defer variables.Unlock()
	variables.byID[id] = reflect.ValueOf(pointer).Elem()
}

// forget clears variables, so that the collector can free what they held.
func forget(ids []int) {
	variables.Lock()
	defer variables.Unlock()
	for _, id := range ids {
		if v, ok := variables.byID[id]; ok {
			v.SetZero()
			delete(variables.byID, id)
		}
	}
}

// allVariables returns the variables by ID.
func allVariables() map[int]reflect.Value {
	variables.Lock()
	defer variables.Unlock()
	return maps.Clone(variables.byID)
}
