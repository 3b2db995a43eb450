package celltest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// A Function is one whose statements call Hit. They are numbered on from those of
// the function before it.
type Function struct {
	Name, Place string
	// Lines holds the line of each statement.
	Lines []int
}

// hits says which statements have run, and is nil unless tests are being covered.
var hits atomic.Pointer[[]atomic.Bool]

// Hit records that a statement runs.
func Hit(statement int) {
	// A goroutine may still be in the code that an earlier %test -cover numbered.
	if ran := hits.Load(); ran != nil && statement < len(*ran) && !(*ran)[statement].Load() {
		(*ran)[statement].Store(true)
	}
}

// Cover calls run, and prints how much of each function it ran.
func Cover(functions []Function, run func() error) error {
	count := 0
	for _, f := range functions {
		count += len(f.Lines)
	}
	ran := make([]atomic.Bool, count)
	hits.Store(&ran)
	err := run()
	hits.Store(nil)
	fmt.Println(coverage(functions, ran))
	return err
}

func coverage(functions []Function, ran []atomic.Bool) string {
	if len(ran) == 0 {
		return "coverage: [no statements]"
	}
	var rows [][]grid.Cell
	statement, covered := 0, 0
	for _, f := range functions {
		var missed []string
		for _, line := range f.Lines {
			if !ran[statement].Load() {
				missed = append(missed, strconv.Itoa(line))
			}
			statement++
		}
		covered += len(f.Lines) - len(missed)
		rows = append(rows, []grid.Cell{
			grid.Text(f.Name), grid.Text(f.Place), grid.Figures(percent(len(f.Lines)-len(missed), len(f.Lines))),
			grid.Text(strings.Join(slices.Compact(missed), " ")),
		})
	}
	headings := []string{"function", "place", "covered", "lines with statements that did not run"}
	return grid.Grid{
		Rows: len(rows), RowLimit: len(rows), Columns: len(headings),
		Heading: func(column int) string { return headings[column] },
		Cell:    func(row, column int) grid.Cell { return rows[row][column] },
		Notes:   []string{"coverage: " + percent(covered, len(ran)) + " of statements"},
	}.String()
}

func percent(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) }
