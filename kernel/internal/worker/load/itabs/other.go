//go:build !linux || !cgo || 386 || arm

package itabs

// Unify does nothing on this platform.
func Unify(string) {}

// All finds no table on this platform.
func All() []*Table { return nil }
