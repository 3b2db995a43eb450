package session

import (
	"errors"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// adoptVersions makes the notebook use new versions of packages, given by plain path.
// It returns the variables that may still hold something made by the old ones.
func (r *run) adoptVersions(versions map[string]string) (stale []*scope.Variable, err error) {
	return nil, r.initialise(slices.Collect(maps.Values(versions)))
}

// remove forgets variables, functions, constants and types.
func (r *run) remove(names []string) error {
	if err := r.ready(); err != nil {
		return err
	}
	for _, name := range names {
		if !r.scope.Declares(name) {
			return errors.New(name + " is not declared")
		}
	}
	next, removed := r.scope.Without(names)
	r.scope = next
	r.release(removed)
	return nil
}

// restore goes back to the functions, methods, constants and types of an earlier scope.
func (r *run) restore(earlier *scope.Scope) error {
	r.scope = r.scope.WithDeclarationsOf(earlier)
	return nil
}
