//go:build !linux || !cgo || 386 || arm

package itabs

// Unify does nothing on this platform.
func Unify(string) {}
