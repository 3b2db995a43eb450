// Package panicked finds the line of the user's code that a panic came from.
package panicked

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// At returns a place such as " at In[3]:2", or "" if the user's code had no part in the panic.
// Call it from the deferred function that recovers.
func At() string { return place(callers()) }

// Guard calls f, and turns a panic into an error whose text ends with the place.
func Guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &recovered{cause, callers()}
		}
	}()
	return f()
}

// A recovered panic keeps its stack, so that a cell that fails with it can show every call.
type recovered struct {
	cause any
	stack []uintptr
}

func (r *recovered) Error() string { return fmt.Sprintf("panic: %v%s", r.cause, place(r.stack)) }

func (r *recovered) Unwrap() error {
	err, _ := r.cause.(error)
	return err
}

// Callers returns the stack of the panic, as [runtime.Callers] does.
func (r *recovered) Callers() []uintptr { return r.stack }

// MetadataKey is where the metadata of a display holds the panic that kept its picture from being drawn.
const MetadataKey = "panic"

// Metadata returns the metadata of a display that shows err in place of a picture.
func Metadata(err error) map[string]any {
	if _, ok := errors.AsType[*recovered](err); ok {
		return map[string]any{MetadataKey: err}
	}
	return map[string]any{}
}

func callers() []uintptr {
	const own = 3 // the frames of runtime.Callers, of this function and of its caller
	stack := make([]uintptr, 256)
	return stack[:runtime.Callers(own, stack)]
}

// place looks no further than Guard, since the line that called a library is not to blame for its panic.
func place(stack []uintptr) string {
	frames := runtime.CallersFrames(stack)
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if strings.HasSuffix(f.Function, "/internal/panicked.Guard") {
			break
		}
		if isUsers(f) {
			return fmt.Sprintf(" at %s:%d", f.File, f.Line)
		}
	}
	return ""
}

// isUsers reports whether a call is in a cell, a local package or a program's package main.
func isUsers(f runtime.Frame) bool {
	if strings.HasPrefix(f.Function, "main.") {
		// What the kernel adds to a cell, or inlines from a library, has no folder.
		return strings.HasPrefix(f.File, "In[") || filepath.IsAbs(f.File)
	}
	// A notebook's libraries, this one among them, are compiled without their folders.
	_, ownFile, _, _ := runtime.Caller(0)
	return filepath.IsAbs(f.File) && !filepath.IsAbs(ownFile)
}
