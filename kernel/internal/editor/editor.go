// Package editor answers an editor's questions about half-typed Go: what may
// stand at the cursor, and what the name there means.
//
// The cell is mended until it parses, and checked against a draft of the
// notebook's scope, so the answers follow the rules by which the cell would run
// and leave no trace. Nothing is fetched or compiled: a package that has no
// compiled form yet is read from its source.
package editor

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Notebook is what a cell is typed into.
type Notebook struct {
	Scope   *scope.Scope
	Library *Library
}

// A site is a place in a checked cell.
type site struct {
	Notebook
	// unit is nil if nothing could be made of the cell.
	unit *scope.Unit
	item *syntax.Item
	pos  token.Pos
	// path holds the nodes around the place, the outermost first.
	path []ast.Node
}

// maxRejected bounds the items that are left out for spoiling a whole check.
const maxRejected = 5

// visit checks code, and calls use with the place that ends at cursor.
func (n Notebook) visit(code string, cursor int, use func(*site)) {
	draft, discard := n.Scope.Draft()
	defer discard()
	s := &site{Notebook: n}
	start := token.Position{Filename: thisCell, Line: 1, Column: 1}
	parsed, err := syntax.Parse(draft.Fset(), syntax.Mend(code, cursor), start)
	if err != nil {
		parsed = &syntax.Code{}
	}
	parsed.Program = false // or its variables would be split into items of their own
	for _, it := range parsed.Items {
		if offset := cursor - it.Start.Offset; offset > 0 && offset <= len(it.Text) {
			s.item, s.pos = it, it.Pos(offset)
		}
	}
	for range maxRejected {
		s.unit, err = draft.Check(parsed, n.Library, scope.Options{})
		problems, ok := errors.AsType[syntax.Problems](err)
		if s.unit != nil || !ok {
			break
		}
		parsed.Items = s.without(parsed.Items, problems[0].Position.Line)
	}
	if s.unit != nil && s.item != nil {
		ast.PreorderStack(s.item.Node, nil, func(node ast.Node, stack []ast.Node) bool {
			if node.Pos() < s.pos && s.pos <= node.End() && len(stack) >= len(s.path) {
				s.path = append(slices.Clone(stack), node)
			}
			return true
		})
	}
	use(s)
}

// thisCell names the cell in positions.
const thisCell = "this cell"

// without leaves out the item that is blamed for a fault at line or, if that is
// the item at the cursor, those that declare the same names.
func (s *site) without(items []*syntax.Item, line int) []*syntax.Item {
	var blamed *syntax.Item
	for _, it := range items {
		if it.Start.Line <= line {
			blamed = it
		}
	}
	return slices.DeleteFunc(items, func(it *syntax.Item) bool {
		if blamed == nil || blamed != s.item {
			return it == blamed
		}
		return it != blamed && slices.ContainsFunc(it.Names, func(a *ast.Ident) bool {
			return slices.ContainsFunc(blamed.Names, func(b *ast.Ident) bool { return a.Name == b.Name })
		})
	})
}

// node returns the node that is up levels above the innermost, or nil.
func (s *site) node(up int) ast.Node {
	if up >= len(s.path) {
		return nil
	}
	return s.path[len(s.path)-1-up]
}

// selected returns x if the place is the name in x.name.
func (s *site) selected() ast.Expr {
	if selector, ok := s.node(1).(*ast.SelectorExpr); ok && selector.Sel == s.node(0) {
		return selector.X
	}
	return nil
}

// packageOf returns the package that x names, imported or not, or nil.
func (s *site) packageOf(x ast.Expr) *types.Package {
	id, ok := x.(*ast.Ident)
	if !ok {
		return nil
	}
	switch obj := s.unit.Info.ObjectOf(id).(type) {
	case *types.PkgName:
		return obj.Imported()
	case nil:
		return s.Library.named(id.Name)
	}
	return nil
}

// qualifier names packages as cells do.
func qualifier(p *types.Package) string {
	if p.Path() == "main" {
		return ""
	}
	return p.Name()
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAround returns the bounds of the letters and digits that touch cursor.
func wordAround(code string, cursor int) (start, end int) {
	before, after := strings.TrimRightFunc(code[:cursor], isNamePart), strings.TrimLeftFunc(code[cursor:], isNamePart)
	return len(before), len(code) - len(after)
}
