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

// addNamedCell records code that is part of an execution, such as a file that it runs.
func (f *front) addNamedCell(name, text string) *syntax.Cell {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cells[name] != nil { // one cell may run a file twice, or two files of one name
		name += fmt.Sprint(".", len(f.cells))
	}
	f.cells[name] = &syntax.Cell{Name: name, Text: text}
	return f.cells[name]
}

func (f *front) Stream(name, text string) { f.with(func(to Frontend) { to.Stream(name, text) }) }

func (f *front) printf(format string, args ...any) { f.Stream("stdout", fmt.Sprintf(format, args...)) }

func (f *front) warn(text string) { f.Stream("stderr", text+"\n") }

func (f *front) page(text string) { f.with(func(to Frontend) { to.Page(text) }) }

func (f *front) Publish(m Message) { f.with(func(to Frontend) { to.Publish(m) }) }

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
