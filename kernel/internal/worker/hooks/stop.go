package hooks

import (
	"context"
	"io"
	"unsafe"
)

// These let an interrupt stop a cell and its goroutines.
var (
	// KeepingTask returns a context whose profiler labels do not take a goroutine from its cell.
	KeepingTask func(context.Context) context.Context
	// Labels and SetLabels get and set the goroutine's profiler labels, which tell its cell.
	Labels    func() unsafe.Pointer
	SetLabels func(unsafe.Pointer)
	// These stop tests end the goroutine if its cell is to stop. The late ones stand in code that gets time to finish.
	StopInLoop, StopAfterWait, StopLateInLoop, StopLate func()
	// MustStop reports whether StopLate would end the goroutine.
	MustStop func() bool
	// FirstAlarm is closed at an interrupt of the goroutine's cell, and LastAlarm when the goroutine has no time left.
	FirstAlarm, LastAlarm func() <-chan struct{}
	// Quit ends a goroutine whose cell has stopped, or else the deferred call that it is in.
	Quit func()
	// Leaving reports whether the goroutine has been ended, and is running its deferred calls.
	Leaving func() bool
	// TooLate reports whether the kernel has said that the goroutine's cell has stopped.
	TooLate func() bool
	// Input returns a reader as it is, except that an interrupt is no end of standard input.
	Input func(io.Reader) io.Reader
	// Started is called by a new goroutine, in case the one that started it was Leaving.
	Started func()
	// Timer stands between time.AfterFunc and its function, which a stopped cell no longer runs.
	Timer func(func()) func()
)
