package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A front passes output from any goroutine to the Frontend of the latest request.
type front struct {
	mu      sync.Mutex
	current Frontend
	cells   diagnostics.Cells
	// comms holds the IDs of the comms that the worker has open.
	comms map[string]bool
}

func (f *front) with(do func(Frontend)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil {
		do(f.current)
	}
}

func (f *front) use(next Frontend) (previous Frontend) {
	f.mu.Lock()
	defer f.mu.Unlock()
	previous, f.current = f.current, next
	return previous
}

// divert uses another Frontend until restore is called.
func (f *front) divert(to Frontend) (restore func()) {
	previous := f.use(to)
	return func() { f.use(previous) }
}

func (f *front) addCell(count int, text string) *syntax.Cell {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.cells.Add(count, text)
}

func (f *front) Stream(name, text string) { f.with(func(to Frontend) { to.Stream(name, text) }) }

func (f *front) printf(format string, args ...any) { f.Stream("stdout", fmt.Sprintf(format, args...)) }

func (f *front) warn(text string) { f.Stream("stderr", text+"\n") }

func (f *front) page(text string) { f.with(func(to Frontend) { to.Page(text) }) }

type commID struct {
	ID   string   `json:"comm_id"`
	Data struct{} `json:"data"`
}

func (f *front) Publish(m Message) {
	f.with(func(to Frontend) {
		var comm commID
		if (m.Type == "comm_open" || m.Type == "comm_close") && json.Unmarshal(m.Content, &comm) == nil {
			f.comms[comm.ID] = m.Type == "comm_open"
		}
		to.Publish(m)
	})
}

// closeComms closes the comms of a worker that is gone.
func (f *front) closeComms() {
	f.with(func(to Frontend) {
		for id, open := range f.comms {
			if content, err := json.Marshal(commID{ID: id}); open && err == nil {
				to.Publish(Message{Type: "comm_close", Content: content})
			}
		}
		clear(f.comms)
	})
}

func (f *front) Stray(failure *control.Failure) {
	f.with(func(to Frontend) {
		heading := "A goroutine in the background ended with " + failure.Kind + ": " + syntax.Unmark(failure.Message)
		to.Stream("stderr", strings.Join(append([]string{heading}, f.cells.Stack(failure.Stack)...), "\n")+"\n")
	})
}

// A resultCatcher is a Frontend that keeps the result and drops the rest.
type resultCatcher struct{ data Bundle }

func (*resultCatcher) Stream(string, string)                 {}
func (*resultCatcher) Page(string)                           {}
func (*resultCatcher) Input(context.Context) (string, error) { return "", io.EOF }

func (c *resultCatcher) Publish(m Message) {
	var content struct{ Data Bundle }
	if m.Type == "execute_result" && json.Unmarshal(m.Content, &content) == nil {
		c.data = content.Data
	}
}
