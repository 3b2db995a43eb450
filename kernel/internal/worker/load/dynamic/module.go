//go:build linux && amd64 && cgo

package dynamic

import (
	"bytes"
	"sync/atomic"
	"unsafe"
)

var (
	// knownTypes holds the first descriptor of each loaded type, by hash.
	knownTypes map[uint32][]*goType
	// pinned keeps alive what only modules point to: the collector skips them.
	pinned []any
)

// unifyTypes maps the module's copies of loaded types to the originals. The
// dynamic loader has done so for pointers, but method tables and reflection
// use offsets. The runtime's typelinksinit would index all types anew each time.
func (m module) unifyTypes() {
	if knownTypes == nil {
		knownTypes = make(map[uint32][]*goType, 1<<14) // about as many as the worker has
		module{unsafe.Pointer(&firstModule)}.rememberTypes(nil)
	}
	originals := map[typeKey]*goType{}
	for key, t := range m.types() {
		for _, known := range knownTypes[t.hash] {
			if typesEqual(t, known, map[[2]*goType]struct{}{}) {
				originals[key] = known
				break
			}
		}
	}
	m.rememberTypes(originals)
	pinned = append(pinned, originals)
	*field[map[typeKey]*goType](m, typeMapField) = originals
}

func (m module) rememberTypes(except map[typeKey]*goType) {
	for key, t := range m.types() {
		if except[key] == nil {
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

	clone := bytes.Clone(unsafe.Slice((*byte)(m.data), moduleType().Size()))
	pinned = append(pinned, clone) // A search may still be passing through an older copy.
	program, next := module{unsafe.Pointer(&firstModule)}, module{unsafe.Pointer(&clone[0])}
	if shortcut.data == nil {
		shortcut = program
	}
	*field[bool](next, badField) = true
	*field[module](next, nextField) = *field[module](shortcut, nextField)
	atomic.StorePointer(field[unsafe.Pointer](program, nextField), next.data)
	shortcut = next
}
