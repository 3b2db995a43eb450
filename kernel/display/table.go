package display

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

// table lays out a slice or array of structs, maps or slices.
func table(list reflect.Value) (g grid.Grid, ok bool) {
	if !isList(list.Type()) {
		return g, false
	}
	g = grid.Grid{Rows: list.Len(), Numbered: true}
	switch row := list.Type().Elem(); {
	case isRecord(row):
		structColumns(&g, list)
	case row.Kind() == reflect.Map && !formatsItself(row):
		mapColumns(&g, list)
	case isList(row) && row.Elem().Kind() != reflect.Uint8 && !isList(row.Elem()):
		listColumns(&g, list)
	}
	return sized(g), g.Columns > 0
}

func isList(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && !formatsItself(t)
}

// sized notes the size of a grid that does not show it.
func sized(g grid.Grid) grid.Grid {
	if g.Rows == 0 || g.IsCut() {
		g.Notes = append(g.Notes, g.Size())
	}
	return g
}

// listColumns gives a column to each index of the longest row that is shown.
func listColumns(g *grid.Grid, list reflect.Value) {
	for _, row := range g.ShownRows() {
		g.Columns = max(g.Columns, list.Index(row).Len())
	}
	g.Heading = strconv.Itoa
	g.Cell = func(row, column int) grid.Cell {
		if column >= list.Index(row).Len() {
			return grid.Cell{}
		}
		return cell(list.Index(row).Index(column))
	}
}

// mapColumns gives a column to each key of the rows that are shown.
func mapColumns(g *grid.Grid, list reflect.Value) {
	rows := map[int][]mapread.Entry{}
	var columns []mapread.Entry
	for _, row := range g.ShownRows() {
		if list.Index(row).Len() > maxItems {
			return // that is no record
		}
		entries, size := mapread.First(list.Index(row), maxItems)
		if len(entries) < size {
			return // it is being written
		}
		rows[row] = entries
		columns = append(columns, entries...)
	}
	slices.SortFunc(columns, mapread.ByKey)
	columns = slices.CompactFunc(columns, func(a, b mapread.Entry) bool { return mapread.ByKey(a, b) == 0 })
	g.Columns = len(columns)
	g.Heading = func(column int) string { return printer{limit: maxCellBytes}.print(part{value: columns[column].Key}) }
	g.Cell = func(row, column int) grid.Cell {
		if i, found := slices.BinarySearchFunc(rows[row], columns[column], mapread.ByKey); found {
			return cell(rows[row][i].Value)
		}
		return grid.Cell{}
	}
}

// A fieldColumn is a field of a record, with what its "table" tag says.
type fieldColumn struct {
	index           []int
	heading, format string
}

func structColumns(g *grid.Grid, list reflect.Value) {
	columns := columnsOf(list.Type().Elem())
	g.Columns = len(columns)
	g.Heading = func(column int) string { return columns[column].heading }
	g.Cell = func(row, column int) grid.Cell {
		record := reflect.Indirect(list.Index(row))
		if !record.IsValid() {
			return grid.Figures(nilText)
		}
		field := exposed(addressable(record).FieldByIndex(columns[column].index))
		if format := columns[column].format; format != "" {
			return formattedCell(format, field)
		}
		return cell(field)
	}
}

// columnsOf lists the fields of a record type, with those of embedded records
// in place of the record.
func columnsOf(t reflect.Type) (columns []fieldColumn) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for field := range t.Fields() {
		heading, format := field.Tag.Get("table"), ""
		if i := strings.Index(heading, ",%"); i >= 0 {
			heading, format = heading[:i], heading[i+1:]
		}
		switch {
		case field.Name == "_" || heading == "-":
		// An embedded pointer may lead back to t, so it stays one column.
		case field.Anonymous && field.Type.Kind() == reflect.Struct && isRecord(field.Type):
			for _, inner := range columnsOf(field.Type) {
				inner.index = slices.Concat(field.Index, inner.index)
				columns = append(columns, inner)
			}
		default:
			columns = append(columns, fieldColumn{field.Index, cmp.Or(heading, field.Name), format})
		}
	}
	return columns
}

// isRecord tells structs of data, and pointers to them, from other types and
// from opaque structs such as time.Time.
func isRecord(t reflect.Type) bool {
	record := t
	if t.Kind() == reflect.Pointer {
		record = t.Elem()
	}
	if record.Kind() != reflect.Struct {
		return false
	}
	printed := formatsItself(t) || isOpaque(record) && formatsItself(reflect.PointerTo(record))
	return !printed || hasExportedField(record)
}

// content looks through an interface and a pointer, as a table does.
func content(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && !formatsItself(v.Type()) {
		v = v.Elem()
	}
	return v
}

func isNumber(v reflect.Value) bool {
	return v.CanInt() || v.CanUint() || v.CanFloat() || v.CanComplex()
}

func cell(v reflect.Value) grid.Cell {
	v = content(v)
	if v.CanFloat() && !formatsItself(v.Type()) {
		return grid.Number(decimal(v))
	}
	text := printer{limit: maxCellBytes, round: true}.print(part{value: v})
	if !v.IsValid() || isNumber(v) {
		return grid.Figures(text)
	}
	return grid.Text(text)
}

// formattedCell applies a tag's format to a number. Other values may be huge or
// cyclic, so fmt does not get them.
func formattedCell(format string, v reflect.Value) grid.Cell {
	v = content(v)
	if !isNumber(v) {
		return cell(v)
	}
	return grid.Figures(fmt.Sprintf(format, v.Interface()))
}

// matrix is the part of gonum's mat.Matrix and mat.CMatrix that display needs.
type matrix[T float64 | complex128] interface {
	Dims() (rows, columns int)
	At(row, column int) T
}

func matrixForms[T float64 | complex128](m matrix[T]) Output {
	g := grid.Grid{
		Heading: func(int) string { return "" },
		Cell:    func(row, column int) grid.Cell { return cell(reflect.ValueOf(m.At(row, column))) },
	}
	g.Rows, g.Columns = m.Dims()
	g = sized(g)
	var lines []string
	for i, line := range g.Lines() {
		if i > 0 { // the first has the headings
			lines = append(lines, "["+line+"]")
		}
	}
	g.Numbered, g.Heading = true, strconv.Itoa
	return Output{Data: object{mimeHTML: g.HTML(), mimePlain: strings.Join(append(lines, g.Notes...), "\n")}}
}
