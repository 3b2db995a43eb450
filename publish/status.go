package publish

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"
)

// A status reports progress. A terminal gets one line that follows the cells as
// they run, and any other writer a line when a notebook starts.
type status struct {
	log      io.Writer
	terminal bool

	mu       sync.Mutex
	total    int
	finished int
	running  []*task
}

// A task is the run of one notebook.
type task struct {
	status      *status
	name        string
	cell, cells int
	began       time.Time
}

func newStatus(log io.Writer, notebooks int) *status {
	s := &status{log: log, total: notebooks}
	if log == nil {
		s.log = io.Discard
	}
	if file, ok := log.(*os.File); ok {
		info, err := file.Stat()
		s.terminal = err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
	}
	return s
}

// expect starts the count again, for so many notebooks.
func (s *status) expect(notebooks int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.total, s.finished = notebooks, 0
}

func (s *status) start(name string, cells int) *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &task{status: s, name: name, cells: cells, began: time.Now()}
	s.running = append(s.running, t)
	if !s.terminal {
		s.print("running " + name + "\n")
	}
	return t
}

func (t *task) reach(cell int) {
	t.status.mu.Lock()
	defer t.status.mu.Unlock()
	t.cell = cell
	t.status.print("")
}

func (t *task) finish(err error) {
	s := t.status
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = slices.DeleteFunc(s.running, func(other *task) bool { return other == t })
	s.finished++
	outcome := fmt.Sprintf("ran in %.1f s", time.Since(t.began).Seconds())
	if err != nil {
		outcome = fmt.Sprintf("stopped at cell %d", max(t.cell, 1))
	}
	s.print(fmt.Sprintf("[%d/%d] %s %s\n", s.finished, s.total, t.name, outcome))
}

func (s *status) say(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.print(fmt.Sprintf(format, args...) + "\n")
}

// print writes whole lines above the line of running notebooks.
func (s *status) print(lines string) {
	if s.terminal {
		const eraseLine, width = "\r\x1b[K", 79
		running := ""
		for _, t := range s.running {
			running += fmt.Sprintf("%s: cell %d of %d   ", t.name, t.cell, t.cells)
		}
		lines = fmt.Sprintf("%s%s%.*s", eraseLine, lines, width, running)
	}
	_, _ = io.WriteString(s.log, lines) // a closed log is no reason to stop
}
