package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/codegen"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A record is Go code that has run.
type record struct {
	export.Cell
	// completed is what a replay runs. Of code that failed half way, it has the
	// declarations, and the statements up to the last variable that was declared.
	completed string
}

// An outcome is what running code came to.
type outcome struct {
	control.Result
	// unit is set if the code has changed the notebook.
	unit *scope.Unit
}

// goCode runs the user's code, which stands at offset in the cell.
func (r *run) goCode(text string, offset int) (outcome, error) {
	start := r.cell.Position(offset)
	code, err := syntax.Parse(r.fset, text, start)
	if err != nil {
		return outcome{}, err
	}
	o, err := r.runCode(code)
	if o.unit != nil {
		cell := export.Cell{
			Text: text, Start: start, Magics: r.magics, Declared: o.Declared, Failed: err != nil, Abandoned: o.Abandoned,
		}
		if err != nil {
			text = completedPart(text, start.Offset, o)
		}
		r.ran, r.magics = append(r.ran, record{cell, text}), nil
	}
	return o, err
}

func completedPart(text string, offset int, o outcome) string {
	end := -1
	for _, number := range o.Declared {
		end = max(end, o.unit.Bindings[number].Step.Item.Start.Offset)
	}
	kept := []byte(text)
	for _, it := range o.unit.Code.Items {
		runs := it.Kind == syntax.Var || it.Kind == syntax.Define || it.Kind == syntax.Statement ||
			slices.ContainsFunc(o.unit.Calls, func(m *scope.Member) bool { return m.Item == it })
		if from := it.Start.Offset - offset; runs && (it.Start.Offset > end || it.Kind == syntax.Func) {
			syntax.Blank(kept[from : from+len(it.Text)])
			if it.Kind == syntax.Var {
				copy(kept[from:], "_=0") // its keyword remains
			}
		}
	}
	return string(kept)
}

// runCode takes parsed code through the check, the build and the worker.
func (r *run) runCode(code *syntax.Code) (o outcome, err error) {
	if len(code.Items) == 0 {
		return o, nil
	}
	if err := r.reload(); err != nil {
		return o, err
	}
	history := r.worker.history
	unit, err := r.scope.Check(code, r, scope.Options{Stored: history.Affected})
	err = cmp.Or(r.refuseOldCode(unit), err)
	if err != nil {
		return o, err
	}
	program := history.Generate(unit, build.Entry)
	if program.Source == nil {
		if slices.ContainsFunc(code.Items, func(it *syntax.Item) bool { return it.Kind == syntax.Import }) {
			err = r.initialise(unit.Imported())
		}
		if err == nil {
			r.commit(unit, program, o.Result)
			o.unit = unit
		}
		return o, err
	}
	if err := r.initialise(append(unit.Imported(), program.Imports...)); err != nil {
		return o, err
	}
	library, err := r.builder.Cell(r.ctx, program.Source)
	if err != nil {
		return o, err
	}
	worker := r.worker
	r.traceBeforeRun(unit)
	o.Result, err = r.load(library)
	switch {
	case o.Begun:
		r.commit(unit, program, o.Result)
		o.unit = unit
	case worker.Death() != nil:
		next, _ := unit.Commit(nil)
		r.scope, o.unit = next.WithoutVariables(), unit
	}
	return o, err
}

// commit adopts a cell that has begun to run.
func (r *run) commit(unit *scope.Unit, program *codegen.Program, result control.Result) {
	program.Ran(result.Declared)
	if result.Abandoned {
		unit.Abandon()
	}
	next, replaced := unit.Commit(result.Declared)
	r.scope = next
	r.release(replaced)
	r.noteLocalCode(unit, program.Imports)
	for _, m := range unit.Dropped {
		if !r.dropped[m] {
			r.dropped[m] = true
			message, _, _ := strings.Cut(m.Cause.Message, "\n")
			r.front.warn(fmt.Sprintf("The method %s of %s is left out until it compiles again: %s: %s",
				m.Name, m.Receiver, m.Cause.Position, message))
		}
	}
}

// release frees what variables held, if no code can reach them now that they have no name.
func (r *run) release(replaced []*scope.Variable) {
	var unreachable []int
	for _, v := range replaced {
		if !r.worker.history.Captured(v) && !r.scope.Pins(v) {
			unreachable = append(unreachable, v.ID)
		}
	}
	if unreachable != nil {
		r.worker.Send(control.Request{Forget: unreachable})
	}
}
