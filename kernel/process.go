package kernel

import (
	"errors"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

const parentPollTime = 200 * time.Millisecond

// watchSignals acts on signals until the returned function is called.
func (k *kernel) watchSignals() (unwatch func()) {
	signals := make(chan os.Signal, 16)
	// SIGPIPE is caught so that logging to a dead parent does not end the
	// process before it has cleaned up.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		for s := range signals {
			switch s {
			case os.Interrupt:
				k.interrupt()
			case syscall.SIGTERM, syscall.SIGHUP:
				k.stop()
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// watchParent stops the kernel when the process that launched it has died.
func (k *kernel) watchParent() {
	pid, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID"))
	if err != nil || pid <= 1 {
		return
	}
	// A dead parent answers signals until it is reaped, but loses its children at once.
	direct := os.Getppid() == pid
	for {
		select {
		case <-k.life.Done():
			return
		case <-time.After(parentPollTime):
		}
		if direct && os.Getppid() != pid || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			k.stop()
		}
	}
}
