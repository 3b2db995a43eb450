package session

import (
	"context"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/codegen"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A Tracer is a debugger. A session that has one builds code that can be debugged.
type Tracer interface {
	// BeforeRun comes before the worker loads a cell's code. After an error the cell still runs.
	BeforeRun(ctx context.Context, notebook Trace, progress func(line string)) error
	// AfterCell comes when a cell has ended, in whatever way.
	AfterCell(ctx context.Context, notebook Trace)
}

// A Trace is what a debugger must know of the notebook.
type Trace struct {
	// Worker is the ID of the worker's process, or 0.
	Worker int
	// Cells holds the text of each cell, by the name that stands for its file.
	Cells map[string]string
	// Variables holds the symbol of each variable, by its name.
	Variables map[string]string
}

// trace describes the notebook as it will be when the bindings have run.
func (s *Session) trace(bindings []*scope.Binding) Trace {
	t := Trace{Cells: s.front.cellTexts(), Variables: map[string]string{}}
	if s.starting == nil && s.worker != nil {
		t.Worker = s.worker.PID()
	}
	for _, v := range s.scope.Variables() {
		t.Variables[v.Name] = codegen.Symbol(v)
	}
	for _, b := range bindings {
		t.Variables[b.Name] = codegen.Symbol(b.Variable)
	}
	return t
}

func (r *run) traceBeforeRun(unit *scope.Unit) {
	if r.config.Tracer == nil {
		return
	}
	err := r.config.Tracer.BeforeRun(r.ctx, r.trace(unit.Bindings), r.progress)
	if err != nil && r.ctx.Err() == nil {
		r.front.warn("The cell runs without the debugger: " + err.Error())
	}
}

func (r *run) traceAfterCell() {
	if r.config.Tracer != nil {
		r.config.Tracer.AfterCell(r.life, r.trace(nil))
	}
}

func (f *front) cellTexts() map[string]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	texts := map[string]string{}
	for name, cell := range f.cells {
		texts[name] = cell.Text
	}
	return texts
}
