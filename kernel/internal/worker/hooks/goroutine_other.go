//go:build !amd64 && !arm64

package hooks

import (
	"bytes"
	"runtime"
	"strconv"
)

// Goroutine tells the calling goroutine from all others, far more slowly than assembly does.
func Goroutine() uintptr {
	var header [40]byte // "goroutine 7 [running]:"
	id, _ := strconv.ParseUint(string(bytes.Fields(header[:runtime.Stack(header[:], false)])[1]), 10, 64)
	return uintptr(id)
}
