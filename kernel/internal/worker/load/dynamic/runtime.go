//go:build linux && amd64 && cgo

package dynamic

import (
	"reflect"
	"unsafe"
)

// With the types_go files, this one declares all that the loader takes from inside the runtime.

// A module points to a runtime.moduledata.
type module struct{ data unsafe.Pointer }

// A goType is the start of an internal/abi.Type.
type goType struct {
	size, ptrBytes uintptr
	hash           uint32
}

// The offsets of a module's fields.
var (
	initTasksField = fieldOffset("inittasks", "[]*runtime.initTask")
	badField       = fieldOffset("bad", "bool")
	nextField      = fieldOffset("next", "*runtime.moduledata")
)

func moduleType() reflect.Type {
	value := [2]unsafe.Pointer{unsafe.Pointer(&moduleDescriptor)}
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&value)))
}

// fieldOffset asks the runtime's own type descriptor, since the fields move in
// most Go releases. Its panic fails the self-check.
func fieldOffset(name, typ string) uintptr {
	f, ok := moduleType().FieldByName(name)
	if !ok || f.Type.String() != typ {
		panic("runtime.moduledata has no field " + name + " of type " + typ)
	}
	return f.Offset
}

func field[T any](m module, offset uintptr) *T { return (*T)(unsafe.Add(m.data, offset)) }

//go:linkname moduleDescriptor type:runtime.moduledata
var moduleDescriptor byte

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
