package display

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// maxCellBytes bounds the text that is made for one cell.
const maxCellBytes = 200

// sized notes the size of a grid that does not show it.
func sized(g grid.Grid) grid.Grid {
	if g.Rows == 0 || g.IsCut() {
		g.Notes = append(g.Notes, g.Size())
	}
	return g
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
		list = addressable(list) // for fieldCell
	}
	g := grid.Grid{
		Rows: list.Len(), Columns: len(fields), Numbered: true,
		Heading: func(column int) string { return fields[column].Name },
		Cell: func(row, column int) grid.Cell {
			record := reflect.Indirect(list.Index(row))
			if !record.IsValid() {
				return grid.Figures("<nil>")
			}
			return fieldCell(record.FieldByIndex(fields[column].Index))
		},
	}
	return Output{Data: object{mimeHTML: sized(g).HTML()}}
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

func fieldCell(field reflect.Value) grid.Cell {
	// Without this an unexported field could not use its String method, and a
	// time would show as three numbers.
	field = reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	if field.Kind() == reflect.Pointer && !formatsItself(field.Type()) {
		field = field.Elem()
	}
	return cell(field)
}

func cell(v reflect.Value) grid.Cell {
	p := printer{limit: maxCellBytes, round: true}
	p.value(v, 0)
	switch {
	case !v.IsValid() || v.CanInt() || v.CanUint() || v.CanComplex():
		return grid.Figures(string(p.text))
	case v.CanFloat() && !formatsItself(v.Type()):
		return grid.Number(decimal(v))
	}
	return grid.Text(string(p.text))
}

// decimal returns a float as it was typed: float32(0.1) is not 0.100000001.
func decimal(v reflect.Value) float64 {
	x, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
	return x
}
