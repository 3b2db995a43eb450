package hooks

import "errors"

// Retyped returns what an interface holds under its newest runtime type.
func Retyped[I any](v I) I {
	if !HasVersions.Load() {
		return v
	}
	if retyped, ok := Version(v, 0).(I); ok {
		return retyped
	}
	return v
}

// Asserted returns the operand of an assertion under the runtime type that the
// assertion expects, or else under the newest.
func Asserted[I any](v I, expects func(any) bool) I {
	if !HasVersions.Load() || expects(v) {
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
