package worker

import (
	"encoding/binary"
	"sync"
	"syscall"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A task polls for its interrupt. A goroutine that input wakes queues behind all
// the busy ones, for 10 ms each, while one that a timer wakes runs next.
const interruptPoll = 5 * time.Millisecond

var interrupts struct {
	sync.Mutex
	// latest is the ID of the last task that the kernel has interrupted.
	latest int
}

func (t *task) awaitInterrupt() {
	for ; !t.hasEnded(); time.Sleep(interruptPoll) {
		if lastInterrupted() == t.ID {
			t.abort(&control.Failure{Kind: control.Interrupted})
			return
		}
	}
}

// lastInterrupted remembers what it reads, since another task may be the one to ask next.
func lastInterrupted() (task int) {
	interrupts.Lock()
	defer interrupts.Unlock()
	var id [8]byte
	if n, _ := syscall.Read(control.InterruptFD, id[:]); n == len(id) {
		interrupts.latest = int(binary.LittleEndian.Uint64(id[:]))
	}
	return interrupts.latest
}
