package worker

import (
	"io"
	"os"
	"reflect"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// An input stands behind descriptor 0. Each task gets a new pipe there, so that
// os.Stdin, and any reader made from it, can end for one cell and serve the next.
type input struct {
	mu sync.Mutex
	// task is the one that may prompt, and pipe the end that it is fed through.
	task     *task
	pipe     *os.File
	prompted bool
}

var stdin input

// interruptibleInput is hooks.Input. A bufio.Scanner that saw the end of an
// interrupted cell's input would never read again.
func interruptibleInput(r io.Reader) io.Reader {
	if r == io.Reader(standardFiles[0]) {
		return stoppingReader{r}
	}
	return r
}

type stoppingReader struct{ io.Reader }

func (r stoppingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	inputStop.obey()
	return n, err
}

// readLocked is mutexRLock in internal/poll.
const readLocked = 1 << 1

// lockWord returns the word by which a file locks itself during a Read.
func lockWord(f *os.File) *uint64 {
	v := reflect.ValueOf(f)
	for _, field := range []string{"file", "pfd", "fdmu", "state"} {
		v = reflect.Indirect(v).FieldByName(field)
		if !v.IsValid() {
			return nil
		}
	}
	return (*uint64)(v.Addr().UnsafePointer())
}

// open connects standard input to the user if t may prompt. Otherwise it stays
// at its end.
func (in *input) open(t *task) {
	lock := lockWord(standardFiles[0])
	if !t.AllowInput || lock == nil {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.renew() == nil {
		in.task = t
		go in.promptWhenStarved(t, lock)
	}
}

// renew ends the input of whoever is reading, and starts another.
func (in *input) renew() error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	err = duplicate(int(r.Fd()), 0) // Fd also makes it blocking, as os.Stdin expects
	_, _ = r.Close(), in.pipe.Close()
	in.pipe, in.prompted = w, false
	return err
}

// close ends t's input, and drops what is left of it.
func (in *input) close(t *task) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.task == t {
		_ = in.renew()
		_ = in.pipe.Close()
		in.task = nil
	}
}

func (in *input) answer(a control.Input) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.task == nil || !in.prompted:
	case a.End:
		_ = in.renew()
	default:
		go func(pipe *os.File) { // a long line does not fit in the pipe
			_, _ = pipe.WriteString(a.Line + "\n")
			in.mu.Lock()
			defer in.mu.Unlock()
			in.prompted = in.prompted && pipe != in.pipe
		}(in.pipe)
	}
}

// promptWhenStarved asks for a line whenever a Read waits on an empty pipe. It
// looks several times, since a Read that took the last byte is locked a moment longer.
func (in *input) promptWhenStarved(t *task, lock *uint64) {
	const looks = 4
	for starved := 0; ; {
		time.Sleep(10 * time.Millisecond)
		in.mu.Lock()
		starved++
		if in.prompted || atomic.LoadUint64(lock)&readLocked == 0 || unreadBytes(0) > 0 {
			starved = 0
		}
		over, prompt := in.task != t, in.task == t && starved == looks
		in.prompted = in.prompted || prompt
		in.mu.Unlock()
		if over {
			return
		}
		if prompt {
			starved = 0
			send(control.Event{Prompt: t.ID})
		}
	}
}

func unreadBytes(fd uintptr) (n int32) {
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, fd, fionread, uintptr(unsafe.Pointer(&n)))
	return n
}
