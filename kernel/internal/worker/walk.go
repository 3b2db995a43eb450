package worker

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// stepsAtOnce is how much of a walk happens between two looks for an interrupt.
const stepsAtOnce = 20_000

// A walk visits each part of the heap once, and keeps its own stack, since a long list would overflow Go's.
type walk struct {
	todo []chore
	// inLibrary says that the way to the value in hand leads through a library's struct.
	inLibrary bool
	seen      map[address]bool
	// starts holds the lowest start so far of the slices with one end, so that overlapping ones cost no more than one.
	starts map[address]unsafe.Pointer
	// boxes maps the data of an interface to its copy. The original may be in read-only memory.
	boxes  map[address]unsafe.Pointer
	types  map[reflect.Type]typeFacts
	tables map[[2]reflect.Type]unsafe.Pointer
	closed map[closedFunction]bool
}

// A chore is a part of a walk. Each call of do does one step, and reports whether there are more.
type chore struct {
	do        func() (more bool)
	inLibrary bool
}

type address struct {
	at unsafe.Pointer
	of reflect.Type
}

type typeFacts struct {
	newest                            reflect.Type
	holdsInterface, direct, isLibrary bool
}

func newWalk() *walk {
	return &walk{
		seen: map[address]bool{}, starts: map[address]unsafe.Pointer{}, boxes: map[address]unsafe.Pointer{},
		types: map[reflect.Type]typeFacts{}, tables: map[[2]reflect.Type]unsafe.Pointer{},
		closed: map[closedFunction]bool{},
	}
}

// advance does some of the work, and reports whether there is more.
func (w *walk) advance() bool {
	for i := 0; i < stepsAtOnce && len(w.todo) > 0; i++ {
		c := w.todo[len(w.todo)-1]
		w.todo, w.inLibrary = w.todo[:len(w.todo)-1], c.inLibrary
		if c.do() {
			w.todo = append(w.todo, c)
		}
	}
	return len(w.todo) > 0
}

func (w *walk) add(do func() (more bool)) { w.todo = append(w.todo, chore{do, w.inLibrary}) }

func (w *walk) later(v reflect.Value) {
	w.add(func() bool {
		w.retype(v)
		return false
	})
}

func (w *walk) about(t reflect.Type) typeFacts {
	facts, known := w.types[t]
	if !known {
		facts = typeFacts{newest(t), reachesInterface(t), isDirect(t), isLibrary(t)}
		w.types[t] = facts
	}
	return facts
}

// isDirect reports whether an interface holds a value of the type in its data word.
func isDirect(t reflect.Type) bool {
	if t.Size() != unsafe.Sizeof(uintptr(0)) {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return words(unsafe.Pointer(&zero))[1] == nil
}

func reachesInterface(t reflect.Type) bool {
	return mentions(t, func(t reflect.Type) bool {
		return t.Kind() == reflect.Interface || t.Kind() == reflect.Func || t == reflect.TypeFor[sync.Map]()
	})
}

func (w *walk) firstVisit(v reflect.Value) bool {
	key := address{v.UnsafePointer(), v.Type()}
	first := key.at != nil && !w.seen[key]
	w.seen[key] = true
	return first
}

// retype handles the bytes of an addressable value, and reports whether they changed.
func (w *walk) retype(v reflect.Value) (changed bool) {
	facts := w.about(v.Type())
	if !facts.holdsInterface {
		return false
	}
	v = viewAs(facts.newest, v)
	switch v.Kind() {
	case reflect.Interface:
		return w.retypeInterface(v)
	case reflect.Struct:
		return w.retypeStruct(v)
	case reflect.Array:
		for i := range v.Len() {
			changed = w.retype(v.Index(i)) || changed
		}
	case reflect.Pointer:
		if w.firstVisit(v) {
			w.later(v.Elem())
		}
	case reflect.Slice:
		w.retypeSlice(v.Slice(0, v.Cap()))
	case reflect.Map:
		if w.firstVisit(v) {
			w.retypeMap(copyOf(v))
		}
	case reflect.Chan:
		if w.firstVisit(v) {
			w.retypeChannel(v)
		}
	case reflect.Func:
		w.retypeCaptured(v)
	}
	return changed
}

func (w *walk) retypeStruct(v reflect.Value) (changed bool) {
	switch t := v.Type(); {
	case t == reflect.TypeFor[sync.Map]():
		w.retypeSyncMap((*sync.Map)(v.Addr().UnsafePointer()))
	case t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		w.retype(viewAs(t.Field(0).Type.Elem(), v)) // that field is a [0]*T
	default:
		outer := w.inLibrary
		w.inLibrary = outer || w.about(t).isLibrary
		for i := range v.NumField() {
			changed = w.retype(v.Field(i)) || changed
		}
		w.inLibrary = outer
	}
	return changed
}

// retypeSyncMap goes by the map's methods. They cannot block, since no goroutine waits while it holds one of its locks.
func (w *walk) retypeSyncMap(m *sync.Map) {
	if !w.firstVisit(reflect.ValueOf(unsafe.Pointer(m))) {
		return
	}
	for old := range m.Range {
		w.add(func() bool {
			key := old
			elem, present := m.Load(old)
			keyChanged, elemChanged := w.retype(reflect.ValueOf(&key).Elem()), w.retype(reflect.ValueOf(&elem).Elem())
			if present && (keyChanged || elemChanged) {
				m.Store(key, elem)
				if key != old {
					m.Delete(old)
				}
			}
			return false
		})
	}
}

func (w *walk) retypeSlice(v reflect.Value) {
	length := v.Len()
	if length == 0 || v.Type().Elem().Size() == 0 {
		return
	}
	end := address{v.Index(length - 1).Addr().UnsafePointer(), v.Type().Elem()}
	if start, ok := w.starts[end]; ok {
		length = int(uintptr(start)-uintptr(v.UnsafePointer())) / int(end.of.Size())
	}
	if length > 0 {
		w.starts[end] = v.UnsafePointer()
		w.add(func() bool {
			length--
			w.retype(v.Index(length))
			return length > 0
		})
	}
}

func (w *walk) retypeMap(v reflect.Value) {
	entries := v.MapRange()
	w.add(func() bool {
		if !entries.Next() {
			return false
		}
		old := entries.Key()
		key, elem := copyOf(old), copyOf(entries.Value())
		keyChanged, elemChanged := w.retype(key), w.retype(elem)
		if (keyChanged || elemChanged) && v.MapIndex(old).IsValid() { // a NaN key cannot be replaced
			if keyChanged {
				v.SetMapIndex(old, reflect.Value{})
			}
			v.SetMapIndex(key, elem)
		}
		return true
	})
}

// typeOfTypes is that of the value in a reflect.Type.
var typeOfTypes = reflect.TypeOf(reflect.TypeFor[int]())

// typeAddress returns the word that stands for a type in an interface.
func typeAddress(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

func (w *walk) retypeInterface(v reflect.Value) bool {
	if v.IsNil() {
		return false
	}
	held, value := v.Elem().Type(), words(v.Addr().UnsafePointer())
	facts, before := w.about(held), *value
	// A method table starts with the interface type that it is for.
	otherInterface := v.NumMethod() > 0 && *(*unsafe.Pointer)(value[0]) != typeAddress(v.Type())
	if facts.newest != held || otherInterface {
		if table := w.table(v.Type(), facts.newest); table != nil {
			value[0] = table
		}
	}
	switch {
	case held == typeOfTypes:
		if !w.inLibrary { // which may note under a type what its methods can do
			value[1] = typeAddress(newest(v.Interface().(reflect.Type)))
		}
	case !facts.holdsInterface:
	case facts.direct:
		w.retype(reflect.NewAt(held, unsafe.Pointer(&value[1])).Elem())
	default:
		value[1] = w.box(address{value[1], facts.newest})
	}
	return *value != before
}

// table returns the first word of an interface that holds a type, or nil if it cannot hold it.
func (w *walk) table(interfaceType, held reflect.Type) unsafe.Pointer {
	pair := [2]reflect.Type{interfaceType, held}
	if _, known := w.tables[pair]; !known {
		sample := reflect.New(interfaceType)
		if held.Implements(interfaceType) {
			sample.Elem().Set(reflect.Zero(held))
		}
		w.tables[pair] = words(sample.UnsafePointer())[0]
	}
	return w.tables[pair]
}

func (w *walk) box(data address) unsafe.Pointer {
	if w.boxes[data] == nil {
		box := copyOf(reflect.NewAt(data.of, data.at).Elem())
		at := box.Addr().UnsafePointer()
		w.boxes[data], w.boxes[address{at, data.of}] = at, at
		w.later(box)
	}
	return w.boxes[data]
}

// viewAs views an addressable value, even an unexported field, as writable and of a type.
func viewAs(t reflect.Type, v reflect.Value) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(v.UnsafeAddr())).Elem()
}

// copyOf returns an addressable copy.
func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
