//go:build linux && amd64 && cgo

package dynamic

import (
	"bytes"
	"iter"
	"sync/atomic"
	"unsafe"
)

var (
	// knownTypes holds the first descriptor of each loaded type, by hash.
	knownTypes map[uint32][]*goType
	// pinned keeps alive what only modules point to: the collector skips them.
	pinned []any
)

func (m module) types() iter.Seq2[int32, *goType] {
	return func(yield func(int32, *goType) bool) {
		base := *field[unsafe.Pointer](m, layout.types)
		for _, offset := range *field[[]int32](m, layout.typeLinks) {
			if !yield(offset, (*goType)(unsafe.Add(base, offset))) {
				return
			}
		}
	}
}

// unifyTypes maps the module's copies of loaded types to the originals. The
// dynamic loader has done so for pointers, but method tables and reflection
// use offsets. The runtime's typelinksinit would index all types anew each time.
func (m module) unifyTypes() {
	if knownTypes == nil {
		program := module{unsafe.Pointer(&firstModule)}
		knownTypes = make(map[uint32][]*goType, len(*field[[]int32](program, layout.typeLinks)))
		program.rememberTypes(nil)
	}
	originals := map[int32]*goType{}
	for offset, t := range m.types() {
		for _, known := range knownTypes[t.hash] {
			if typesEqual(t, known, map[[2]*goType]struct{}{}) {
				originals[offset] = known
				break
			}
		}
	}
	m.rememberTypes(originals)
	pinned = append(pinned, originals)
	*field[map[int32]*goType](m, layout.typeMap) = originals
}

func (m module) rememberTypes(except map[int32]*goType) {
	for offset, t := range m.types() {
		if except[offset] == nil {
			knownTypes[t.hash] = append(knownTypes[t.hash], t)
		}
	}
}

// shortcut is the copy that activate last put into the list of modules.
var shortcut module

// activate shows the module to the collector, to reflection and to type assertions.
//
// For each frame of a stack that it copies or scans, the runtime searches its
// list of modules from the start, and the running cell comes last. So a copy
// of the newest entry goes second. The copy is marked bad, which hides it from
// everything but such searches.
func (m module) activate() {
	modulesinit()
	itabsinit()

	clone := bytes.Clone(unsafe.Slice((*byte)(m.data), layout.size))
	pinned = append(pinned, clone) // A search may still be passing through an older copy.
	program, next := module{unsafe.Pointer(&firstModule)}, module{unsafe.Pointer(&clone[0])}
	if shortcut.data == nil {
		shortcut = program
	}
	*field[bool](next, layout.bad) = true
	*field[module](next, layout.next) = *field[module](shortcut, layout.next)
	atomic.StorePointer(field[unsafe.Pointer](program, layout.next), next.data)
	shortcut = next
}
