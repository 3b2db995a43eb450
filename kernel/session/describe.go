package session

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// LanguageInfo returns what Jupyter calls language_info: part of a kernel's
// description of itself, and of a notebook's metadata.
func LanguageInfo() map[string]string {
	version, _, _ := strings.Cut(strings.TrimPrefix(runtime.Version(), "go"), " ")
	return map[string]string{
		"name":            "go",
		"version":         version,
		"mimetype":        "text/x-go",
		"file_extension":  ".go",
		"pygments_lexer":  "go",
		"codemirror_mode": "go",
	}
}

// VariableTypes returns, by name, the types of the variables that a cell which
// has run declares at its top level.
func (s *Session) VariableTypes(ctx context.Context, cell string) (map[string]types.Type, *Error) {
	found := map[string]types.Type{}
	failure := s.serve(ctx, Request{}, func(r *run) error {
		if err := r.ready(); err != nil {
			return err
		}
		draft, discard := s.scope.Draft()
		defer discard()
		start := token.Position{Filename: "variables", Line: 1, Column: 1}
		for _, name := range declaredVariables(syntax.Clean(cell), draft, start) {
			code, err := syntax.Parse(draft.Fset(), name, start)
			if err != nil {
				return err
			}
			unit, err := draft.Check(code, r, scope.Options{})
			if err != nil {
				return err
			}
			found[name] = unit.Info.TypeOf(code.Last.Node.(*ast.ExprStmt).X)
		}
		return nil
	})
	return found, failure
}

func declaredVariables(cell string, in *scope.Scope, start token.Position) (names []string) {
	for _, segment := range celltext.Segments(cell, in.Declares) {
		code, err := syntax.Parse(in.Fset(), segment.Text, start)
		if segment.Magic != "" || err != nil {
			continue
		}
		for _, item := range code.Items {
			for _, name := range item.Names {
				if (item.Kind == syntax.Var || item.Kind == syntax.Define) && in.Declares(name.Name) {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}
