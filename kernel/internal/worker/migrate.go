package worker

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// A change of methods gives a type a new runtime type with the same layout.
// Variables need no change, but an interface value carries the runtime type of
// what it holds. Migration finds those that variables reach, and retypes them.

// definitions is guarded by the lock of variables.
var definitions = struct {
	identities map[reflect.Type]string
	newest     map[string]reflect.Type
	changed    bool
}{identities: map[reflect.Type]string{}, newest: map[string]reflect.Type{}}

func announceType(identity string, pointer any) {
	variables.Lock()
	defer variables.Unlock()
	t, old := reflect.TypeOf(pointer).Elem(), definitions.newest[identity]
	definitions.identities[t], definitions.newest[identity] = identity, t
	if old != nil && old != t {
		definitions.changed = true
		addVersion(old, t)
		addVersion(reflect.PointerTo(old), reflect.PointerTo(t))
		hooks.Retyped.Store(true)
	}
}

// versions maps a runtime type to all those of its definition, newest first, if
// there are several. Running code reads it without a lock.
var versions sync.Map

func addVersion(old, t reflect.Type) {
	all := []reflect.Type{old}
	if known, ok := versions.Load(old); ok {
		all = slices.Clone(known.([]reflect.Type))
	}
	all = slices.Insert(slices.DeleteFunc(all, func(other reflect.Type) bool { return other == t }), 0, t)
	for _, each := range all {
		versions.Store(each, all)
	}
}

func version(v any, n int) any {
	known, _ := versions.Load(reflect.TypeOf(v))
	all, _ := known.([]reflect.Type)
	if n >= len(all) {
		return nil
	}
	// The layout is the same, so only the interface's first word has to change.
	*(*unsafe.Pointer)(unsafe.Pointer(&v)) = reflect.ValueOf(all[n]).UnsafePointer()
	return v
}

// newest returns the runtime type that replaces t, which may be t.
func newest(t reflect.Type) reflect.Type {
	if identity, ok := definitions.identities[t]; ok {
		return definitions.newest[identity]
	}
	// A named type comes with its pointer type. Any other that reflect made would
	// differ from the one that a later cell brings.
	if t.Kind() == reflect.Pointer && t.Name() == "" && t.Elem().Name() != "" && newest(t.Elem()) != t.Elem() {
		return reflect.PointerTo(newest(t.Elem()))
	}
	return t
}

// asNewest views an addressable value, even an unexported field, as writable and
// of its newest type.
func asNewest(v reflect.Value) reflect.Value {
	return reflect.NewAt(newest(v.Type()), v.Addr().UnsafePointer()).Elem()
}

func migrate() {
	variables.Lock()
	defer variables.Unlock()
	if !definitions.changed {
		return
	}
	definitions.changed = false
	m := migration{holds: map[reflect.Type]bool{}, seen: map[visit]bool{}}
	for _, v := range variables.byID {
		m.todo = append(m.todo, v)
	}
	for len(m.todo) > 0 {
		v := m.todo[len(m.todo)-1]
		m.todo = m.todo[:len(m.todo)-1]
		m.retype(v)
	}
}

type migration struct {
	// todo holds what pointers lead to, since a long list would overflow the stack.
	todo  []reflect.Value
	seen  map[visit]bool
	holds map[reflect.Type]bool
}

type visit struct {
	address unsafe.Pointer
	length  int
	of      reflect.Type
}

func (m *migration) firstVisit(v reflect.Value, length int) bool {
	key := visit{v.UnsafePointer(), length, v.Type()}
	first := key.address != nil && !m.seen[key]
	m.seen[key] = true
	return first
}

// retype migrates an addressable value, and reports whether its own bytes changed.
func (m *migration) retype(v reflect.Value) (changed bool) {
	if !m.mayHoldInterface(v.Type()) {
		return false
	}
	switch v = asNewest(v); v.Kind() {
	case reflect.Interface:
		return m.retypeInterface(v)
	case reflect.Pointer:
		if m.firstVisit(v, 0) {
			m.todo = append(m.todo, v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			changed = m.retype(v.Field(i)) || changed
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Array || m.firstVisit(v, v.Len()) {
			for i := range v.Len() {
				changed = m.retype(v.Index(i)) || changed
			}
		}
		return changed && v.Kind() == reflect.Array
	case reflect.Map:
		if m.firstVisit(v, 0) {
			m.retypeMap(v)
		}
	}
	return changed
}

func (m *migration) retypeInterface(v reflect.Value) bool {
	if v.IsNil() {
		return false
	}
	old := v.Elem().Type()
	_, declared := definitions.identities[v.Type()] // then its method table may be stale too
	if !declared && newest(old) == old && !m.mayHoldInterface(old) {
		return false
	}
	held := asNewest(addressable(v.Elem()))
	changed := m.retype(held) || declared || held.Type() != old
	if changed = changed && held.Type().Implements(v.Type()); changed {
		v.Set(held)
	}
	return changed
}

func (m *migration) retypeMap(v reflect.Value) {
	type entry struct{ old, key, elem reflect.Value }
	var changed []entry
	for old, elem := range v.Seq2() {
		e := entry{old, addressable(old), addressable(elem)}
		if keyChanged := m.retype(e.key); m.retype(e.elem) || keyChanged {
			changed = append(changed, e)
		}
	}
	for _, e := range changed {
		if v.MapIndex(e.old).IsValid() { // a NaN key cannot be replaced
			v.SetMapIndex(e.old, reflect.Value{})
			v.SetMapIndex(e.key, e.elem)
		}
	}
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// mayHoldInterface spares the walk over data such as a []float64.
func (m *migration) mayHoldInterface(t reflect.Type) bool {
	holds, known := m.holds[t]
	if !known {
		holds = reachesInterface(t, map[reflect.Type]bool{})
		m.holds[t] = holds
	}
	return holds
}

func reachesInterface(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Map:
		return reachesInterface(t.Key(), seen) || reachesInterface(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return reachesInterface(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if reachesInterface(field.Type, seen) {
				return true
			}
		}
	}
	return false
}
