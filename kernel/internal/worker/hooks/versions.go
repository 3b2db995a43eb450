package hooks

import "errors"

// The quick test of each of these two is apart from the rest, so that it can be inlined.

// Retyped returns what an interface holds under its newest runtime type.
func Retyped[I any](v I) I {
	if HasVersions.Load() {
		return retyped(v)
	}
	return v
}

func retyped[I any](v I) I {
	if newest, ok := Version(v, 0).(I); ok {
		return newest
	}
	return v
}

// Asserted returns the operand of an assertion under the runtime type that the
// assertion expects, or else under the newest.
func Asserted[I any](v I, expects func(any) bool) I {
	if HasVersions.Load() {
		return asserted(v, expects)
	}
	return v
}

func asserted[I any](v I, expects func(any) bool) I {
	if expects(v) {
		return v
	}
	for n := 0; ; n++ {
		other := Version(v, n)
		if other == nil {
			return Retyped(v)
		}
		if retyped, ok := other.(I); ok && expects(other) {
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
		for n := 0; Version(todo[0], n) != nil; n++ {
			if other, ok := Version(todo[0], n).(error); ok {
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
