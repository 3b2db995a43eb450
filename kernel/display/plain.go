package display

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// Limits past which text is cut short.
const (
	maxTextBytes = 64 << 10
	maxItems     = 1000 // of one slice, array or map
	maxDepth     = 50
)

// Plain returns the text of a value as fmt prints it, cut short near limit bytes.
func Plain(v any, limit int) string { return plain(reflect.ValueOf(v), limit) }

// plain formats v as fmt's %v does, but stops near limit bytes and at cycles,
// where fmt would use up the memory or the stack.
func plain(v reflect.Value, limit int) string {
	p := printer{limit: limit}
	p.value(v, 0)
	return string(p.text)
}

type printer struct {
	text  []byte
	limit int
	round bool        // floats, as a table does
	open  []container // those being printed, outermost first
}

// A container identifies a map or a slice, the only values through which
// printing can come back to where it was: inner pointers print as addresses.
type container struct {
	address uintptr
	length  int
	typ     reflect.Type
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

func (p *printer) leaf(s string) { p.write(shorten(s, max(p.limit-len(p.text), maxCellBytes))) }

func (p *printer) value(v reflect.Value, depth int) {
	switch {
	case !v.IsValid():
		p.write("<nil>")
	case depth > maxDepth:
		p.write("…")
	case v.Kind() == reflect.Interface:
		p.value(v.Elem(), depth+1)
	case v.CanInterface() && formatsItself(v.Type()):
		p.leaf(formatted(v))
	default:
		p.structure(v, depth)
	}
}

func (p *printer) structure(v reflect.Value, depth int) {
	if v.Kind() == reflect.Map || v.Kind() == reflect.Slice {
		this := container{v.Pointer(), v.Len(), v.Type()}
		if slices.Contains(p.open, this) {
			p.write("<cycle>")
			return
		}
		p.open = append(p.open, this)
		defer func() { p.open = p.open[:len(p.open)-1] }()
	}
	switch v.Kind() {
	case reflect.String:
		p.leaf(v.String())
	case reflect.Struct:
		p.list("{", "}", v.NumField(), func(i int) { p.value(v.Field(i), depth+1) })
	case reflect.Slice, reflect.Array:
		p.list("[", "]", v.Len(), func(i int) { p.value(v.Index(i), depth+1) })
	case reflect.Map:
		entries := firstEntries(v)
		p.list("map[", "]", v.Len(), func(i int) {
			p.value(entries[i].key, depth+1)
			p.write(":")
			p.value(entries[i].value, depth+1)
		})
	case reflect.Pointer:
		p.pointer(v, depth)
	default:
		p.write(p.scalar(v))
	}
}

func (p *printer) scalar(v reflect.Value) string {
	switch {
	case p.round && v.CanFloat():
		return grid.Round(decimal(v))[0]
	case p.round && v.CanComplex():
		return fmt.Sprintf("%.6g", v.Complex())
	}
	return fmt.Sprint(v)
}

func (p *printer) pointer(v reflect.Value, depth int) {
	switch kind := v.Elem().Kind(); {
	case v.IsNil():
		p.write("<nil>")
	case depth == 0 && (kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map):
		p.write("&")
		p.value(v.Elem(), depth+1)
	default:
		p.text = fmt.Appendf(p.text, "%#x", v.Pointer())
	}
}

func (p *printer) list(open, end string, n int, item func(i int)) {
	p.write(open)
	for i := range n {
		if i > 0 {
			p.write(" ")
		}
		if i == maxItems || len(p.text) > p.limit {
			p.text = fmt.Appendf(p.text, "… %d more", n-i)
			break
		}
		item(i)
	}
	p.write(end)
}

func formatsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[fmt.Formatter]()) ||
		t.Implements(reflect.TypeFor[error]()) ||
		t.Implements(reflect.TypeFor[fmt.Stringer]())
}

// formatted calls the formatting method of v. fmt reports a panic in the method
// as text, but not one in printing that panic.
func formatted(v reflect.Value) (text string) {
	defer func() {
		if recover() != nil {
			text = "<panic>"
		}
	}()
	if inner, ok := v.Interface().(reflect.Value); ok && inner.IsValid() {
		return plain(inner, maxTextBytes)
	}
	return fmt.Sprint(v.Interface())
}

type entry struct{ key, value reflect.Value }

// firstEntries returns at least the maxItems first entries of a map in key
// order, without holding all of a huge one.
func firstEntries(m reflect.Value) []entry {
	var entries []entry
	var last reflect.Value // keys after this one cannot be among the first
	byKey := func(a, b entry) int { return compareKeys(a.key, b.key) }
	for iter := m.MapRange(); iter.Next(); {
		key := iter.Key()
		if last.IsValid() && compareKeys(key, last) >= 0 {
			continue
		}
		entries = append(entries, entry{key, iter.Value()})
		if len(entries) == 2*maxItems {
			slices.SortFunc(entries, byKey)
			entries = entries[:maxItems]
			last = entries[maxItems-1].key
		}
	}
	slices.SortFunc(entries, byKey)
	return entries
}

// compareKeys orders map keys of one type as fmt does.
func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.CanComplex():
		x, y := a.Complex(), b.Complex()
		return cmp.Or(cmp.Compare(real(x), real(y)), cmp.Compare(imag(x), imag(y)))
	}
	order := 0
	switch a.Kind() {
	case reflect.String:
		order = cmp.Compare(a.String(), b.String())
	case reflect.Bool:
		order = cmp.Compare(fmt.Sprint(a.Bool()), fmt.Sprint(b.Bool()))
	case reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
	case reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
	case reflect.Interface:
		if order = cmp.Compare(typeAddress(a), typeAddress(b)); order == 0 && !a.IsNil() {
			order = compareKeys(a.Elem(), b.Elem())
		}
	default:
		order = cmp.Compare(a.Pointer(), b.Pointer())
	}
	return order
}

// typeAddress identifies the dynamic type of an interface value.
func typeAddress(v reflect.Value) uintptr {
	if v.IsNil() {
		return 0
	}
	return reflect.ValueOf(v.Elem().Type()).Pointer()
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
