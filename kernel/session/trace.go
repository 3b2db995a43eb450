package session

import (
	"context"
	"go/constant"
	"go/types"
	"strconv"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/codegen"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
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
	// Constants holds the value of each constant as a literal, while a cell runs.
	Constants map[string]string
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
	notebook := r.trace(unit.Bindings)
	notebook.Constants = r.constants(unit.Scope())
	err := r.config.Tracer.BeforeRun(r.ctx, notebook, r.progress)
	if err != nil && r.ctx.Err() == nil {
		r.front.warn("The cell runs without the debugger: " + err.Error())
	}
}

// constants evaluates those of a scope, of which compiled code keeps no trace.
func (r *run) constants(of *scope.Scope) map[string]string {
	draft, discard := of.Draft()
	defer discard()
	literals := map[string]string{}
	unit, err := draft.Check(&syntax.Code{}, r, scope.Options{Everything: true})
	if err != nil {
		return literals // the debugger then says that it does not know the name
	}
	for _, m := range unit.Extras {
		for _, id := range m.Item.Names {
			if c, ok := unit.Info.Defs[id].(*types.Const); ok && c.Name() != "_" {
				literals[id.Name] = literal(c.Val())
			}
		}
	}
	return literals
}

func literal(value constant.Value) string {
	if value.Kind() == constant.Float { // whose exact text is a division of integers
		f, _ := constant.Float64Val(value)
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return value.ExactString()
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
