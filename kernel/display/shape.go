package display

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/mapread"
)

const (
	maxDepth = 50
	// maxInnerMap bounds the maps that are read inside another value. Finding the first
	// keys takes a pass over all, and one map may be in thousands of places.
	maxInnerMap = 10_000

	nilText      = "<nil>"
	beingWritten = "<being written>"

	// notebookPackage is the package of the types that cells declare.
	notebookPackage = "main"
)

var rawJSON = reflect.TypeFor[json.RawMessage]()

// A part is a value with its place in the value being shown.
type part struct {
	value reflect.Value
	// key is set for the value of a map's entry, and field for a struct's.
	key   reflect.Value
	field string
	// parent holds the part, or points to it.
	parent *part
	// whole says that this is the value being shown, or what that points to.
	whole bool
}

// A shape is one level of a value: a leaf, or children, between two texts. Text
// and trees are both written from shapes, which read no more than is asked for.
type shape struct {
	open, close string

	leaf     reflect.Value
	byMethod bool // the leaf formats itself

	// Of size children, the first readable can be had from child.
	size, readable int
	child          func(i int) part
}

// shape looks one level into the part.
func (p part) shape() shape {
	v := p.value
	if v.Kind() == reflect.Interface {
		p.value = v.Elem()
		return p.shape()
	}
	if !v.IsValid() {
		return shape{open: nilText}
	}
	if mark := p.stopMark(); mark != "" {
		return shape{open: mark}
	}
	switch {
	case v.Type() == rawJSON:
		return shape{leaf: v}
	case v.Type() == reflect.TypeFor[reflect.Value]() && v.CanInterface():
		return part{value: v.Interface().(reflect.Value), parent: &p}.shape()
	case v.CanInterface() && formatsItself(v.Type()):
		return shape{leaf: v, byMethod: true}
	case v.CanInterface() && isOpaque(v.Type()) && formatsItself(reflect.PointerTo(v.Type())):
		return shape{leaf: addressable(v).Addr(), byMethod: true} // as after "var n big.Int"
	}
	switch v.Kind() {
	case reflect.Struct:
		return shape{open: "{", close: "}", size: v.NumField(), readable: maxItems, child: p.structField}
	case reflect.Slice, reflect.Array:
		element := func(i int) part { return part{value: v.Index(i), parent: &p} }
		return shape{open: "[", close: "]", size: v.Len(), readable: maxItems, child: element}
	case reflect.Map:
		return p.mapShape()
	case reflect.Pointer:
		// A library's private pointers lead to its workings, which are no help.
		if !v.IsNil() && v.CanInterface() {
			s := part{value: v.Elem(), parent: &p, whole: p.whole}.shape()
			s.open = "&" + s.open
			return s
		}
	}
	return shape{leaf: v}
}

// stopMark returns what stands for a part that is too deep or inside itself, or "".
func (p part) stopMark() string {
	depth := 0
	for outer := p.parent; outer != nil; outer = outer.parent {
		if isSame(p.value, outer.value) {
			return "<cycle>"
		}
		depth++
	}
	if depth > maxDepth {
		return "…"
	}
	return ""
}

// isSame reports whether a and b are one pointer, map or slice.
func isSame(a, b reflect.Value) bool {
	switch kind := a.Kind(); {
	case kind != reflect.Pointer && kind != reflect.Map && kind != reflect.Slice:
		return false
	case a.Type() != b.Type() || a.Pointer() != b.Pointer():
		return false
	}
	return a.Kind() != reflect.Slice || a.Len() == b.Len()
}

func (p *part) structField(i int) part {
	field := p.value.Type().Field(i)
	if field.PkgPath != notebookPackage || !p.value.CanInterface() {
		return part{value: p.value.Field(i), field: field.Name, parent: p}
	}
	p.value = addressable(p.value)
	return part{value: exposed(p.value.Field(i)), field: field.Name, parent: p}
}

// exposed lets an unexported field be used like any other. Without that it could
// not use its String method, and a time would show as three numbers.
func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func (p *part) mapShape() shape {
	if size := p.value.Len(); size > maxInnerMap && !p.whole {
		return shape{open: fmt.Sprintf("map[… %d entries]", size)}
	}
	entries, size := mapread.First(p.value, maxItems)
	if size > 0 && entries == nil {
		return shape{open: "map[" + beingWritten + "]"}
	}
	entry := func(i int) part { return part{value: entries[i].Value, key: entries[i].Key, parent: p} }
	return shape{open: "map[", close: "]", size: size, readable: len(entries), child: entry}
}

func formatsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[fmt.Formatter]()) ||
		t.Implements(reflect.TypeFor[error]()) ||
		t.Implements(reflect.TypeFor[fmt.Stringer]())
}

// isOpaque reports whether t is a library's struct whose fields are all its own business.
func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() != notebookPackage && !hasExportedField(t)
}

func hasExportedField(t reflect.Type) bool {
	for field := range t.Fields() {
		if field.IsExported() {
			return true
		}
	}
	return false
}
