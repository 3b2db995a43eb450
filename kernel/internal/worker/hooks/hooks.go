// Package hooks is all that generated code knows of the worker. The worker sets
// the variables. They are variables so that a cell is compiled and linked
// against this small package, and not against the worker and its imports.
package hooks

import "context"

// Path is the import path of this package.
const Path = "github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"

var (
	// Begin starts a cell. The worker sets *flag while the cell's stop tests have work to do.
	Begin func(flag *uint32)
	// Declared records that a binding has run, and where its variable is.
	Declared func(binding, variable int, pointer any)
	// Result returns the function that takes the values of the last expression.
	Result func(show, endsInError bool) func(values ...any)
	// Unread points out an error that nothing reads.
	Unread func(place, name string, err error)
	// Context returns the context of the cell that the goroutine belongs to.
	Context func() context.Context
	// Warn prints a line on standard error.
	Warn func(string)
	// Flush returns once the kernel has read all that was printed, which keeps
	// standard output and standard error in order.
	Flush func()
)
