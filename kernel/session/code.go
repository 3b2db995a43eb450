package session

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/codegen"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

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
	before, from := r.scope, r.place
	o, err := r.runCode(code, nil)
	if o.unit != nil {
		cell := export.Cell{
			Text: text, Start: start, Magics: r.magics, Declared: o.Declared, Failed: err != nil, Abandoned: o.Abandoned,
		}
		changed := changedIn(o.unit, slices.Concat(o.unit.Steps, o.unit.Calls))
		r.ran, r.magics = append(r.ran, record{cell, from, r.place, changed, o.Stopped}), nil
		r.beforeEach.Add(before)
	}
	return o, err
}

// runCode takes parsed code through the check, the build and the worker.
// If it has failed before, it ends with the last variable that it declared then.
func (r *run) runCode(code *syntax.Code, failed *record) (o outcome, err error) {
	if len(code.Items) == 0 {
		return o, nil
	}
	if err := r.reload(); err != nil {
		return o, err
	}
	if err := r.importAgain(); err != nil {
		return o, err
	}
	history := r.worker.history
	unit, err := r.scope.Check(code, r, scope.Options{Stored: history.Affected})
	err = cmp.Or(r.refuseOldCode(unit), err)
	if err != nil {
		return o, err
	}
	if failed != nil {
		unit.Steps, unit.Calls = unit.Steps[:unit.StepsUpTo(failed.Declared)], nil
	}
	program := history.Generate(unit, build.Entry)
	if err := r.initialise(append(unit.Imported(), program.Imports...)); err != nil {
		return o, err
	}
	if program.Source == nil {
		r.commit(unit, program, o.Result)
		return outcome{unit: unit}, nil
	}
	library, err := r.builder.Cell(r.ctx, program.Source)
	if err != nil {
		return o, err
	}
	worker := r.worker
	r.traceBeforeRun(unit)
	o.Result, err = r.load(control.Task{Library: &library, StopAtEnd: failed != nil && failed.stopped})
	o.Abandoned = o.Abandoned || failed != nil && failed.Abandoned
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
			r.front.warn(fmt.Sprintf("The method %s of %s is left out until it compiles again: %s: %s",
				m.Name, m.Receiver, m.Cause.Position, firstLine(m.Cause.Message)))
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
