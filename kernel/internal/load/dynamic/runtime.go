//go:build linux && amd64 && cgo

package dynamic

import (
	"reflect"
	"unsafe"
)

// This file declares all that the loader takes from inside the runtime.

// A module points to a runtime.moduledata.
type module struct{ data unsafe.Pointer }

// A goType is the start of an internal/abi.Type.
type goType struct {
	size, ptrBytes uintptr
	hash           uint32
}

// layout holds the offsets of a module's fields. They come from the runtime's
// own type descriptor, since they move in most Go releases.
var layout = func() (l struct{ types, typeLinks, typeMap, initTasks, bad, next, size uintptr }) {
	value := [2]unsafe.Pointer{unsafe.Pointer(&moduleType)}
	t := reflect.TypeOf(*(*any)(unsafe.Pointer(&value)))
	offset := func(name, want string) uintptr {
		f, ok := t.FieldByName(name)
		if !ok || f.Type.String() != want {
			panic("runtime.moduledata has no field " + name + " of type " + want)
		}
		return f.Offset
	}
	l.types = offset("types", "uintptr")
	l.typeLinks = offset("typelinks", "[]int32")
	l.typeMap = offset("typemap", "map[abi.TypeOff]*abi.Type")
	l.initTasks = offset("inittasks", "[]*runtime.initTask")
	l.bad = offset("bad", "bool")
	l.next = offset("next", "*runtime.moduledata")
	l.size = t.Size()
	return l
}()

func field[T any](m module, offset uintptr) *T { return (*T)(unsafe.Add(m.data, offset)) }

//go:linkname moduleType type:runtime.moduledata
var moduleType byte

//go:linkname firstModule runtime.firstmoduledata
var firstModule byte

//go:linkname lastModule runtime.lastmoduledatap
var lastModule module

//go:linkname modulesinit runtime.modulesinit
func modulesinit()

//go:linkname typesEqual runtime.typesEqual
func typesEqual(a, b *goType, seen map[[2]*goType]struct{}) bool

//go:linkname itabsinit runtime.itabsinit
func itabsinit()

//go:linkname doInit1 runtime.doInit1
func doInit1(task unsafe.Pointer)
