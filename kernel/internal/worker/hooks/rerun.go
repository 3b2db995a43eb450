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

// IfDeclared returns a variable that replaces another, and fails if its declaration has yet to run.
func IfDeclared[T any](variable *T, hasRun bool, name, declaration string) *T {
	if !hasRun {
		panic(tooEarly(name, declaration))
	}
	return variable
}

func tooEarly(name, declaration string) string {
	const advice = "Give the new variable another name, or declare it in a later cell."
	return fmt.Sprintf("%s is used before %s has declared it again. %s", name, declaration, advice)
}
