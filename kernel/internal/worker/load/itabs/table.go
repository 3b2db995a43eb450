package itabs

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// A Table is an internal/abi.ITab.
type Table struct {
	inter, concrete unsafe.Pointer
	hash            uint32
	// code has as many entries as the interface has methods. The first is zero if the type lacks one.
	code [1]uintptr
}

// Types returns the pair that the table is for.
func (t *Table) Types() (inter, concrete reflect.Type) { return TypeAt(t.inter), TypeAt(t.concrete) }

// Redirect makes calls of the interface's ith method go to other code.
func (t *Table) Redirect(i int, code uintptr) {
	atomic.StoreUintptr(&unsafe.Slice(&t.code[0], i+1)[i], code)
}

// TypeAt returns the type whose descriptor is at an address.
func TypeAt(descriptor unsafe.Pointer) reflect.Type {
	value := [2]unsafe.Pointer{descriptor}
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&value)))
}
