//go:build !linux

package toolchain

import "syscall"

// Elsewhere a tool that outlives the kernel ends at its next write to the closed pipe.
func dieWithParent(*syscall.SysProcAttr) {}
