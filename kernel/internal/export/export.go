// Package export turns the cells that a notebook has run into one Go program.
//
// The cells are checked again, in order, which tells what each name meant when
// it ran. Every variable, package and version of a declaration is an entity, and
// the user's text is copied with placeholders for them. Only at the end, when it
// is known which entities the program needs, do they get names: the newest keeps
// the user's, and one that was redefined after use gets a number.
//
// Statements go to main. A variable is local to it unless a declaration uses it.
// Where one program cannot do what the notebook did, the result is a Refusal.
package export

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Cell is Go code that has run.
type Cell struct {
	Text  string
	Start token.Position
	// Declared holds the numbers of the bindings that ran.
	Declared []int
	Failed   bool
	// Abandoned says that it left goroutines behind when it failed.
	Abandoned bool
	// Magics ran just before the cell, and may have changed what it did.
	Magics []Magic
}

// A Magic is the effect of a line that is not Go. It has at most one field set.
type Magic struct {
	// Text is for a comment that marks the place of what the program leaves out.
	Text string
	// Call is the function of package os that does the same, and its arguments.
	Call []string
	// Removes lists the names that the notebook forgot.
	Removes []string
}

// A Program is a formatted file of package main that passes the type check.
type Program struct {
	Source []byte
	// Imports are the paths that it imports, and Notes tell of what it lacks.
	Imports, Notes []string
}

// A Refusal says why no program behaves like the notebook.
type Refusal string

func (r Refusal) Error() string { return string(r) }

type exporter struct {
	importer scope.Importer
	entities
	hazards
	cells []*cell
	// comments holds what was typed around each item.
	comments map[token.Position]comments
	notes    []string
	// imported holds the paths of the import declarations.
	imported []string
	refusal  error
}

// refuse keeps the first reason to give up.
func (e *exporter) refuse(format string, args ...any) {
	if e.refusal == nil {
		e.refusal = Refusal(fmt.Sprintf(format, args...))
	}
}

// Export returns the program for cells.
func Export(ctx context.Context, cells []Cell, importer scope.Importer) (*Program, error) {
	e := &exporter{
		importer: importer, entities: newEntities(), hazards: newHazards(), comments: map[token.Position]comments{},
	}
	notebook := scope.New(token.NewFileSet())
	for _, c := range cells {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, m := range c.Magics {
			if m.Removes != nil {
				notebook, _ = notebook.Without(m.Removes)
			}
		}
		code, err := syntax.Parse(notebook.Fset(), c.Text, c.Start)
		if err != nil {
			return nil, err
		}
		unit, err := notebook.Check(code, importer, scope.Options{OneProgram: true})
		if problems, ok := errors.AsType[syntax.Problems](err); ok {
			return nil, Refusal(c.Start.Filename + " no longer compiles: " + problems.Error())
		} else if err != nil {
			return nil, err
		}
		e.view(unit).addCell(c)
		if e.refusal != nil {
			return nil, e.refusal
		}
		if c.Abandoned {
			unit.Abandon()
		}
		notebook, _ = unit.Commit(c.Declared)
	}
	last, err := notebook.Check(&syntax.Code{}, importer, scope.Options{Everything: true})
	if err != nil {
		return nil, err
	}
	e.imported = notebook.Imported()
	e.view(last).addLive(notebook)
	e.checkMethods()
	program, err := e.assemble()
	if e.refusal != nil {
		return nil, e.refusal
	}
	return program, err
}

// addLive makes the declarations that hold at the end part of the program.
func (v *view) addLive(notebook *scope.Scope) {
	var broken []string
	for _, d := range notebook.Declarations() {
		i := slices.IndexFunc(v.Extras, func(m *scope.Member) bool { return m.Item == d.Item })
		if i < 0 {
			broken = append(broken, d.Name)
			continue
		}
		live := v.declaration(v.Extras[i])
		live.live = true
		v.roots = append(v.roots, live)
	}
	for _, m := range v.Dropped {
		broken = append(broken, m.Receiver+"."+m.Name)
	}
	v.noteMethods()
	if broken != nil {
		v.notes = append(v.notes, "Left out, since a redefinition broke them: "+strings.Join(broken, ", ")+".")
	}
}
