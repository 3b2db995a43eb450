package hooks

import (
	"fmt"
	"io"
	"reflect"
	"runtime"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/internal/panicked"
)

// An Output is the Output method of a logger.
type Output = func(calldepth int, s string) error

// These make what would end a program end only the cell.
var (
	// Recover is deferred at the start of each goroutine.
	Recover func()
	// IteratorFailed notes where a pulled iterator has panicked, before its caller panics in turn.
	IteratorFailed func()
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
			value := recover()
			EndLocks(value != nil)
			if value != nil {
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
