package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// A counter describes a loop that counts between bounds that it does not change.
type counter struct {
	// variable may be nil, from is nil for zero, and step is nil for one.
	variable       *ast.Ident
	from, to, step ast.Expr
	typ            *types.Basic
	down, closed   bool
	// overData says that to is a slice, array or string, whose length is the bound.
	overData bool
}

// counter returns nil for any other loop. The body must have a bounded cost,
// so that only its own assignments can move the bounds.
func (g *generator) counter(loop ast.Node) *counter {
	c := &counter{}
	switch s := loop.(type) {
	case *ast.RangeStmt:
		c.variable, _ = s.Key.(*ast.Ident)
		c.to = s.X
		if s.Tok == token.ASSIGN || g.cost(s.X, true) >= appendCost || find(s.X, g.isCall) { // it is evaluated twice
			return nil
		}
		if isSequence(g.Info.TypeOf(s.X)) || g.hasKind(s.X, types.IsString) {
			return &counter{to: s.X, typ: types.Typ[types.Int], overData: true}
		}
	case *ast.ForStmt:
		if !g.readCounter(s, c) {
			return nil
		}
	}
	typed := c.to
	if c.variable != nil && c.variable.Name != "_" {
		typed = c.variable
	}
	c.typ, _ = types.Default(g.Info.TypeOf(typed)).(*types.Basic)
	wide := []types.BasicKind{types.Int, types.Int64, types.Uint, types.Uint64}
	if c.typ == nil || !slices.Contains(wide, c.typ.Kind()) || !g.hasKind(c.to, types.IsInteger) {
		return nil
	}
	if c.down && c.typ.Info()&types.IsUnsigned != 0 || !g.hasFixedBounds(c, bodyOf(loop)) {
		return nil
	}
	return c
}

func (g *generator) hasFixedBounds(c *counter, body *ast.BlockStmt) bool {
	fixed := map[types.Object]bool{g.Info.Defs[c.variable]: true}
	for _, e := range []ast.Expr{c.from, c.to, c.step} {
		if e != nil && !g.isPlain(e, fixed, g.Info.Defs[c.variable]) {
			return false
		}
	}
	delete(fixed, nil)
	return !find(body, func(n ast.Node) bool {
		return slices.ContainsFunc(scope.Changed(n), func(target ast.Expr) bool { return fixed[g.Holder(target)] })
	})
}

// readCounter matches for i := a; i < b; i++ and its likes.
func (g *generator) readCounter(s *ast.ForStmt, c *counter) bool {
	start, _ := s.Init.(*ast.AssignStmt)
	test, _ := s.Cond.(*ast.BinaryExpr)
	targets := scope.Assigned(s.Post)
	if start == nil || start.Tok != token.DEFINE || len(start.Lhs) != 1 || test == nil || len(targets) != 1 {
		return false
	}
	c.variable, c.from, c.to = start.Lhs[0].(*ast.Ident), start.Rhs[0], test.Y
	for _, e := range []ast.Expr{test.X, targets[0]} {
		if id, _ := e.(*ast.Ident); g.Info.Uses[id] != g.Info.Defs[c.variable] {
			return false
		}
	}
	c.down, c.closed = test.Op == token.GTR || test.Op == token.GEQ, test.Op == token.LEQ || test.Op == token.GEQ
	if !c.down && !c.closed && test.Op != token.LSS {
		return false
	}
	if post, ok := s.Post.(*ast.AssignStmt); ok {
		c.step = post.Rhs[0]
		return post.Tok == token.ADD_ASSIGN && !c.down || post.Tok == token.SUB_ASSIGN && c.down
	}
	return (s.Post.(*ast.IncDecStmt).Tok == token.DEC) == c.down
}

// isPlain reports whether e can be evaluated again without any effect, and does
// not use the counter. It adds the variables of e to fixed.
func (g *generator) isPlain(e ast.Expr, fixed map[types.Object]bool, counter types.Object) bool {
	if g.Info.Types[e].Value != nil {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		obj := g.Info.Uses[e]
		fixed[obj] = true
		return obj != counter
	case *ast.BinaryExpr:
		arithmetic := e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL
		return arithmetic && g.isPlain(e.X, fixed, counter) && g.isPlain(e.Y, fixed, counter)
	case *ast.CallExpr:
		name, _ := e.Fun.(*ast.Ident)
		return name != nil && name.Name == "len" && g.Info.Types[name].IsBuiltin() && g.isPlain(e.Args[0], fixed, counter)
	}
	return false
}
