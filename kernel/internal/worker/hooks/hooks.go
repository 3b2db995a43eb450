// Package hooks is all that generated code knows of the worker. The worker sets
// the variables. They are variables so that a cell is compiled and linked
// against this small package, and not against the worker and its imports.
package hooks

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/bvtlab/bvtlab/internal/panicked"
)

// Path is the import path of this package.
const Path = "github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"

// An Output is the Output method of a logger.
type Output = func(calldepth int, s string) error

var (
	// Type announces the newest runtime type with some spelling, by a nil pointer to it.
	Type func(spelling string, pointer any)
	// Reloaded announces the newest version of a package, by its path.
	Reloaded func(path string)
	// HasVersions says that some type has had several runtime types.
	HasVersions atomic.Bool
	// Version returns the nth of those that a type has, newest first, or nil past the last.
	Version func(t reflect.Type, n int) reflect.Type
	// Package is called as one of the user's packages is initialised, with a value of a
	// type that it declares and the addresses of its variables.
	Package func(marker any, addresses ...any)
	// Begin starts a cell. The worker sets *flag while the cell's stop tests have work to do.
	Begin func(flag *uint32)
	// Retype moves the values that variables hold to the runtime types that have been announced.
	// In the same moment, as other goroutines see it, it calls the function that fills slots, if there is one.
	Retype func(fill func())
	// Declared records that a binding has run, and where its variable is.
	Declared func(binding, variable int, pointer any)
	// Result returns the function that takes the values of the last expression.
	Result func(show, endsInError bool) func(values ...any)
	// Unread points out an error that nothing reads.
	Unread func(place, name string, err error)

	// Context returns the context of the cell that the goroutine belongs to.
	Context func() context.Context
	// KeepingTask returns a context whose profiler labels do not take a goroutine from its cell.
	KeepingTask func(context.Context) context.Context
	// Labels and SetLabels get and set the goroutine's profiler labels, which tell its cell.
	Labels    func() unsafe.Pointer
	SetLabels func(unsafe.Pointer)
	// Looped and Woke end the goroutine if its cell is to stop. They are called at the top of a loop, and
	// after a wait. LoopedLate and Lingered take their places where stopping is a last resort.
	Looped, Woke, LoopedLate, Lingered func()
	// Abandoned reports whether Lingered would end the goroutine.
	Abandoned func() bool
	// Interrupted and Stopping return channels to wait on beside others. The first is closed at an
	// interrupt of the goroutine's cell, and the second when the goroutine has no time left.
	Interrupted, Stopping func() <-chan struct{}
	// Quit ends a goroutine whose cell has stopped, or else the deferred call that it is in.
	Quit func()
	// Leaving reports whether the goroutine has been ended, and is running its deferred calls.
	Leaving func() bool
	// TooLate reports whether the kernel has said that the goroutine's cell has stopped.
	TooLate func() bool
	// Input returns a reader as it is, except that an interrupt is no end of standard input.
	Input func(io.Reader) io.Reader
	// Warn prints a line on standard error.
	Warn func(string)

	// Started is called by a new goroutine, in case the one that started it was Leaving.
	Started func()
	// Recover is deferred at the start of each goroutine.
	Recover func()
	// IteratorFailed notes where a pulled iterator has panicked, before its caller panics in turn.
	IteratorFailed func()
	// Timer stands between time.AfterFunc and its function, which a stopped cell no longer runs.
	Timer func(func()) func()
	// Exit stands for os.Exit.
	Exit func(status int)
	// BeforeExit, if set, is told of all that would end a program. It can prevent that by a panic.
	BeforeExit atomic.Pointer[func(cause string)]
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
		Started()
		f()
	}
}

// GuardErr is Guard for a function that returns an error.
func GuardErr(f func() error) func() error {
	return func() error {
		defer Recover()
		Started()
		return f()
	}
}

// GuardFields is Guard for the functions in a struct, which a library calls on goroutines of its own.
func GuardFields[S any](s S) S {
	for _, field := range reflect.ValueOf(&s).Elem().Fields() {
		if field.Kind() != reflect.Func || field.IsNil() {
			continue
		}
		f := reflect.ValueOf(field.Interface())
		field.Set(reflect.MakeFunc(f.Type(), func(arguments []reflect.Value) (results []reflect.Value) {
			returned := false
			Guard(func() { results, returned = f.Call(arguments), true })()
			if !returned {
				runtime.Goexit() // the library must not go on with results that nobody gave
			}
			return results
		}))
	}
	return s
}

// A Test is a *testing.T or a *testing.B.
type Test interface {
	Output() io.Writer
	Fail()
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
				_, _ = fmt.Fprintf(t.Output(), "panic: %v%s\n", value, panicked.At())
				t.Fail()
			}
			if !returned && !t.Skipped() {
				t.FailNow()
			}
		}()
		f(t)
		returned = true
	}
}
