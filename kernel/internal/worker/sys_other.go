//go:build !linux

package worker

import "syscall"

// fionread is FIONREAD on macOS and the BSDs.
const fionread = 0x4004667f

func duplicate(from, to int) error { return syscall.Dup2(from, to) }
