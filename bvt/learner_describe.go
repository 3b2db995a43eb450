package bvt

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// Describe returns the name of a learner: the one given by [Named] or by its
// String method, or else its type and the settings that are not zero.
func Describe(l Learner) string { return describe(reflect.ValueOf(l), 4) }

// describe names a learner or a setting, and the settings in it to the given depth.
func describe(v reflect.Value, depth int) string {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return "nil"
	}
	if v.Kind() == reflect.Interface {
		return describe(v.Elem(), depth)
	}
	if _, ok := v.Interface().(fmt.Stringer); ok {
		return fmt.Sprint(v.Interface())
	}
	switch {
	case v.Kind() == reflect.Pointer && depth > 0:
		return describe(v.Elem(), depth-1)
	case v.CanFloat():
		return fmt.Sprintf("%.4g", v.Float())
	case v.CanInt() && v.Type().PkgPath() != "":
		return fmt.Sprintf("%s(%d)", v.Type().Name(), v.Int())
	case v.CanInt() || v.Kind() == reflect.Bool || v.Kind() == reflect.String:
		return fmt.Sprint(v)
	case v.Kind() == reflect.Struct && depth > 0:
		return describeStruct(v, depth)
	}
	return cmp.Or(v.Type().Name(), "...")
}

// describeStruct leaves out each zero field, unless it is tagged describe:"zero".
func describeStruct(v reflect.Value, depth int) string {
	var settings []string
	for field, value := range v.Fields() {
		if field.IsExported() && (!value.IsZero() || field.Tag.Get("describe") == "zero") {
			settings = append(settings, field.Name+": "+describe(value, depth-1))
		}
	}
	if settings == nil {
		return v.Type().Name()
	}
	return v.Type().Name() + "{" + strings.Join(settings, ", ") + "}"
}
