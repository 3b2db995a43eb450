package hooks

import "context"

// Renewed stands for the ctx of an earlier cell where a cell derives its own from that.
// It is the cell's context if the earlier one is done, so that such a cell can run again.
func Renewed(earlier context.Context) context.Context {
	if earlier == nil || earlier.Err() != nil {
		return Context()
	}
	return earlier
}
