// Package profile turns a CPU profile of the worker into a table of the notebook's
// lines and a flame graph.
package profile

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/timeit"
)

// maxLines bounds the rows of the table.
const maxLines = 20

// A frame is a line of a cell, or a function of a library.
type frame struct {
	// place is as "In[2]:4", and is empty for a function.
	place string
	// text is the code of the line, or the name of the function.
	text string
}

// elsewhere stands for work that no line and no library has asked for.
var elsewhere = frame{text: "garbage collector and scheduler"}

// A sample is time that was spent in one stack, whose outermost frame is first.
type sample struct {
	stack []frame
	spent time.Duration
}

// A Report says where the CPU time of one task went.
type Report struct {
	Total   time.Duration
	samples []sample
}

// Read reads what runtime/pprof wrote. It leaves out the goroutines that carry
// the label of another task.
func Read(data []byte, task string, cells diagnostics.Cells) (*Report, error) {
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("reading the profile: %w", err)
	}
	r := &Report{}
	for _, s := range p.Sample {
		if labels := s.Label[control.TaskLabel]; labels != nil && !slices.Contains(labels, task) {
			continue
		}
		spent := time.Duration(s.Value[len(s.Value)-1]) // after the count of samples
		r.Total += spent
		r.samples = append(r.samples, sample{stackOf(s, cells), spent})
	}
	return r, nil
}

func stackOf(s *pprof.Sample, cells diagnostics.Cells) (stack []frame) {
	inRuntime := false
	for _, location := range slices.Backward(s.Location) {
		for _, line := range slices.Backward(location.Line) { // the calls that were inlined here
			f := line.Function
			switch cell := cells[f.Filename]; {
			case cell != nil:
				place := fmt.Sprintf("%s:%d", cell.Name, line.Line)
				stack = append(stack, frame{place, strings.TrimSpace(cell.Line(int(line.Line)))})
			case isPlumbing(f):
			case !isRuntime(f) || stack != nil && !inRuntime: // how the runtime does its work is no help
				stack = append(stack, frame{text: shortName(f.Name)})
			}
			inRuntime = isRuntime(f)
		}
	}
	if stack == nil {
		return []frame{elsewhere}
	}
	return slices.Compact(stack) // recursion would only make the graph deep
}

func isPlumbing(f *pprof.Function) bool {
	return strings.HasPrefix(f.Filename, syntax.Generated) || strings.HasPrefix(f.Name, "main.") ||
		strings.HasPrefix(f.Name, "github.com/bvtlab/bvtlab/kernel/internal/")
}

func isRuntime(f *pprof.Function) bool {
	return strings.HasPrefix(f.Name, "runtime.") || strings.HasPrefix(f.Name, "internal/") ||
		!strings.Contains(f.Name, ".") // of assembly
}

// shortName drops a function's import path and its type arguments.
func shortName(name string) string {
	if from, to := strings.Index(name, "["), strings.LastIndex(name, "]"); from >= 0 && to > from {
		name = name[:from] + name[to+1:]
	}
	return syntax.Unmark(path.Base(name))
}

// Table lists the lines that took longest. A line's own time includes that of the
// libraries that it calls, and its total also that of the lines that it calls.
func (r *Report) Table() grid.Grid {
	own, total := map[frame]time.Duration{}, map[frame]time.Duration{}
	for _, s := range r.samples {
		lines := slices.DeleteFunc(slices.Clone(s.stack), func(f frame) bool { return f.place == "" })
		if len(lines) == 0 { // a goroutine that a library started
			lines = s.stack[:1]
		}
		own[lines[len(lines)-1]] += s.spent
		for i, f := range lines {
			if slices.Index(lines, f) == i {
				total[f] += s.spent
			}
		}
	}
	rows := slices.SortedFunc(maps.Keys(total), func(a, b frame) int {
		return cmp.Or(cmp.Compare(own[b], own[a]), cmp.Compare(total[b], total[a]), compareFrames(a, b))
	})
	headings := []string{"line", "own", "share", "total", "code"}
	g := grid.Grid{Rows: min(len(rows), maxLines), Columns: len(headings)}
	g.Heading = func(column int) string { return headings[column] }
	g.Cell = func(row, column int) grid.Cell {
		f := rows[row]
		return []grid.Cell{
			grid.Text(f.place), timeCell(own[f]), grid.Figures(r.share(own[f])), timeCell(total[f]), grid.Text(f.text),
		}[column]
	}
	if len(rows) > maxLines {
		g.Notes = []string{"and " + grid.Count(len(rows)-maxLines, "more line")}
	}
	return g
}

func compareFrames(a, b frame) int {
	return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.text, b.text))
}

func timeCell(spent time.Duration) grid.Cell {
	if spent == 0 {
		return grid.Figures("0")
	}
	return grid.Figures(timeit.Seconds(spent.Seconds()))
}

func (r *Report) share(spent time.Duration) string {
	return fmt.Sprintf("%.0f%%", 100*spent.Seconds()/r.Total.Seconds())
}
