//go:build linux && amd64 && cgo && !go1.27

package dynamic

import (
	"iter"
	"unsafe"
)

// A typeKey finds a type in its module's type map. It is the type's offset.
type typeKey = int32

var (
	typesField     = fieldOffset("types", "uintptr")
	typeLinksField = fieldOffset("typelinks", "[]int32")
	typeMapField   = fieldOffset("typemap", "map[abi.TypeOff]*abi.Type")
)

func (m module) types() iter.Seq2[typeKey, *goType] {
	return func(yield func(typeKey, *goType) bool) {
		base := *field[unsafe.Pointer](m, typesField)
		for _, offset := range *field[[]int32](m, typeLinksField) {
			if !yield(offset, (*goType)(unsafe.Add(base, offset))) {
				return
			}
		}
	}
}
