//go:build linux && amd64 && cgo && go1.27

package dynamic

import (
	"iter"
	"unsafe"
)

// A typeKey finds a type in its module's type map. It is the type's address.
type typeKey = *goType

var typeMapField = fieldOffset("typemap", "map[*abi.Type]*abi.Type")

//go:linkname moduleTypelinks runtime.moduleTypelinks
func moduleTypelinks(data unsafe.Pointer) []*goType

func (m module) types() iter.Seq2[typeKey, *goType] {
	return func(yield func(typeKey, *goType) bool) {
		for _, t := range moduleTypelinks(m.data) {
			if !yield(t, t) {
				return
			}
		}
	}
}
