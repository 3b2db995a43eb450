package hooks

import (
	"sync/atomic"
	"unsafe"
)

// A Slot holds the newest compilation of code that outlives its cell. It is empty
// for as long as the first one is the newest.
//
// Its fields are plain, since each cell would compile its own instances of atomic.Pointer.
type Slot struct {
	filled uint32
	// code points to a variable of the function's type, and note to a string.
	code, note unsafe.Pointer
}

// Empty is a slot that nothing fills.
var Empty Slot

// Fill puts a function in the slot, or with nil leaves what is there. The next call
// prints the note, if there is one.
//
//go:noinline
func (s *Slot) Fill(function any, note string) {
	if function != nil {
		word := (*[2]unsafe.Pointer)(unsafe.Pointer(&function))[1] // an interface holds a function directly
		atomic.StorePointer(&s.code, unsafe.Pointer(&word))
	}
	atomic.StorePointer(&s.note, nil)
	if note != "" {
		atomic.StorePointer(&s.note, unsafe.Pointer(&note))
	}
	atomic.StoreUint32(&s.filled, 1)
}

// Filled is the quick test that comes before Code.
func (s *Slot) Filled() bool { return atomic.LoadUint32(&s.filled) != 0 }

// Code returns a pointer to the function to call, or nil if the caller is to run its own code.
func (s *Slot) Code() unsafe.Pointer {
	if TooLate() {
		return nil // newer code may use the channels and locks of a rerun
	}
	if atomic.LoadPointer(&s.note) != nil {
		if note := (*string)(atomic.SwapPointer(&s.note, nil)); note != nil {
			Warn(*note)
		}
	}
	return atomic.LoadPointer(&s.code)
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

// Caught holds a panic that a deferred function has recovered for the code in its slot.
type Caught struct{ Value any }

// Recover stands for recover in that code.
func (c *Caught) Recover() (value any) {
	value, c.Value = c.Value, nil
	return value
}

// Resume is deferred, and goes on with the panic if the code has neither recovered it nor raised another.
func (c *Caught) Resume() {
	if another := recover(); another != nil {
		c.Value = another
	}
	if c.Value != nil {
		panic(c.Value)
	}
}
