package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/publish/internal/literal"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// These tags are papermill's.
const (
	parametersTag = "parameters"
	injectedTag   = "injected-parameters"
)

// prepareParameters removes those of an earlier run, and returns the cell that
// the new ones follow. Without parameters it does nothing.
func (e *execution) prepareParameters() (*notebook.Cell, error) {
	if len(e.Parameters) == 0 {
		return nil, nil
	}
	e.nb.Cells = slices.DeleteFunc(e.nb.Cells, func(cell *notebook.Cell) bool { return cell.HasTag(injectedTag) })
	i := slices.IndexFunc(e.nb.Cells, func(cell *notebook.Cell) bool { return runs(cell) && cell.HasTag(parametersTag) })
	if i < 0 {
		return nil, fmt.Errorf("no code cell that runs is tagged %q, so there is nothing to set", parametersTag)
	}
	return e.nb.Cells[i], nil
}

// injectParameters adds a cell that assigns them, after the cell at index has
// run and so given the variables their types.
func (e *execution) injectParameters(ctx context.Context, index int) error {
	variables, failure := e.kernel.VariableTypes(ctx, e.nb.Cells[index].Source)
	if failure != nil {
		return errors.New(account(failure))
	}
	lines := []string{"// Parameters"}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(e.Parameters)) {
		if variables[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(variables)), ", ")
			const format = "cell %d, tagged %s, declares no variable %q (it has: %s)"
			problems = append(problems, fmt.Errorf(format, index+1, parametersTag, name, cmp.Or(known, "none")))
			continue
		}
		assignment, err := literal.Assign(name, variables[name], e.Parameters[name])
		if err != nil {
			problems = append(problems, fmt.Errorf("parameter %s: %w", name, err))
		}
		lines = append(lines, assignment)
	}
	e.nb.InsertCode(index+1, strings.Join(lines, "\n"), injectedTag)
	return errors.Join(problems...)
}
