// Package hooks is all that generated code knows of the worker. The worker sets
// the variables. They are variables so that a cell is compiled and linked
// against this small package, and not against the worker and its imports.
package hooks

import (
	"context"
	"sync/atomic"
)

// Path is the import path of this package.
const Path = "github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"

// An Output is the Output method of a logger.
type Output = func(calldepth int, s string) error

var (
	// Type announces the newest runtime type of one type definition, by a nil
	// pointer to it.
	Type func(identity string, pointer any)
	// Retyped says that some type definition has several runtime types.
	Retyped atomic.Bool
	// Version returns v under the nth of those that its type has, newest first,
	// or nil past the last.
	Version func(v any, n int) any
	// Begin starts a cell. The worker sets *flag while some cell is to stop.
	Begin func(flag *uint32)
	// Declared records that a binding has run, and where its variable is.
	Declared func(binding, variable int, pointer any)
	// Result returns the function that takes the values of the last expression.
	Result func(show, endsInError bool) func(values ...any)
	// Unread points out an error that nothing reads.
	Unread func(place, name string, err error)

	// Context returns the context of the cell that the goroutine belongs to.
	Context func() context.Context
	// Looped ends the goroutine if its cell is to stop.
	Looped func()
	// Woke does the same for a cell's first goroutine only, so that the others
	// can react to their context.
	Woke func()

	// Recover is deferred at the start of each goroutine.
	Recover func()
	// Where returns the place in a cell that is panicking, as " at In[3]:2".
	Where func() string
	// Exit stands for os.Exit.
	Exit func(status int)
	// Fatal, Fatalf and Fatalln return what stands for a logger's methods.
	Fatal, Fatalln func(Output) func(...any)
	Fatalf         func(Output) func(string, ...any)
	// ParseFlags stands for flag.Parse.
	ParseFlags func()
	// FlagParser returns what stands for the Parse method of a *flag.FlagSet.
	FlagParser func(set any) func(arguments []string) error
	// FreeFlag returns a name that flag.CommandLine no longer has a flag by, so
	// that a cell that defines flags can run again.
	FreeFlag func(name string) string
	// Flush returns once the kernel has read all that was printed, which keeps
	// standard output and standard error in order.
	Flush func()
)

// Guard protects a function that a library runs on a new goroutine.
func Guard(f func()) func() {
	return func() {
		defer Recover()
		f()
	}
}

// GuardErr is Guard for a function that returns an error.
func GuardErr(f func() error) func() error {
	return func() error {
		defer Recover()
		return f()
	}
}

// A Test is a *testing.T or a *testing.B.
type Test interface {
	Errorf(format string, args ...any)
	FailNow()
	Skipped() bool
}

// GuardTest protects a test, whose panic or interrupt package testing would turn
// into the end of the process.
func GuardTest[T Test](f func(T)) func(T) {
	return func(t T) {
		returned := false
		defer func() {
			if value := recover(); value != nil {
				t.Errorf("panic: %v%s", value, Where())
			}
			if !returned && !t.Skipped() {
				t.FailNow()
			}
		}()
		f(t)
		returned = true
	}
}

// Retype returns the operand of an assertion under the version of its type that
// the assertion expects, or else under the newest.
func Retype[I any](v I, expects func(any) bool) I {
	if !Retyped.Load() || expects(v) {
		return v
	}
	for n := 0; ; n++ {
		other := Version(v, n)
		if other == nil {
			return v
		}
		if retyped, ok := other.(I); ok && expects(other) {
			return retyped
		} else if ok && n == 0 {
			v = retyped
		}
	}
}

// Receive is <-c, except that an interrupted cell stops waiting, and so does not
// take a value that is meant for a later one.
func Receive[T any](c <-chan T) T {
	v, _ := ReceiveOK(c)
	return v
}

// ReceiveOK is Receive with the second result.
func ReceiveOK[T any](c <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-c:
		return v, ok
	default:
	}
	select {
	case v, ok = <-c:
	case <-Context().Done():
		Woke()
		v, ok = <-c // deferred code runs on after its cell has stopped
	}
	return v, ok
}

// Each ranges over a channel as Receive does.
func Each[T any](c <-chan T) func(yield func(T) bool) {
	return func(yield func(T) bool) {
		for {
			if v, ok := ReceiveOK(c); !ok || !yield(v) {
				return
			}
		}
	}
}
