package worker

import (
	"reflect"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// sameLayout reports whether the code of one type can work on values of the other.
func sameLayout(a, b reflect.Type) bool {
	assumed := map[[2]reflect.Type]bool{}
	var same func(a, b reflect.Type) bool
	same = func(a, b reflect.Type) bool {
		if a == b || assumed[[2]reflect.Type{a, b}] {
			return true
		}
		assumed[[2]reflect.Type{a, b}] = true
		aNames, aTypes := parts(a)
		bNames, bTypes := parts(b)
		return a.Kind() == b.Kind() && a.Size() == b.Size() && a.String() == b.String() &&
			load.PlainPath(a.PkgPath()) == load.PlainPath(b.PkgPath()) &&
			slices.Equal(aNames, bNames) && slices.EqualFunc(aTypes, bTypes, same)
	}
	return same(a, b)
}

// mentions reports whether a type, or one that it is made of, matches.
func mentions(root reflect.Type, match func(reflect.Type) bool) bool {
	seen := map[reflect.Type]bool{}
	for todo := []reflect.Type{root}; len(todo) > 0; todo = todo[1:] {
		if t := todo[0]; !seen[t] {
			if match(t) {
				return true
			}
			_, all := parts(t)
			seen[t], todo = true, append(todo, all...)
		}
	}
	return false
}

// parts lists the types that t is made of, and the names of its fields or methods.
func parts(t reflect.Type) (names []string, all []reflect.Type) {
	switch t.Kind() {
	case reflect.Map:
		all = append(all, t.Key(), t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		all = append(all, t.Elem())
	case reflect.Func:
		all = slices.AppendSeq(slices.Collect(t.Ins()), t.Outs())
	case reflect.Struct:
		for field := range t.Fields() {
			names, all = append(names, field.Name), append(all, field.Type)
		}
	case reflect.Interface:
		for method := range t.Methods() {
			names, all = append(names, method.Name), append(all, method.Type)
		}
	}
	return names, all
}
