package worker

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

// A description has at most mostParts values, with at most mostBytes of each text.
const mostParts, mostBytes = 40, 200

// mostToFormat bounds the bytes that a String method is given to work through.
const mostToFormat = 8 << 10

// describe returns the start of each variable's value as text. It runs none of the user's
// code, which might block, crash or race with a goroutine.
func describe(ctx context.Context, ids []int) []string {
	values, sketches := allVariables(), make([]sketch, len(ids))
	sketchAll := func(shallow bool) {
		for i, id := range ids {
			sketches[i] = sketch{shallow: shallow}
			if v, ok := values[id]; ok {
				sketches[i].value(v, 0)
			}
		}
	}
	still := whileStill(ctx, func() bool {
		sketchAll(false)
		return false
	})
	if !still {
		sketchAll(true)
	}
	texts := make([]string, len(ids))
	for i, s := range sketches {
		texts[i] = s.text()
	}
	return texts
}

// A sketch is a value's structure, read while all else stands still. Its numbers and
// texts are read afterwards, when a bad address is a panic that can be recovered.
type sketch struct {
	// parts are strings to write as they are, and reflect.Values to print.
	parts  []any
	values int
	// shallow says that other goroutines are running, so that no pointer in a value can be trusted.
	shallow bool
}

func (s *sketch) add(parts ...any) { s.parts = append(s.parts, parts...) }

func (s *sketch) value(v reflect.Value, depth int) {
	s.values++
	v = viewAs(v.Type(), v)
	switch kind := v.Kind(); {
	case kind <= reflect.Complex128:
		s.add(v)
	case s.values > mostParts || s.shallow && depth > 0:
		s.add("…")
	case kind == reflect.String || !s.shallow && printsItself(v.Type()):
		s.add(copyOf(v))
	case kind == reflect.Struct:
		s.list("{", "}", v.NumField(), func(i int) { s.value(v.Field(i), depth+1) })
	case kind == reflect.Array || kind == reflect.Slice:
		v = v.Slice(0, v.Len())
		s.list("[", "]", v.Len(), func(i int) { s.value(v.Index(i), depth+1) })
	default:
		s.reference(v, depth)
	}
}

func (s *sketch) reference(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case v.IsNil() && kind != reflect.Map:
		s.add("<nil>")
	case kind == reflect.Func || kind == reflect.Chan || kind == reflect.UnsafePointer:
		s.add(kind.String())
	case s.shallow || kind == reflect.Pointer && depth > 0 && !printsItself(v.Type().Elem()):
		s.add("…")
	case kind == reflect.Interface:
		s.value(copyOf(v.Elem()), depth)
	case kind == reflect.Pointer:
		s.add("&")
		s.value(v.Elem(), depth+1)
	default:
		var entries []mapread.Entry
		for iter := v.MapRange(); len(entries) < mostParts && iter.Next(); {
			entries = append(entries, mapread.Entry{Key: copyOf(iter.Key()), Value: copyOf(iter.Value())})
		}
		slices.SortFunc(entries, mapread.ByKey)
		s.list("map[", "]", len(entries), func(i int) {
			s.value(entries[i].Key, depth+1)
			s.add(":")
			s.value(entries[i].Value, depth+1)
		})
	}
}

func (s *sketch) list(open, end string, length int, item func(i int)) {
	s.add(open)
	for i := range length {
		if i > 0 {
			s.add(" ")
		}
		if s.values > mostParts {
			s.add("…")
			break
		}
		item(i)
	}
	s.add(end)
}

// printsItself reports whether t has a String or Error method that is known to run none of the user's code.
func printsItself(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return slices.Contains([]string{
		"time.Time", "time.Duration", "time.Month", "time.Weekday", "errors.errorString", "fmt.wrapError",
		"math/big.Int", "math/big.Float", "math/big.Rat", "net/url.URL", "regexp.Regexp",
		"github.com/bvtlab/bvtlab/bvt.Table",
	}, t.PkgPath()+"."+t.Name())
}

func (s *sketch) text() (text string) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			text = "(in memory that cannot be read)"
		}
	}()
	var b strings.Builder
	for _, part := range s.parts {
		if v, ok := part.(reflect.Value); ok {
			part = withoutMethods(v)
		}
		fmt.Fprintf(&b, "%.*s", mostBytes, fmt.Sprint(part))
	}
	return b.String()
}

func withoutMethods(v reflect.Value) any {
	switch {
	case printsItself(v.Type()):
		return ownText(v)
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Float32:
		return float32(v.Float())
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	}
	return v.String()[:min(v.Len(), mostBytes)]
}

// ownText returns the start of the text of a value that prints itself, if that can be had quickly.
func ownText(v reflect.Value) string {
	if v.Kind() != reflect.Pointer {
		v = copyOf(v).Addr() // which has all the methods
	}
	if v.IsNil() {
		return "<nil>"
	}
	if formattingWork(v.Elem()) > mostToFormat {
		return "(too long to show)"
	}
	var text string
	switch value := v.Interface().(type) {
	case fmt.Formatter:
		text = fmt.Sprint(value)
	case error: // fmt would copy the whole text
		text = value.Error()
	case fmt.Stringer:
		text = value.String()
	}
	return text[:min(len(text), mostBytes)]
}

// formattingWork estimates, in bytes, what the method of a value that prints itself has to work through.
func formattingWork(v reflect.Value) int {
	switch v.Type().Name() {
	case "errorString", "wrapError", "Regexp", "Table": // their text is ready, or is made of a few rows
		return 0
	case "Float": // passes over all its decimal digits for each word of its exponent and mantissa
		const costOfBit = 2
		exponent := int(v.FieldByName("exp").Int())
		return costOfBit * (max(exponent, -exponent) + 8*heldBytes(v))
	}
	return heldBytes(v)
}

// heldBytes returns the size of the texts and slices in a value without cycles.
func heldBytes(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Slice:
		return v.Len() * int(v.Type().Elem().Size())
	case reflect.Pointer:
		return heldBytes(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			size += heldBytes(v.Field(i))
		}
	}
	return size
}
