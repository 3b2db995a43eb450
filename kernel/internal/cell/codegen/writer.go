package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A writer copies the user's text node by node, so that any node can be replaced.
type writer struct {
	out    *strings.Builder
	member *scope.Member
	// parents are the nodes around the one being written.
	parents []ast.Node
	// topLevel says that the code is a step's, outside any function literal.
	topLevel bool
	// outlivesCell says that it may run after its cell has ended.
	outlivesCell bool
	waiting
	// keptLiteral is the innermost function around it that is stored as a value, or nil.
	keptLiteral ast.Node
	// immovable says that it is in a body that cannot be lifted.
	immovable bool
	// neverRuns says that it only gives a variable its type.
	neverRuns bool
	// entry is the code that opens the function being written, and signature its type.
	entry     string
	signature *types.Signature
	// parameterNames holds the names of the member's type parameters, but for blank ones.
	parameterNames map[*types.TypeParam]string
	// writesLate says that it is in a loop that writes its variables through at its end.
	writesLate bool
	// untested is the loop, if any, that is being written without a stop test.
	untested ast.Node
}

func (g *generator) enter(m *scope.Member) {
	g.writer = writer{out: g.out, member: m, outlivesCell: g.lasting[m], parameterNames: map[*types.TypeParam]string{}}
	for _, p := range g.typeParameters(m) {
		if p.Obj().Name() != "_" {
			g.parameterNames[p] = parameterName(p)
		}
	}
}

func (w *writer) print(parts ...string) {
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// markedf formats code in which § stands for the mark.
func markedf(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "§", mark), args...)
}

// capture returns what write prints.
func (w *writer) capture(write func()) string {
	outer := w.out
	w.out = new(strings.Builder)
	defer func() { w.out = outer }()
	write()
	return w.out.String()
}

func (w *writer) parent(up int) ast.Node {
	if i := len(w.parents) - up; i >= 0 {
		return w.parents[i]
	}
	return nil
}

// place makes what follows appear at pos in errors and stack traces.
func (g *generator) place(pos token.Pos) { g.print(syntax.Directive(g.Fset.Position(pos))) }

func (g *generator) placed(n ast.Node) {
	g.place(n.Pos())
	g.node(n)
}

// text returns what node writes.
func (g *generator) text(n ast.Node) string { return g.capture(func() { g.node(n) }) }

// childText returns the code for one child of n, in its place. A missing child has none.
func (g *generator) childText(n, child ast.Node) string {
	if child == nil {
		return ""
	}
	return g.capture(func() { g.spliceRange(n, child.Pos(), child.End(), g.placed) })
}

// node writes n with all the changes that it needs.
func (g *generator) node(n ast.Node) {
	if e, ok := n.(ast.Expr); !ok {
		g.plainNode(n)
	} else if !g.converted(e) {
		g.unconverted(e)
	}
}

func (g *generator) unconverted(e ast.Expr) {
	if !g.lateBound(e) {
		g.plainNode(e)
	}
}

func (g *generator) plainNode(n ast.Node) {
	switch n := n.(type) {
	case *ast.Ident:
		g.ident(n)
	case *ast.SelectorExpr:
		g.selector(n)
	case *ast.FuncLit:
		g.function(n, function{"func", n.Type, n.Body, g.Info.TypeOf(n).(*types.Signature)}, g.isKept(n))
	case *ast.FuncDecl:
		f := g.Info.Defs[n.Name].(*types.Func)
		g.function(n, function{n.Name.Name, n.Type, n.Body, f.Signature()}, n.Recv == nil && g.escapes[f])
	case *ast.TypeSpec:
		g.typeSpec(n)
	case *ast.SwitchStmt:
		g.switchStmt(n)
	case *ast.BinaryExpr:
		g.binary(n)
	case *ast.CallExpr:
		g.call(n)
	case *ast.UnaryExpr:
		g.unary(n)
	case *ast.TypeAssertExpr:
		g.assertion(n)
	case *ast.GoStmt:
		g.goStmt(n)
	case *ast.ExprStmt:
		g.simpleStatement(n, func() { g.splice(n, g.node) })
	case *ast.SendStmt:
		g.simpleStatement(n, func() { g.send(n) })
	case *ast.RangeStmt:
		g.rangeStmt(n)
	case *ast.BlockStmt:
		g.block(n, n.Lbrace+1)
	case *ast.CaseClause:
		g.block(n, n.Colon+1)
	case *ast.CommClause:
		g.block(n, n.Colon+1)
	default:
		g.splice(n, g.node)
	}
}

// splice copies n's own text, and has write write each child.
func (g *generator) splice(n ast.Node, write func(child ast.Node)) {
	g.spliceRange(n, n.Pos(), n.End(), write)
}

// spliceRange is splice for the part of n between two positions.
func (g *generator) spliceRange(n ast.Node, from, to token.Pos, write func(child ast.Node)) {
	g.parents = append(g.parents, n)
	for _, child := range children(n) {
		if child.Pos() >= from && child.End() <= to && child.Pos() < child.End() {
			g.print(g.member.Item.Slice(from, child.Pos()))
			write(child)
			from = child.End()
		}
	}
	g.print(g.member.Item.Slice(from, to))
	g.parents = g.parents[:len(g.parents)-1]
}

// typeSpec blanks the name of a local type that typeName declares at package level.
func (g *generator) typeSpec(spec *ast.TypeSpec) {
	t := g.Info.Defs[spec.Name].(*types.TypeName)
	if t.IsAlias() || !g.HasTwin(t) {
		g.splice(spec, g.node)
		return
	}
	g.print("_") // what the declaration mentions stays in use
	g.spliceRange(spec, spec.Name.End(), spec.End(), g.node)
}

func (g *generator) ident(id *ast.Ident) {
	obj := g.Info.Uses[id]
	if obj == nil {
		obj = g.Info.Defs[id]
	}
	sel, _ := g.parent(1).(*ast.SelectorExpr)
	imported, _ := obj.(*types.PkgName)
	switch v := g.VariableOf(obj); {
	case obj == nil: // the variable of a type switch
		g.print(localName(id.Name))
	case obj.Pkg() == nil:
		g.print(id.Name)
	case imported != nil:
		g.print(g.packageName(imported.Imported()))
	case v != nil && v.IsContext():
		g.print(hook, "Context()")
	case v != nil && g.topLevel && obj == g.EarlierContext(g.member):
		g.print(hook, "Renewed(", variableName(v), ")")
	case v != nil && g.topLevel && g.cached[v]:
		g.print(cacheName(v))
	case v != nil:
		g.variableUse(v)
	case obj.Pkg() != g.Package && obj.Parent() == obj.Pkg().Scope() && (sel == nil || sel.Sel != id):
		g.print(g.packageName(obj.Pkg()), ".", id.Name) // from a dot import
	case g.readsCapturedInterface(id):
		g.print(hook, "Retyped(", g.objectName(obj), ")")
	case g.hasStub(g.Owner(obj)) && (sel == nil || g.callsBody(sel)):
		g.print(bodyName(id.Name))
	default:
		g.print(g.objectName(obj))
	}
}

func temporary(i int) string { return mark + "t" + strconv.Itoa(i) }

func commas(list []string) string { return strings.Join(list, ", ") }

// inFunction returns the parents that are part of the innermost function.
func (g *generator) inFunction() []ast.Node {
	for i, n := range slices.Backward(g.parents) {
		if functionBody(n) != nil {
			return g.parents[i:]
		}
	}
	return g.parents
}
