package display

import (
	"fmt"
	"html"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits past which a table is cut short.
const (
	maxRows      = 60
	maxColumns   = 30
	maxCellBytes = 200
)

// A grid is a table whose cells are read only if they are shown.
type grid struct {
	rows, columns int
	heading       func(column int) string
	cell          func(row, column int) string
}

// gap stands in for the rows or columns that are left out.
const gap = -1

// shown lists the indexes below n if there are at most limit, and otherwise
// the first and last ten around a gap.
func shown(n, limit int) []int {
	const edge = 10
	var indexes []int
	for i := 0; i < n; i++ {
		if n > limit && i == edge {
			indexes = append(indexes, gap)
			i = n - edge
		}
		indexes = append(indexes, i)
	}
	return indexes
}

// texts returns the visible cells, with headings and row numbers first.
func (g grid) texts() [][]string {
	columns := shown(g.columns, maxColumns)
	line := func(first string, text func(column int) string) []string {
		cells := []string{first}
		for _, column := range columns {
			if column == gap {
				cells = append(cells, "…")
			} else {
				cells = append(cells, text(column))
			}
		}
		return cells
	}
	lines := [][]string{line("", g.heading)}
	for _, row := range shown(g.rows, maxRows) {
		if row == gap {
			lines = append(lines, line("⋮", func(int) string { return "⋮" }))
		} else {
			lines = append(lines, line(strconv.Itoa(row), func(column int) string { return g.cell(row, column) }))
		}
	}
	return lines
}

// note gives the size of a grid that is not shown whole.
func (g grid) note() string {
	if g.rows > 0 && g.rows <= maxRows && g.columns <= maxColumns {
		return ""
	}
	return counted(g.rows, "row") + " × " + counted(g.columns, "column")
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func tableHTML(lines [][]string, note string) string {
	var b strings.Builder
	b.WriteString("<table>\n<thead>\n")
	for i, line := range lines {
		b.WriteString("<tr>")
		for j, text := range line {
			tag := "td"
			if i == 0 || j == 0 {
				tag = "th"
			}
			// Front ends typeset what stands between two dollar signs in one
			// run of text, so each sign gets an element of its own.
			text = strings.ReplaceAll(html.EscapeString(text), "$", "<span>$</span>")
			fmt.Fprintf(&b, "<%s>%s</%s>", tag, text, tag)
		}
		b.WriteString("</tr>\n")
		if i == 0 {
			b.WriteString("</thead>\n<tbody>\n")
		}
	}
	b.WriteString("</tbody>\n</table>")
	if note != "" {
		b.WriteString("\n<p>" + note + "</p>")
	}
	return b.String()
}

// matrix is the part of gonum's mat.Matrix and mat.CMatrix that display needs.
type matrix[T float64 | complex128] interface {
	Dims() (rows, columns int)
	At(row, column int) T
}

func matrixForms[T float64 | complex128](m matrix[T]) Output {
	g := grid{heading: strconv.Itoa, cell: func(row, column int) string { return roundedText(reflect.ValueOf(m.At(row, column))) }}
	g.rows, g.columns = m.Dims()
	lines := g.texts()
	widths := make([]int, len(lines[0]))
	for _, line := range lines[1:] {
		for j, text := range line {
			widths[j] = max(widths[j], utf8.RuneCountInString(text))
		}
	}
	var text strings.Builder
	for _, line := range lines[1:] {
		padded := make([]string, len(line))
		for j, cell := range line {
			padded[j] = fmt.Sprintf("%*s", widths[j], cell)
		}
		fmt.Fprintf(&text, "[%s]\n", strings.Join(padded[1:], "  "))
	}
	return Output{Data: object{
		mimeHTML:  tableHTML(lines, g.note()),
		mimePlain: strings.TrimSuffix(text.String()+g.note(), "\n"),
	}}
}

// structTable shows a slice or array of structs, or of pointers to them, with a
// column for each field. It returns no forms for any other value.
func structTable(list reflect.Value) Output {
	if list.Kind() != reflect.Slice && list.Kind() != reflect.Array || formatsItself(list.Type()) {
		return Output{}
	}
	fields := columnsOf(list.Type().Elem())
	if len(fields) == 0 {
		return Output{}
	}
	if list.Kind() == reflect.Array {
		list = addressable(list) // for cellText
	}
	g := grid{
		rows:    list.Len(),
		columns: len(fields),
		heading: func(column int) string { return fields[column].Name },
		cell: func(row, column int) string {
			record := reflect.Indirect(list.Index(row))
			if !record.IsValid() {
				return "<nil>"
			}
			field, err := record.FieldByIndexErr(fields[column].Index)
			if err != nil {
				return "<nil>"
			}
			return cellText(field)
		},
	}
	return Output{Data: object{mimeHTML: tableHTML(g.texts(), g.note())}}
}

// columnsOf lists the fields of a record type, with those of embedded records
// in place of the record.
func columnsOf(t reflect.Type) []reflect.StructField {
	if !isRecord(t) {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var columns []reflect.StructField
	for field := range t.Fields() {
		if field.Name == "_" {
			continue
		}
		// An embedded pointer may lead back to t, so it stays one column.
		if !field.Anonymous || field.Type.Kind() != reflect.Struct || !isRecord(field.Type) {
			columns = append(columns, field)
			continue
		}
		for _, inner := range columnsOf(field.Type) {
			inner.Index = append([]int{field.Index[0]}, inner.Index...)
			columns = append(columns, inner)
		}
	}
	return columns
}

// isRecord tells structs of data, and pointers to them, from other types and
// from opaque structs such as time.Time.
func isRecord(t reflect.Type) bool {
	opaque := formatsItself(t)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	for field := range t.Fields() {
		opaque = opaque && !field.IsExported()
	}
	return !opaque
}

func cellText(field reflect.Value) string {
	// Without this an unexported field could not use its String method, and a
	// time would show as three numbers.
	field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	if field.Kind() == reflect.Pointer && !formatsItself(field.Type()) {
		field = field.Elem()
	}
	return roundedText(field)
}

func roundedText(v reflect.Value) string {
	p := printer{limit: maxCellBytes, round: true}
	p.value(v, 0)
	return string(p.text)
}
