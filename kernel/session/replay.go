package session

import (
	"errors"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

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

// replayAll runs the Go code of the earlier cells again, and says what it left out.
func (r *run) replayAll() error {
	if len(r.ran) == 0 {
		return errors.New("no Go code has run since the start or the last %reset")
	}
	replayed := map[string]bool{}
	for _, earlier := range slices.Clone(r.ran) {
		code, err := syntax.Parse(r.fset, earlier.completed, earlier.Start)
		if err != nil {
			return err
		}
		code.Quiet = true
		if _, err := r.runCode(code); err != nil {
			r.front.warn("The replay stopped in " + earlier.Start.Filename + ", and left out the cells after it.")
			return err
		}
		if !earlier.Failed || len(earlier.Declared) > 0 { // or none of its statements has run again
			replayed[earlier.Start.Filename] = true
		}
	}
	r.front.printf("Ran %d earlier cells again.\n%s", len(replayed), omissions(r.executed, replayed))
	return nil
}

// omissions has a line for each way in which cells were not replayed whole.
func omissions(executed []execution, replayed map[string]bool) string {
	var inPart, failed, withMagics []string
	for _, e := range executed {
		hasMagic := slices.ContainsFunc(celltext.Segments(e.cell.Text, nil), func(s celltext.Segment) bool {
			return s.Magic != "" && s.Magic != "%replay"
		})
		switch {
		case e.failed && replayed[e.cell.Name]:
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
		line("Left out the magics and shell commands of", withMagics)
}
