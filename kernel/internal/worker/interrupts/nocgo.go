//go:build !cgo

package interrupts

// A worker is always built with cgo. These let the module be vetted without it, as for another system.

const needsCgo = "a worker needs cgo"

func Receive(int)   { panic(needsCgo) }
func Watch(*uint32) { panic(needsCgo) }
func Last() int     { panic(needsCgo) }
