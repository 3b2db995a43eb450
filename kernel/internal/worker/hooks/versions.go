package hooks

import (
	"errors"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// These keep track of the runtime types that one of the user's types has had.
var (
	// Type announces the newest runtime type with some spelling, by a nil pointer to it.
	Type func(spelling string, pointer any)
	// Reloaded announces the newest version of a package, by its path.
	Reloaded func(path string)
	// HasVersions says that some type has had several runtime types.
	HasVersions atomic.Bool
	// Version returns the nth of those that a type has, newest first, or nil past the last.
	Version func(t reflect.Type, n int) reflect.Type
	// Package is called as one of the user's packages is initialised, with a value of a
	// type that it declares and the addresses of its variables.
	Package func(marker any, addresses ...any)
	// Retype moves the values that variables hold to the runtime types that have been announced.
	// In the same moment, as other goroutines see it, it calls the function that fills slots, if there is one.
	Retype func(fill func())
)

// typeWord returns the first word of an interface, which says what type it holds.
func typeWord(v *any) *uintptr { return (*uintptr)(unsafe.Pointer(v)) }

// typeOnly returns an interface with the type of v and no value. Passing v itself
// to a function value would make every caller allocate what it puts in v.
func typeOnly(v any) (sample any) {
	*typeWord(&sample) = *typeWord(&v)
	return sample
}

// underVersion returns v under the nth version of its type, or nil past the last.
func underVersion(v any, n int) any {
	t := Version(reflect.TypeOf(v), n)
	if t == nil {
		return nil
	}
	*typeWord(&v) = reflect.ValueOf(t).Pointer()
	return v
}

// The quick test of each of these two is apart from the rest, so that it can be inlined.

// Retyped returns what an interface holds under its newest runtime type.
func Retyped[I any](v I) I {
	if HasVersions.Load() {
		return retyped(v)
	}
	return v
}

func retyped[I any](v I) I {
	if newest, ok := underVersion(v, 0).(I); ok {
		return newest
	}
	return v
}

// Asserted returns the operand of an assertion under the runtime type that the
// assertion expects, or else under the newest. The function may look only at a type.
func Asserted[I any](v I, expects func(any) bool) I {
	if HasVersions.Load() {
		return asserted(v, expects)
	}
	return v
}

func asserted[I any](v I, expects func(any) bool) I {
	if expects(typeOnly(v)) {
		return v
	}
	for n := 0; ; n++ {
		other := underVersion(v, n)
		if other == nil {
			return Retyped(v)
		}
		if retyped, ok := other.(I); ok && expects(typeOnly(other)) {
			return retyped
		}
	}
}

// Causes returns err for errors.Is and errors.As, joined with all versions of each error that it wraps.
func Causes(err error) error {
	if !HasVersions.Load() {
		return err
	}
	var retyped []error
	for todo := []error{err}; len(todo) > 0; todo = todo[1:] {
		for n := 0; ; n++ {
			version := underVersion(todo[0], n)
			if version == nil {
				break
			}
			if other, ok := version.(error); ok {
				retyped = append(retyped, other)
			}
		}
		switch wrapper := todo[0].(type) {
		case interface{ Unwrap() error }:
			todo = append(todo, wrapper.Unwrap())
		case interface{ Unwrap() []error }:
			todo = append(todo, wrapper.Unwrap()...)
		}
	}
	if retyped == nil {
		return err
	}
	return errors.Join(append([]error{err}, retyped...)...)
}
