package session

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
)

// moveBackTime allows for the start of a new worker.
const moveBackTime = 5 * time.Second

// A record is Go code that has run.
type record struct {
	export.Cell
	// from and to are where it began and ended.
	from, to place
	// changed holds the variables that it declared or may have changed.
	changed []string
	// stopped says that its goroutines were stopped, as by an interrupt.
	stopped bool
}

// An execution is a cell that the user ran, however it ended.
type execution struct {
	cell   *syntax.Cell
	failed bool
}

// noteExecution records how the running cell has ended.
func (r *run) noteExecution(err error) {
	if len(r.ran) == 0 { // what came before the first Go code, or before a %reset, is not missed
		r.executed = nil
		return
	}
	r.executed = append(r.executed, execution{r.cell, err != nil})
}

// A replay runs the records again, each with the names that it had at first.
type replay struct {
	*run
	// replayed holds the names of the cells that have run again, and failedNow those that did not get as far as before.
	replayed, failedNow map[string]bool
	// last is where the latest record ended: in its first run or, if either run failed, in this one.
	// The way from there to the next record's place is what magics did in between.
	last place
}

// replayAll runs the Go code of the earlier cells again, and says what it left out.
// However that ends, names mean afterwards what they did before.
func (r *run) replayAll() error {
	if len(r.ran) == 0 {
		return errors.New("no Go code has run since the start or the last %reset")
	}
	if err := r.ready(); err != nil {
		return err
	}
	present, here, worker := r.scope, r.place, r.worker
	p := &replay{run: r, replayed: map[string]bool{}, failedNow: map[string]bool{}, last: here}
	err := p.runRecords()
	if worker.Death() != nil {
		present = present.WithoutVariables()
	}
	r.restore(present, present.Variables())
	if err := cmp.Or(err, p.moveBack(here)); err != nil {
		return err
	}
	r.front.printf("Ran %d earlier cells again.\n%s", len(p.replayed), p.omissions())
	if lost := r.scope.Lost(); len(lost) > 0 {
		r.front.warn("These variables are still lost: " + strings.Join(lost, ", ") + ".")
	}
	return nil
}

// runRecords goes on past a failure, which may be that of a cell that the user has since rewritten.
func (p *replay) runRecords() error {
	worker := p.worker
	for i, before := range p.beforeEach.All() {
		if i == 0 {
			p.scope = p.scope.WithNamesOf(before, nil) // the present variables stay whole, in case none replace them
		}
		earlier := p.ran[i]
		if earlier.Failed && len(earlier.Declared) == 0 {
			p.last = p.place
			continue
		}
		name := earlier.Start.Filename
		p.restore(before, nil)
		err := p.runRecord(earlier)
		p.last = earlier.to
		if err != nil || earlier.Failed {
			p.last = p.place
		}
		switch {
		case err == nil:
			p.replayed[name] = true
		case p.ctx.Err() != nil || worker.Death() != nil:
			p.front.warn("The replay stopped in " + name + ", and left out the cells after it.")
			for _, leftOut := range p.ran[i+1:] {
				p.scope = p.scope.Losing(leftOut.changed)
			}
			return err
		default:
			p.failedNow[name] = true
			p.front.warn(name + " fails this time: " + firstLine(p.explain(err).Error()))
		}
	}
	return nil
}

// runRecord runs one again. If that fails, the variables that it has yet to
// change are lost, so that no later cell acts on their earlier values.
func (p *replay) runRecord(earlier record) error {
	code, err := syntax.Parse(p.fset, earlier.Text, earlier.Start)
	if err != nil {
		return err
	}
	code.Quiet = true
	var failed *record
	if earlier.Failed {
		failed = &earlier
	}
	var o outcome
	err = p.move(p.last, earlier.from)
	if err == nil {
		o, err = p.runCode(code, failed)
	}
	if err == nil {
		return nil
	}
	unfinished := earlier.changed
	if u := o.unit; u != nil {
		unfinished = changedIn(u, slices.Concat(u.Steps[u.StepsUpTo(o.Declared):], u.Calls))
	}
	p.scope = p.scope.Losing(unfinished)
	return err
}

// changedIn returns the names of the variables that some steps declare or may change, themselves or in functions.
func changedIn(unit *scope.Unit, steps []*scope.Member) (names []string) {
	var code []ast.Node
	for _, m := range scope.Reach(steps, scope.Declarations) {
		for _, b := range m.Bindings {
			names = append(names, b.Name)
		}
		code = append(code, m.Item.Node)
	}
	for _, v := range unit.MayChange(nodes(code)) {
		names = append(names, v.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// moveBack leads to the place where the replay was asked for, even after an interrupt.
func (p *replay) moveBack(to place) error {
	patient := *p.run
	ctx, cancel := context.WithTimeout(p.life, moveBackTime)
	defer cancel()
	patient.ctx = ctx
	return patient.move(p.last, to)
}

// omissions has a line for each way in which cells were not replayed whole.
func (p *replay) omissions() string {
	var inPart, failed, failedNow, withMagics []string
	for _, e := range p.executed {
		hasMagic := slices.ContainsFunc(celltext.Segments(e.cell.Text, nil), func(s celltext.Segment) bool {
			return s.Magic != "" && s.Magic != "%replay"
		})
		switch {
		case p.failedNow[e.cell.Name]:
			failedNow = append(failedNow, e.cell.Name)
		case e.failed && p.replayed[e.cell.Name]:
			inPart = append(inPart, e.cell.Name)
		case e.failed:
			failed = append(failed, e.cell.Name)
		case hasMagic:
			withMagics = append(withMagics, e.cell.Name)
		}
	}
	line := func(heading string, cells []string) string {
		if cells == nil {
			return ""
		}
		return heading + ": " + strings.Join(cells, ", ") + ".\n"
	}
	return line("Ran in part, up to the last variable that they declared before they failed", inPart) +
		line("Left out, since they failed", failed) +
		line("Failed this time, and left out from there on", failedNow) +
		line("Left out the magics and shell commands of", withMagics)
}
