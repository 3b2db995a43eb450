package display

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime/debug"
	"strconv"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

// Limits past which text is cut short.
const (
	maxTextBytes = 64 << 10
	maxCellBytes = 200  // of the text for one cell or label
	maxItems     = 1000 // of one slice, array or map
)

// Plain returns the text of a value, cut short near limit bytes. It is what fmt's
// %+v prints, except that pointers are followed.
func Plain(v any, limit int) string { return plain(reflect.ValueOf(v), limit) }

func plain(v reflect.Value, limit int) string {
	defer mapread.Release()
	return printer{limit: limit}.print(part{value: v, whole: true})
}

// A printer writes a value on one line. It stops near its limit and at cycles,
// where fmt would use up the memory or the stack.
type printer struct {
	limit int
	round bool // rounds floats, as a table does
	quote bool // tells "1" from 1, as a tree does
	text  []byte
}

func (p printer) print(root part) (text string) {
	// A goroutine that is writing to the value can leave half of a string or slice.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			text = string(p.text) + beingWritten
		}
	}()
	p.part(root)
	return string(p.text)
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

func (p *printer) part(pt part) {
	s := pt.shape()
	p.write(s.open)
	if s.leaf.IsValid() {
		p.write(p.leaf(s))
	}
	for i := range s.size {
		if i > 0 {
			p.write(" ")
		}
		if i == s.readable || len(p.text) > p.limit {
			p.write(more(s.size - i))
			break
		}
		child := s.child(i)
		if child.key.IsValid() {
			p.part(part{value: child.key, parent: child.parent})
			p.write(":")
		} else if child.field != "" {
			p.write(child.field + ":")
		}
		p.part(child)
	}
	p.write(s.close)
}

func more(n int) string { return fmt.Sprintf("… %d more", n) }

func (p *printer) leaf(s shape) string {
	v, room := s.leaf, max(p.limit-len(p.text), maxCellBytes)
	switch {
	case s.byMethod:
		return shorten(formatted(v), room)
	case v.Type() == rawJSON:
		return shorten(string(v.Bytes()), room)
	case v.Kind() == reflect.String && p.quote:
		return strconv.Quote(shorten(v.String(), room))
	case v.Kind() == reflect.String:
		return shorten(v.String(), room)
	case v.CanFloat() && (p.round || p.quote && isWhole(v.Float())): // decoded JSON holds its integers as floats
		return grid.Round(decimal(v))[0]
	case v.CanComplex() && p.round:
		parts := grid.Round(real(v.Complex()), math.Abs(imag(v.Complex())))
		if imag(v.Complex()) < 0 {
			return "(" + parts[0] + "-" + parts[1] + "i)"
		}
		return "(" + parts[0] + "+" + parts[1] + "i)"
	}
	return scalar(v)
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1<<53 }

// scalar writes a value that has no parts. fmt would call its methods.
func scalar(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return fmt.Sprint(decimal(v))
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case v.IsNil():
		return nilText
	}
	return fmt.Sprintf("%#x", v.Pointer())
}

// decimal returns a float as it was typed: float32(0.1) is not 0.100000001.
func decimal(v reflect.Value) float64 {
	x, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()), 64)
	return x
}

// formatted calls the formatting method of v. fmt reports a panic in printing a
// panic as text, but not one in printing that.
func formatted(v reflect.Value) (text string) {
	defer func() {
		if recover() != nil {
			text = "<panic>"
		}
	}()
	return fmt.Sprint(guarded{v})
}

// A guarded value calls the method that fmt would, since fmt does not say where a method panicked.
type guarded struct{ value reflect.Value }

func (g guarded) Format(out fmt.State, verb rune) {
	err := panicked.Guard(func() (err error) {
		switch v := g.value.Interface().(type) {
		case fmt.Formatter:
			v.Format(out, verb)
		case error:
			_, err = io.WriteString(out, v.Error())
		case fmt.Stringer:
			_, err = io.WriteString(out, v.String())
		}
		return err
	})
	switch {
	case err == nil:
	case isNilPointer(g.value):
		_, _ = io.WriteString(out, nilText)
	default:
		_, _ = io.WriteString(out, "<"+err.Error()+">")
	}
}

// shorten cuts s to limit bytes, between characters, and says how much is gone.
func shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s[limit]); back++ {
		limit--
	}
	return fmt.Sprintf("%s… %d more bytes", s[:limit], len(s)-limit)
}
