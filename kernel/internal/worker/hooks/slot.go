package hooks

import (
	"sync/atomic"
	"unsafe"
)

// A Slot holds the newest compilation of code that outlives its cell. It is empty
// for as long as the first one is the newest.
type Slot struct {
	filled atomic.Bool
	// code points to a variable of the function's type.
	code atomic.Pointer[unsafe.Pointer]
	note atomic.Pointer[string]
}

// Empty is a slot that nothing fills.
var Empty Slot

// Fill puts a function in the slot, or with nil leaves what is there. The next call
// prints the note, if there is one.
func (s *Slot) Fill(function any, note string) {
	if function != nil {
		word := (*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1] // an interface holds a function directly
		s.code.Store(&word)
	}
	s.note.Store(nil)
	if note != "" {
		s.note.Store(&note)
	}
	s.filled.Store(true)
}

// Filled is the quick test that comes before Code.
func (s *Slot) Filled() bool { return s.filled.Load() }

// Code returns a pointer to the function to call, or nil if the caller is to run its own code.
func (s *Slot) Code() unsafe.Pointer {
	if Leaving() {
		return nil // newer code may use the channels and locks of a rerun
	}
	if s.note.Load() != nil {
		if note := s.note.Swap(nil); note != nil {
			Warn(*note)
		}
	}
	return unsafe.Pointer(s.code.Load())
}

// Newest returns the function in a slot, or own if there is none.
func Newest[F any](s *Slot, own F) F {
	if s.Filled() {
		if code := (*F)(s.Code()); code != nil {
			return *code
		}
	}
	return own
}

// Retyped returns what an interface holds under its newest runtime type.
func Retyped[I any](v I) I {
	if retyped, ok := Version(v, 0).(I); ok {
		return retyped
	}
	return v
}

// Asserted returns the operand of an assertion under the runtime type that the
// assertion expects, or else under the newest.
func Asserted[I any](v I, expects func(any) bool) I {
	if !HasVersions.Load() || expects(v) {
		return v
	}
	for n := 0; ; n++ {
		other := Version(v, n)
		if other == nil {
			return Retyped(v)
		}
		if retyped, ok := other.(I); ok && expects(other) {
			return retyped
		}
	}
}
