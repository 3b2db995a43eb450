package csvread

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// The end of a file may have so many rows of totals and means, and so many notes below them.
const maxTotalRows, maxNoteRows = 3, 20

// MayHoldTotal reports whether a row is one of those, among n, in which totals are looked for.
func MayHoldTotal(row, n int) bool { return row == 0 || row >= n-maxTotalRows-maxNoteRows }

var (
	meanLabels = strings.Fields("mean average")
	sumLabels  = strings.Fields("total totals grandtotal subtotal sum summe gesamt insgesamt gesamtergebnis " +
		"totale totaal totalt summa suma somme итого всего 合计 总计 合計")
)

// labelWords returns the words of a cell in lower case, without marks such as those of "**Total:**".
func labelWords(cell string) []string {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(cell), isMark)
}

func plainLabel(cell string) string { return strings.Join(labelWords(cell), "") }

func isSumLabel(cell string) bool { return slices.Contains(sumLabels, plainLabel(cell)) }

func isMeanLabel(cell string) bool { return slices.Contains(meanLabels, plainLabel(cell)) }

func isTotalLabel(cell string) bool { return isSumLabel(cell) || isMeanLabel(cell) }

// MayLabelTotal reports whether a cell is such as "Total", "Total sales" or "All".
func MayLabelTotal(cell string) bool {
	words := labelWords(cell)
	return len(words) > 0 &&
		(isTotalLabel(words[0]) || isTotalLabel(words[len(words)-1]) || words[0] == "all" || words[0] == "overall")
}

// setTotalsAside removes the last rows, or else the first, if they are labelled as totals
// and are the sums or the means of the others. It reports whether it did.
func (s *Sheet) setTotalsAside() bool {
	n := len(s.Lines)
	end := n
	for end > max(n-maxNoteRows, 0) && s.isNote(end-1) {
		end--
	}
	for data := max(end-maxTotalRows, 1); data < end; data++ {
		if s.areTotals(rowRange{data, end}, rowRange{0, data}) {
			s.setAside(rowRange{data, end}, rowRange{0, data})
			if end < n {
				s.Remarks = append(s.Remarks, fmt.Sprintf("set aside %s below it", grid.Count(n-end, "line")))
			}
			return true
		}
	}
	if n > 2 && s.areTotals(rowRange{0, 1}, rowRange{1, n}) {
		s.setAside(rowRange{0, 1}, rowRange{1, n})
		return true
	}
	if end > 2 && s.isLabelled(end-1, rowRange{0, end - 1}, isTotalLabel) {
		s.TotalLine = s.Lines[end-1]
	}
	return false
}

// A rowRange is the rows from one up to, but not including, another.
type rowRange struct{ from, to int }

// isNote reports whether a row has text in its first cell and nothing else, as "Source: ..." has.
func (s *Sheet) isNote(row int) bool {
	hasValue := func(c Column) bool { return !c.Missing(row) }
	return len(s.Columns) > 1 && s.Columns[0].IsText() && !slices.ContainsFunc(s.Columns[1:], hasValue)
}

// areTotals reports whether each of some rows sums up the data.
func (s *Sheet) areTotals(totals, data rowRange) bool {
	isLabel := MayLabelTotal
	switch {
	case totals.from == 0:
		isLabel = isSumLabel // a table of statistics may well start with a mean
	case data.to-data.from == 1:
		isLabel = isTotalLabel // two equal rows prove little
	}
	for row := totals.from; row < totals.to; row++ {
		if !s.isLabelled(row, data, isLabel) || !s.sumsUp(row, data) {
			return false
		}
	}
	return true
}

// isLabelled looks in a row for a label that the data do not have.
func (s *Sheet) isLabelled(row int, data rowRange, isLabel func(string) bool) bool {
	return slices.ContainsFunc(s.Columns, func(c Column) bool {
		if !c.IsText() || isGuarded(c.Text(row)) {
			return false
		}
		return isLabel(c.Text(row)) && !slices.Contains(c.Codes[data.from:data.to], c.Codes[row])
	})
}

// sumsUp reports whether half of a row's numbers, at least, are those of a total.
// The others may be ratios or years.
func (s *Sheet) sumsUp(row int, data rowRange) bool {
	cells, sums, means := 0, 0, 0
	for _, c := range s.Columns {
		if c.Kind == column.Booleans || c.Numbers == nil || c.Missing(row) {
			continue
		}
		shown, terms := c.Numbers[row], c.Numbers[data.from:data.to]
		if shown == 0 && !slices.ContainsFunc(terms, func(v float64) bool { return v < 0 }) {
			continue // it says nothing that zeros add up to zero
		}
		cells++
		total := column.GroupsOf(len(terms)).Totals(terms)[0]
		if roundsTo(total.Sum, shown, total.Count) {
			sums++
		} else if roundsTo(total.Sum/float64(total.Count), shown, 1) {
			means++
		}
	}
	return (sums > 0 || means > 0 && s.isLabelled(row, data, isMeanLabel)) && 2*(sums+means) >= cells
}

// roundsTo allows for the rounding of each term to the digits of shown, up to 1% in all.
func roundsTo(exact, shown float64, terms int) bool {
	_, decimals, _ := strings.Cut(column.FormatNumber(shown), ".")
	rounding := float64(terms) * math.Pow10(-len(decimals)) / 2
	return math.Abs(exact-shown) <= min(rounding, 0.01*math.Abs(shown))+1e-9*max(math.Abs(shown), 1e-3)
}

// setAside keeps only the data, and the levels that they have.
func (s *Sheet) setAside(totals, data rowRange) {
	for _, line := range s.Lines[totals.from:totals.to] {
		s.Remarks = append(s.Remarks, fmt.Sprintf("set aside the total on line %d", line))
	}
	s.Lines = s.Lines[data.from:data.to]
	rows := column.Rows(data.from, data.to)
	for j := range s.Columns {
		c := s.Columns[j].Take(rows)
		if c.Levels != nil {
			texts := column.OfTexts(c.Len(), c.Text)
			c.Codes, c.Levels, c.Repeats = texts.Codes, texts.Levels, false
		}
		s.Columns[j].Column = c
	}
}
