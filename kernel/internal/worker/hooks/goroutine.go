//go:build amd64 || arm64

package hooks

// Goroutine tells the calling goroutine from all others that exist. It is the address
// of the runtime's record of it, which a later goroutine may get again.
func Goroutine() uintptr
