package hooks

import (
	"context"
	"fmt"
)

// Renewed stands for the ctx of an earlier cell where a cell derives its own from that.
// It is the cell's context if the earlier one is done, so that such a cell can run again.
func Renewed(earlier context.Context) context.Context {
	if earlier == nil || earlier.Err() != nil {
		return Context()
	}
	return earlier
}

// TooEarly fails code that uses a variable before the declaration that replaces it has run.
func TooEarly(name, declaration string) {
	const advice = "Give the new variable another name, or declare it in a later cell."
	panic(fmt.Sprintf("%s is used before %s has declared it again. %s", name, declaration, advice))
}
