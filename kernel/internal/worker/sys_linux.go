package worker

import "syscall"

const fionread = syscall.TIOCINQ

func duplicate(from, to int) error { return syscall.Dup3(from, to, 0) }
