package worker

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

func panicFailure(value any) *control.Failure { return failure(control.Panic, value) }

func failure(kind string, value any) *control.Failure {
	return &control.Failure{Kind: kind, Message: fmt.Sprint(value), Stack: stackOf(value)}
}

// A recoveredPanic is an error that a library has made of a panic, perhaps on another goroutine.
type recoveredPanic interface {
	error
	Callers() []uintptr
}

// failedIterator holds the stack of the last pulled iterator that has panicked.
var failedIterator atomic.Pointer[[]control.Frame]

// stackOf returns the calls that led to an error or a panic's value.
func stackOf(value any) []control.Frame {
	err, _ := value.(error)
	here := callers()
	isPull := func(f control.Frame) bool { return strings.HasPrefix(f.Function, hooks.Path+".Pull") }
	if there := failedIterator.Swap(nil); there != nil && slices.ContainsFunc(here, isPull) {
		here = append(*there, here...)
	}
	cause, ok := errors.AsType[recoveredPanic](err)
	if !ok {
		return here
	}
	there := frames(cause.Callers())
	bottom := here[max(len(here)-2, 0)] // below it is only the runtime
	if slices.Contains(there, bottom) {
		return there // it was on this goroutine
	}
	return append(there, here...)
}

func callers() []control.Frame {
	pcs := make([]uintptr, 1<<16)
	return frames(pcs[:runtime.Callers(2, pcs)])
}

// frames returns a stack; of a very deep one, both ends.
func frames(pcs []uintptr) (stack []control.Frame) {
	const keptAtEachEnd = 50
	if len(pcs) > 2*keptAtEachEnd {
		pcs = slices.Concat(pcs[:keptAtEachEnd], pcs[len(pcs)-keptAtEachEnd:])
	}
	for frames, more := runtime.CallersFrames(pcs), true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		stack = append(stack, control.Frame{Function: f.Function, File: f.File, Line: f.Line})
	}
	return stack
}
