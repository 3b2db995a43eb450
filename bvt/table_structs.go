package bvt

import (
	"cmp"
	"database/sql"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
)

// A structField is a field that stands for a column.
type structField struct {
	name  string
	index []int
	typ   reflect.Type
}

// structFields lists the exported fields, with those of embedded structs.
func structFields(t reflect.Type) ([]structField, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("bvt: %s is not a struct", t)
	}
	var fields []structField
	for _, f := range reflect.VisibleFields(t) {
		if tag := f.Tag.Get("bvt"); f.IsExported() && tag != "-" && !promotesFields(f) {
			fields = append(fields, structField{cmp.Or(tag, f.Name), f.Index, f.Type})
		}
	}
	if fields == nil {
		return nil, fmt.Errorf("bvt: %s has no exported fields; start their names with capitals", t)
	}
	return fields, nil
}

func promotesFields(f reflect.StructField) bool {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return f.Anonymous && t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]()
}

// FromStructs returns a table with a row for each struct, or pointer to one, and a
// column for each exported field. The tag `bvt:"unit price"` names a field's
// column, and `bvt:"-"` leaves it out.
func FromStructs[T any](rows []T) (Table, error) {
	fields, err := structFields(reflect.TypeFor[T]())
	if err != nil {
		return Table{}, err
	}
	b := newTableBuilder(make([]string, len(fields)))
	for j, f := range fields {
		b.names[j] = f.name
		b.columns[j].Expect(f.typ)
	}
	for i := range rows {
		row := reflect.Indirect(reflect.ValueOf(rows).Index(i))
		err := b.addRow(func(j int) any {
			if !row.IsValid() {
				return nil
			}
			value, err := row.FieldByIndexErr(fields[j].index)
			if err != nil {
				return nil // the field is behind a nil pointer
			}
			return value.Interface()
		})
		if err != nil {
			return Table{}, err
		}
	}
	return b.table()
}

// ToStructs returns a struct for each row. Each exported field is filled from the
// column of its name, or its tag's; see [FromStructs]. A missing cell gives NaN, "",
// the zero time, nil or an invalid sql.Null, and is an error for an integer or a bool.
func ToStructs[T any](t Table) ([]T, error) {
	fields, err := structFields(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	rows := make([]T, t.Len())
	values := reflect.ValueOf(rows)
	for _, f := range fields {
		c, err := t.column(f.name)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			field, err := reachField(values.Index(i), f.index)
			if err == nil {
				err = t.setField(field, c, i)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

// reachField is FieldByIndex, but fills the nil pointers on its way.
func reachField(v reflect.Value, index []int) (reflect.Value, error) {
	for _, k := range index {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !v.CanSet() {
				return v, fmt.Errorf("bvt: the embedded %s is not exported, so it cannot be filled", v.Type())
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(k)
	}
	return v, nil
}

func (t Table) setField(field reflect.Value, c tableColumn, i int) (err error) {
	switch target := field.Addr().Interface().(type) {
	case *time.Time:
		*target, err = t.time(c, i)
		return err
	case *time.Duration:
		seconds, err := t.number(c, i)
		if err != nil || math.IsNaN(seconds) {
			return cmp.Or(err, t.noValueFor(field, c, i))
		}
		*target = time.Duration(math.Round(seconds * float64(time.Second)))
		return nil
	case sql.Scanner:
		if err := target.Scan(c.Value(i)); err != nil {
			return t.cellErrorf(c, i, "%v", err)
		}
		return nil
	}
	return t.setPlainField(field, c, i)
}

func (t Table) setPlainField(field reflect.Value, c tableColumn, i int) error {
	switch kind := field.Kind(); {
	case kind == reflect.String:
		field.SetString(c.Text(i))
		return nil
	case field.CanFloat():
		number, err := t.number(c, i)
		field.SetFloat(number)
		return err
	case c.Missing(i) && (kind == reflect.Pointer || kind == reflect.Interface):
		return nil
	case kind == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return t.setField(field.Elem(), c, i)
	case field.Type() == reflect.TypeFor[any]():
		field.Set(reflect.ValueOf(c.Value(i)))
		return nil
	case c.Missing(i):
		return t.noValueFor(field, c, i)
	case kind == reflect.Bool:
		value, err := t.boolean(c, i)
		field.SetBool(value)
		return err
	case setInteger(field, c.Plain(i)):
		return nil
	}
	return t.cellErrorf(c, i, "%q does not fit a field of type %s", c.Text(i), field.Type())
}

func (t Table) noValueFor(field reflect.Value, c tableColumn, i int) error {
	return t.cellErrorf(c, i, "the value is missing; make the field a *%s, or call DropMissing", field.Type())
}

// setInteger goes by way of the digits, which are exact for long identifiers.
func setInteger(field reflect.Value, digits string) bool {
	switch {
	case field.CanInt():
		n, err := strconv.ParseInt(digits, 10, field.Type().Bits())
		field.SetInt(n)
		return err == nil
	case field.CanUint():
		n, err := strconv.ParseUint(digits, 10, field.Type().Bits())
		field.SetUint(n)
		return err == nil
	}
	return false
}
