package supervisor

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

const (
	// pipeCapacity is at least what a pipe holds, so that one read empties it.
	pipeCapacity = 1 << 20
	// holdTime is how long text that looks like a crash report waits for the crash.
	// The report of a stack overflow takes seconds to print.
	holdTime = 30 * time.Second
)

// crashStart matches the start of what the Go runtime prints as it dies.
var crashStart = regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: |unexpected fault address|SIG[A-Z]+: )` +
	`|runtime: goroutine stack exceeds |fatal error: `)

// An output reads what a worker prints.
type output struct {
	mu      sync.Mutex
	sink    Sink
	streams [2]*stream
	buffer  []byte
	// held is standard error since what looks like the start of a crash report,
	// which is full of generated names and is shown in another form.
	held    strings.Builder
	release *time.Timer
}

type stream struct {
	name string
	file *os.File
	raw  syscall.RawConn
	// partial is the start of a UTF-8 sequence.
	partial []byte
}

func newOutput(sink Sink, stdout, stderr *os.File) *output {
	o := &output{sink: sink, buffer: make([]byte, pipeCapacity)}
	o.streams = [2]*stream{{name: "stdout", file: stdout}, {name: "stderr", file: stderr}}
	for _, s := range o.streams {
		s.raw, _ = s.file.SyscallConn() // fails only for a nil file
		go o.follow(s)
	}
	return o
}

// follow passes on a stream's text as it comes, until its end.
func (o *output) follow(s *stream) {
	defer closeAll(s.file)
	for open := true; open; {
		err := s.raw.Read(func(fd uintptr) bool {
			o.mu.Lock()
			defer o.mu.Unlock()
			n, err := o.read(s, fd)
			open = n != 0
			return !errors.Is(err, syscall.EAGAIN)
		})
		open = open && err == nil
	}
}

// drain passes on all that has been printed so far.
func (o *output) drain() {
	for _, s := range o.streams {
		_ = s.raw.Control(func(fd uintptr) { _, _ = o.read(s, fd) })
	}
}

func (o *output) read(s *stream, fd uintptr) (int, error) {
	start := copy(o.buffer, s.partial)
	n, err := syscall.Read(int(fd), o.buffer[start:])
	if n <= 0 {
		return n, err
	}
	text := o.buffer[:start+n]
	whole := wholeRunes(text)
	s.partial = append(s.partial[:0], text[whole:]...)
	o.emit(s, string(text[:whole]))
	return n, nil
}

// wholeRunes returns the length of text without an unfinished last sequence.
func wholeRunes(text []byte) int {
	for i := len(text) - 1; i >= max(len(text)-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

func (o *output) emit(s *stream, text string) {
	if s.name == "stderr" {
		if o.held.Len() > 0 {
			o.held.WriteString(text)
			if o.held.Len() > pipeCapacity {
				o.releaseHeld()
			}
			return
		}
		if mayCrash := strings.Contains(text, ": ") || strings.Contains(text, "fault"); mayCrash {
			if at := crashStart.FindStringIndex(text); at != nil {
				o.held.WriteString(text[at[0]:])
				text = text[:at[0]]
				o.release = time.AfterFunc(holdTime, func() {
					o.mu.Lock()
					defer o.mu.Unlock()
					o.releaseHeld()
				})
			}
		}
	}
	o.stream(s.name, text)
}

func (o *output) stream(name, text string) {
	if text != "" {
		if !utf8.ValidString(text) { // which is much faster than the repair
			text = strings.ToValidUTF8(text, "\uFFFD")
		}
		o.sink.Stream(name, text)
	}
}

func (o *output) releaseHeld() {
	if o.held.Len() > 0 {
		o.release.Stop()
		o.stream("stderr", o.held.String())
		o.held.Reset()
	}
}

// deliver passes on an event, after the text that was printed before it.
func (o *output) deliver(e control.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.drain()
	o.releaseHeld()
	switch {
	case e.Message != nil:
		o.sink.Publish(*e.Message)
	case e.Stray != nil:
		o.sink.Stray(e.Stray)
	case e.Result != nil:
		for _, s := range o.streams {
			o.stream(s.name, string(s.partial))
			s.partial = nil
		}
	}
}

// close passes on the last of a dead worker's text, and returns its crash report.
func (o *output) close() (report string) {
	o.mu.Lock()
	o.drain()
	report = o.held.String()
	o.held.Reset()
	o.mu.Unlock()
	closeAll(o.streams[0].file, o.streams[1].file)
	return report
}
