package export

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

// A cell is the part of main that one Cell gives.
type cell struct {
	name             string
	opening, closing string
	steps            []*step
	// enclosed says that it needs a function of its own, to defer, return or jump in.
	enclosed bool
}

// A step is a statement, or a declaration of variables.
type step struct {
	comments
	// text is the whole step, and values the right side of a declaration.
	text, values string
	kind         syntax.Kind
	// targets are the variables that it declares; nil stands for a blank.
	targets []*entity
	// constant says that the values can be had before main starts.
	constant bool
	// calls is the init or main function that the step calls.
	calls *declaration
}

func (v *view) addCell(c Cell) {
	out := &cell{name: c.Start.Filename}
	out.opening, out.closing = v.readComments(c, v.Code.Items)
	for _, m := range c.Magics {
		if m.Text != "" || m.Call != nil {
			out.steps = append(out.steps, &step{kind: syntax.Statement, text: v.magic(m)})
		}
	}
	v.noteMethods()
	for _, variable := range v.Stranded {
		v.stranded[variable] = out.name
	}
	for _, m := range v.Members {
		if m.Fresh && m.Item.Kind < syntax.Var {
			v.declaration(m)
		}
	}
	runs := slices.Concat(v.Steps, v.Calls)
	kept := len(runs)
	if c.Failed {
		kept = 0
		for _, number := range c.Declared {
			kept = max(kept, slices.Index(runs, v.Bindings[number].Step)+1)
		}
	}
	for _, m := range runs[:kept] {
		v.watch(m)
		if earlier := v.EarlierContext(m); earlier != nil {
			out.steps = append(out.steps, v.renewal(earlier))
		}
		out.steps = append(out.steps, v.step(m))
		out.enclosed = out.enclosed || m.Item.Kind == syntax.Statement && v.leaves(m.Item.Node)
	}
	if kept < len(runs) {
		v.watchFailure(runs[kept:])
		note := "from line " + strconv.Itoa(runs[kept].Item.Start.Line) + " on are left out."
		v.notes = append(v.notes, out.name+" failed, so its statements "+note)
		out.closing = "// The cell failed, so its statements " + note
	}
	v.cells = append(v.cells, out)
}

// renewal returns the step that replaces a cancelled context, as the notebook does.
func (v *view) renewal(ctx types.Object) *step {
	const format = "if %[1]s.Err() != %[2]s {\n%[1]s = %[3]s.Background()\n}"
	text := fmt.Sprintf(format, v.variable(ctx).placeholder, v.predeclared("nil"), v.std("context"))
	return &step{kind: syntax.Statement, text: text}
}

// magic returns the Go for a magic, or a comment in its place.
func (v *view) magic(m Magic) string {
	if m.Call == nil {
		const note = "Shell commands and some magics are left out; comments mark their places."
		if !slices.Contains(v.notes, note) {
			v.notes = append(v.notes, note)
		}
		return "// Not exported: " + strings.Join(strings.Fields(m.Text), " ")
	}
	call := v.std("os") + "." + m.Call[0] + "("
	for _, argument := range m.Call[1:] {
		call += strconv.Quote(argument) + ","
	}
	return v.checked(call+")", nil)
}

// leaves reports whether a statement depends on the function around it.
func (v *view) leaves(stmt ast.Node) (found bool) {
	ast.Inspect(stmt, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.DeferStmt, *ast.ReturnStmt:
			found = true
		case *ast.BranchStmt:
			found = found || node.Tok == token.GOTO
		case *ast.LabeledStmt:
			found = found || v.labels[node.Label.Name]
			v.labels[node.Label.Name] = true
		}
		return true
	})
	return found
}

func (v *view) step(m *scope.Member) *step {
	it := m.Item
	if it.Kind == syntax.Func {
		d := v.declaration(m)
		return &step{kind: syntax.Statement, text: d.names[0].placeholder + "()", calls: d}
	}
	s := &step{comments: v.comments[it.Start], kind: it.Kind, text: v.text(it, it.Node.Pos(), it.Node.End())}
	v.noteReads(it)
	switch {
	case it == v.Code.Last:
		s.text = v.result(it.Node.(*ast.ExprStmt).X, s.text)
	case it.Kind != syntax.Statement:
		s.targets = make([]*entity, len(it.Names))
		for _, b := range m.Bindings {
			s.targets[b.Index] = v.variable(v.Info.Defs[it.Names[b.Index]])
		}
		values := it.Values()
		if len(values) > 0 {
			s.values = v.text(it, values[0].Pos(), it.Node.End())
		}
		s.constant = !slices.ContainsFunc(values, func(e ast.Expr) bool { return v.Info.Types[e].Value == nil })
	}
	return s
}

// noteReads marks the variables that Go takes an item to use.
func (v *view) noteReads(it *syntax.Item) {
	assigned := map[ast.Expr]bool{}
	for node := range ast.Preorder(it.Node) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for _, left := range node.Lhs {
				assigned[ast.Unparen(left)] = node.Tok == token.ASSIGN
			}
		case *ast.RangeStmt:
			assigned[node.Key], assigned[node.Value] = true, true
		case *ast.Ident:
			if obj := v.Info.Uses[node]; v.VariableOf(obj) != nil && !assigned[node] {
				v.variable(obj).variable.read = true
			}
		}
	}
}
