// Package panicked finds the line of the user's code that a panic came from.
package panicked

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// At returns a place such as " at In[3]:2", or "" if the user's code had no part in the panic.
// Call it from the deferred function that recovers.
func At() string {
	const own = 3 // the frames of Callers, At and the deferred function
	var pcs [256]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(own, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		// What the kernel adds to a cell, or inlines from a library, has no folder.
		written := strings.HasPrefix(f.File, "In[") || filepath.IsAbs(f.File)
		if written && strings.HasPrefix(f.Function, "main.") {
			return fmt.Sprintf(" at %s:%d", f.File, f.Line)
		}
	}
	return ""
}
