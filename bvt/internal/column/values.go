package column

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// maxExact is the size up to which a float64 holds every integer.
const maxExact = 1 << 53

// A Builder makes a column of Go values, whose types decide its kind.
type Builder struct {
	column     *Column // nil until a value decides its kind
	length     int
	expected   Kind
	wide       map[int]string // integers that a float64 would change, by row
	dictionary *Dictionary
}

// Of returns a column of the elements of a slice or array.
func Of(values reflect.Value) (*Column, error) {
	if numbers, ok := values.Interface().([]float64); ok {
		return &Column{Numbers: append([]float64{}, numbers...)}, nil
	}
	var b Builder
	b.Expect(values.Type().Elem())
	for i := range values.Len() {
		if err := b.Add(values.Index(i).Interface()); err != nil {
			return nil, fmt.Errorf("row %d %w", i+1, err)
		}
	}
	return b.Column(), nil
}

// Expect gives the column the kind of a type, in case no value is added.
func (b *Builder) Expect(t reflect.Type) {
	switch {
	case t == nil:
	case t == reflect.TypeFor[time.Time]():
		b.expected = Times
	case t.Kind() == reflect.String:
		b.expected = Texts
	case t.Kind() == reflect.Bool:
		b.expected = Booleans
	case t.Kind() == reflect.Pointer:
		b.Expect(t.Elem())
	case t.PkgPath() == "database/sql" && strings.HasPrefix(t.Name(), "Null"):
		b.Expect(t.Field(0).Type)
	}
}

// Add appends a number, string, bool or time.Time, or what a pointer or a
// driver.Valuer holds. Nil, NaN, "" and the zero time are missing.
func (b *Builder) Add(value any) error {
	switch v := value.(type) {
	case nil:
		b.addMissing()
		return nil
	case float64:
		return b.addNumber(Numbers, v)
	case string:
		return b.addText(v)
	case []byte:
		return b.addText(string(v))
	case time.Time:
		return b.addTime(v)
	case time.Duration:
		return b.addNumber(Numbers, v.Seconds())
	}
	return b.addReflected(reflect.ValueOf(value))
}

func (b *Builder) addReflected(v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		return b.Add(nil)
	case v.CanInt():
		return b.addInteger(float64(v.Int()), func() string { return strconv.FormatInt(v.Int(), 10) })
	case v.CanUint():
		return b.addInteger(float64(v.Uint()), func() string { return strconv.FormatUint(v.Uint(), 10) })
	case v.Kind() == reflect.Float32:
		// By way of its digits, so that float32(0.1) is 0.1.
		number, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
		return b.addNumber(Numbers, number)
	case v.CanFloat():
		return b.addNumber(Numbers, v.Float())
	case v.Kind() == reflect.String:
		return b.addText(v.String())
	case v.Kind() == reflect.Bool && v.Bool():
		return b.addNumber(Booleans, 1)
	case v.Kind() == reflect.Bool:
		return b.addNumber(Booleans, 0)
	}
	return b.addWrapped(v)
}

// addWrapped adds the value inside a pointer, or inside a type of a database driver.
func (b *Builder) addWrapped(v reflect.Value) error {
	switch wrapper := v.Interface().(type) {
	case *big.Int:
		number, _ := wrapper.Float64()
		return b.addInteger(number, wrapper.String)
	case interface{ Float64() float64 }:
		return b.addNumber(Numbers, wrapper.Float64())
	case driver.Valuer:
		value, err := wrapper.Value()
		if err != nil {
			return fmt.Errorf("has no value: %w", err)
		}
		if driver.IsValue(value) {
			return b.Add(value)
		}
	}
	if v.Kind() == reflect.Pointer {
		return b.Add(v.Elem().Interface())
	}
	return fmt.Errorf("is a %s, but a column holds numbers, text, times or booleans", v.Type())
}

func (b *Builder) addInteger(nearest float64, digits func() string) error {
	if math.Abs(nearest) >= maxExact && FormatNumber(nearest) != digits() {
		if b.wide == nil {
			b.wide = map[int]string{}
		}
		b.wide[b.length] = digits()
	}
	return b.addNumber(Numbers, nearest)
}

func (b *Builder) addNumber(kind Kind, v float64) error {
	if math.IsNaN(v) {
		return b.Add(nil)
	}
	if err := b.decide(kind); err != nil {
		return err
	}
	b.column.Numbers = append(b.column.Numbers, v)
	b.length++
	return nil
}

func (b *Builder) addText(text string) error {
	if text == "" {
		b.expected = Texts
		return b.Add(nil)
	}
	if err := b.decide(Texts); err != nil {
		return err
	}
	b.column.Codes = append(b.column.Codes, b.dictionary.Code(text))
	b.length++
	return nil
}

func (b *Builder) addTime(t time.Time) error {
	if err := b.decide(Times); err != nil {
		return err
	}
	b.column.Times = append(b.column.Times, TimeOf(t))
	b.length++
	return nil
}

func (b *Builder) addMissing() {
	b.length++
	switch c := b.column; {
	case c == nil:
	case c.Kind == Texts:
		c.Codes = append(c.Codes, 0)
	case c.Kind == Times:
		c.Times = append(c.Times, NoTime)
	default:
		c.Numbers = append(c.Numbers, math.NaN())
	}
}

// decide fixes the kind at the first value, and holds the others to it.
func (b *Builder) decide(kind Kind) error {
	if b.column == nil {
		b.column, b.dictionary = Empty(kind, b.length), NewDictionary()
	}
	if kind != b.column.Kind {
		return fmt.Errorf("has %s, but the rows above it have %s", kind, b.column.Kind)
	}
	return nil
}

// Column returns what was added. Integers are text if a float64 would change any of them.
func (b *Builder) Column() *Column {
	c := b.column
	switch {
	case c == nil:
		return Empty(b.expected, b.length)
	case c.IsText():
		c.Levels = b.dictionary.Levels
	case b.wide != nil:
		texts := OfTexts(b.length, func(i int) string { return cmp.Or(b.wide[i], c.Plain(i)) })
		texts.Numbers = c.Numbers
		return texts
	}
	return c
}

// Empty returns a column of n missing cells.
func Empty(kind Kind, n int) *Column {
	switch kind {
	case Texts:
		return &Column{Kind: kind, Codes: make([]int32, n), Levels: []string{""}}
	case Times:
		return &Column{Kind: kind, Times: filled(n, NoTime)}
	}
	return &Column{Kind: kind, Numbers: filled(n, math.NaN())}
}

func filled[T any](n int, value T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = value
	}
	return values
}

// Value returns cell i as a float64, string, time.Time or bool, or nil if it is missing.
func (c *Column) Value(i int) any {
	switch {
	case c.Missing(i):
		return nil
	case c.Kind == Texts:
		return c.Text(i)
	case c.Kind == Times:
		return c.Times[i].Time()
	case c.Kind == Booleans:
		return c.Numbers[i] != 0
	}
	return c.Numbers[i]
}
