// Package panicked finds the line of the user's code that a panic came from.
package panicked

import (
	"fmt"
	"runtime"
	"strings"
)

// At returns a place such as " at In[3]:2", or "" if the user's code had no part in the panic.
// Call it from the deferred function that recovers.
func At() string {
	var pcs [256]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		// Code that the kernel adds to a cell has a file name of its own.
		written := strings.HasPrefix(f.File, "In[") || strings.HasSuffix(f.File, ".go")
		if written && strings.HasPrefix(f.Function, "main.") {
			return fmt.Sprintf(" at %s:%d", f.File, f.Line)
		}
	}
	return ""
}
