package mapread

import (
	"cmp"
	"reflect"
	"strconv"
)

// CompareKeys orders map keys of one type as fmt does.
func CompareKeys(a, b reflect.Value) int {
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
		order = cmp.Compare(strconv.FormatBool(a.Bool()), strconv.FormatBool(b.Bool()))
	case reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = CompareKeys(a.Field(i), b.Field(i))
		}
	case reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = CompareKeys(a.Index(i), b.Index(i))
		}
	case reflect.Interface:
		order = cmp.Compare(typeAddress(a), typeAddress(b))
		if order == 0 && !a.IsNil() {
			order = CompareKeys(a.Elem(), b.Elem())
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
