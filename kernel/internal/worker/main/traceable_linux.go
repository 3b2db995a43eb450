package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// Many Linux systems let a process be traced only by its ancestors, unless it
// names another. This names the kernel, which admits the Delve that it starts.
func init() {
	const setTracer = 0x59616d61 // PR_SET_PTRACER
	if os.Getenv(control.TraceableVariable) != "" {
		// It fails where there is no such rule.
		_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, setTracer, uintptr(os.Getppid()), 0)
		// Delve halts the worker with this signal. One that arrives after it has detached must not be fatal.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGTRAP)
	}
}
