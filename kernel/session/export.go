package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
)

func (r *run) export(segment celltext.Segment) error {
	path, err := r.path(segment.Text)
	if err != nil {
		return err
	}
	target, err := export.NewTarget(path)
	if err != nil {
		return err
	}
	program, err := r.program()
	if err != nil {
		return err
	}
	wrote := "Wrote " + segment.Text
	var module map[string][]byte
	folders := r.builder.Folders()
	if slices.ContainsFunc(program.Imports, func(path string) bool { return moduleOf(path, folders) != "" }) {
		module, err = r.builder.StandaloneModule(r.ctx, program.Imports, r.progress)
		if err != nil {
			return err
		}
		wrote += fmt.Sprintf(", and %s with the versions of its modules", filepath.Base(target.ModuleFolder()))
	}
	if err := target.Write(program.Source, module); err != nil {
		return err
	}
	steps := "To run it:\n\n    " + strings.Join(target.Steps(module != nil, r.builder.Flags()), "\n    ")
	r.front.printf("%s\n", strings.Join(slices.Concat([]string{wrote}, program.Notes, []string{steps}), "\n"))
	return nil
}

// program returns the Go code that has run, as one program.
func (r *run) program() (*export.Program, error) {
	if len(r.ran) == 0 {
		return nil, errors.New("no Go code has run since the start or the last %reset")
	}
	if err := r.ready(); err != nil {
		return nil, err
	}
	cells := make([]export.Cell, len(r.ran))
	for i, earlier := range r.ran {
		cells[i] = earlier.Cell
	}
	program, err := export.Export(r.ctx, cells, r.builder.OnDisk(r.ctx, r.progress))
	if refusal, ok := errors.AsType[export.Refusal](err); ok {
		return nil, newError("cannot export", syntax.Unmark(refusal.Error()), "Nothing was written. "+
			"Put declarations above their first use, restart the kernel, run each cell once, and export again.")
	}
	return program, err
}
