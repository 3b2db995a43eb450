package session

import (
	"errors"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/supervisor"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// maxMessage bounds a panic's or an error's text, in bytes.
const maxMessage = 64 << 10

// newError makes an Error whose traceback starts with its name and value, since
// front ends show only the traceback.
func newError(name, value string, details ...string) *Error {
	if len(value) > maxMessage {
		value = strings.ToValidUTF8(value[:maxMessage], "") + "…"
	}
	heading := diagnostics.Heading(name+":") + " " + value
	return &Error{Name: name, Value: value, Traceback: append([]string{heading}, details...)}
}

func interrupted() *Error {
	return newError(control.Interrupted, "the cell was stopped, and variables keep their values")
}

// explain turns any error of a run into the cell's.
func (r *run) explain(err error) *Error {
	if failure, ok := err.(*Error); ok {
		return failure
	}
	if r.ctx.Err() != nil {
		return interrupted()
	}
	problems, ok := errors.AsType[syntax.Problems](err)
	if rejected, byCompiler := errors.AsType[*build.CompileError](err); byCompiler {
		problems, ok = diagnostics.FromCompiler(rejected.Output), true
	}
	if !ok || len(problems) == 0 {
		return newError("error", err.Error())
	}
	problems, advice := r.blameUnrunCells(problems)
	traceback := r.front.cells.Problems(problems)
	if advice != "" {
		traceback = append(traceback, "", advice)
	}
	return &Error{Name: "compile error", Value: problems[:1].Error(), Traceback: traceback}
}

func (r *run) failed(f *control.Failure) *Error {
	if f.Kind == control.Interrupted && f.Message == "" {
		return interrupted()
	}
	return newError(f.Kind, syntax.Unmark(f.Message), r.front.cells.Stack(f.Stack)...)
}

// deathReport says why the worker died and what was lost with it.
func (r *run) deathReport(death *supervisor.Death, lost []*scope.Variable) *Error {
	cause, stack := diagnostics.Crash(death.Report)
	if cause == "" {
		cause = death.Status
	}
	if cause == "signal: killed" {
		cause += " (by someone, or by the system for want of memory)"
	}
	details := append(r.front.cells.Stack(stack), "",
		"A new worker has started. Imports, functions, constants and types are kept.")
	if len(lost) == 0 {
		return newError("worker died", cause, append(details, "No variable was lost.")...)
	}
	names := make([]string, len(lost))
	for i, v := range lost {
		names[i] = v.Name
	}
	return newError("worker died", cause, append(details,
		"These variables are lost: "+strings.Join(names, ", ")+".",
		"%replay runs the earlier cells again, with their side effects.")...)
}
