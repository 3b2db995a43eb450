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

// printsItself reports whether t has a String or Error method that is known to be harmless.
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
		return v.Interface()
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
