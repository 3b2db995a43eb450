package worker

import (
	"reflect"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/display"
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

// describe returns the values of variables as text.
func describe(ids []int) []string {
	const briefBytes = 200
	texts := make([]string, len(ids))
	for i, id := range ids {
		variables.Lock()
		v, ok := variables.byID[id]
		if ok {
			v = asNewest(v)
		}
		variables.Unlock()
		if ok {
			texts[i] = display.Plain(v.Interface(), briefBytes)
		}
	}
	return texts
}
