package session

import (
	"errors"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// remove forgets variables, functions, methods, constants and types.
func (r *run) remove(names []string) error {
	if err := r.ready(); err != nil {
		return err
	}
	for _, name := range names {
		if !r.scope.Declares(name) && !r.scope.HasMethod(name) && !slices.Contains(r.scope.Lost(), name) {
			return errors.New(name + " is not declared")
		}
	}
	next, removed := r.scope.Without(names)
	r.scope = next
	r.release(removed)
	r.worker.history.Review()
	return nil
}

// restore has names mean what they did in an earlier scope. Variables keep their
// values, and those in spare stand in for any that are missing.
func (r *run) restore(earlier *scope.Scope, spare []*scope.Variable) {
	left := slices.Concat(r.scope.Variables(), spare)
	r.scope = r.scope.WithNamesOf(earlier, spare)
	if r.starting == nil && r.worker != nil {
		live := r.scope.Variables()
		r.release(slices.DeleteFunc(left, func(v *scope.Variable) bool { return slices.Contains(live, v) }))
		r.worker.history.Review()
	}
}
