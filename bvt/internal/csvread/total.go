package csvread

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// MaxTotalRows is how many rows at the end may be totals and means.
const MaxTotalRows = 3

var (
	meanLabels = []string{"mean", "average"}
	sumLabels  = []string{
		"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "итого", "合计", "合計",
	}
)

func plainLabel(cell string) string { return strings.ToLower(strings.TrimSuffix(cell, ":")) }

func isTotalLabel(cell string) bool {
	return slices.Contains(sumLabels, plainLabel(cell)) || slices.Contains(meanLabels, plainLabel(cell))
}

// MayLabelTotal reports whether a cell is such as "Total", "Total sales" or "All".
func MayLabelTotal(cell string) bool {
	words := strings.Fields(strings.ToLower(cell))
	return len(words) > 0 &&
		(isTotalLabel(words[0]) || isTotalLabel(words[len(words)-1]) || words[0] == "all" || words[0] == "overall")
}

// setTotalsAside removes the last rows if they are labelled as totals and are
// the sums or the means of the others. It reports whether it did.
func (s *Sheet) setTotalsAside() bool {
	n := len(s.Lines)
	for data := max(n-MaxTotalRows, 1); data < n; data++ {
		if s.areTotals(data) {
			for _, line := range s.Lines[data:] {
				s.Remarks = append(s.Remarks, fmt.Sprintf("set aside the total on line %d", line))
			}
			s.truncate(data)
			return true
		}
	}
	if n > 2 && s.isLabelled(n-1, isTotalLabel) {
		s.TotalLine = s.Lines[n-1]
	}
	return false
}

// areTotals reports whether each row from data on sums up the rows before data.
func (s *Sheet) areTotals(data int) bool {
	isLabel := MayLabelTotal
	if data == 1 {
		isLabel = isTotalLabel // two equal rows prove little
	}
	for row := data; row < len(s.Lines); row++ {
		if !s.isLabelled(row, isLabel) || !s.sumsUp(row, data) {
			return false
		}
	}
	return true
}

// isLabelled looks in a row for a label that no row above it has.
func (s *Sheet) isLabelled(row int, isLabel func(string) bool) bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool {
		return c.IsText() && isLabel(c.Text(row)) && slices.Index(c.Codes, c.Codes[row]) == row
	})
}

// sumsUp reports whether half of a row's numbers, at least, are those of a total.
// The others may be ratios or years.
func (s *Sheet) sumsUp(row, data int) bool {
	isMean := s.isLabelled(row, func(cell string) bool { return slices.Contains(meanLabels, plainLabel(cell)) })
	cells, sums, means := 0, 0, 0
	for _, c := range s.Columns {
		if c.Kind == column.Booleans || c.Numbers == nil || c.Missing(row) || c.Numbers[row] == 0 {
			continue
		}
		cells++
		total := column.GroupsOf(data).Totals(c.Numbers[:data])[0]
		if roundsTo(total.Sum, c.Numbers[row], total.Count) {
			sums++
		} else if roundsTo(total.Sum/float64(total.Count), c.Numbers[row], 1) {
			means++
		}
	}
	return (sums > 0 || isMean && means > 0) && 2*(sums+means) >= cells
}

// roundsTo allows for the rounding of each term to the digits of shown, up to 1% in all.
func roundsTo(exact, shown float64, terms int) bool {
	_, decimals, _ := strings.Cut(column.FormatNumber(shown), ".")
	rounding := float64(terms) * math.Pow10(-len(decimals)) / 2
	return math.Abs(exact-shown) <= min(rounding, 0.01*math.Abs(shown))+1e-9*math.Abs(shown)
}

// truncate keeps the first n rows, and the levels that they have.
func (s *Sheet) truncate(n int) {
	s.Lines = s.Lines[:n]
	rows := column.Rows(0, n)
	for j := range s.Columns {
		c := s.Columns[j].Take(rows)
		if c.Levels != nil {
			c.Levels = c.Levels[:slices.Max(c.Codes)+1] // they are in the order of the rows
		}
		s.Columns[j].Column = c
	}
}
