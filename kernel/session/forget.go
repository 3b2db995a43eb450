package session

import (
	"errors"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// remove forgets variables, functions, methods, constants and types.
func (r *run) remove(names []string) error {
	if err := r.ready(); err != nil {
		return err
	}
	for _, name := range names {
		if !r.scope.Declares(name) && !r.scope.HasMethod(name) {
			return errors.New(name + " is not declared")
		}
	}
	next, removed := r.scope.Without(names)
	r.scope = next
	r.release(removed)
	r.worker.history.Review()
	return nil
}

// restore goes back to the functions, methods, constants and types of an earlier scope.
func (r *run) restore(earlier *scope.Scope) error {
	r.scope = r.scope.WithDeclarationsOf(earlier)
	if r.starting == nil && r.worker != nil {
		r.worker.history.Review()
	}
	return nil
}
