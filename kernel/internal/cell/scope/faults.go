package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// maxProblems is as many errors as the compiler prints.
const maxProblems = 10

// memberAt returns the member that holds pos, or nil.
func (c *checker) memberAt(pos token.Pos) *Member {
	file := c.fset.File(pos)
	for _, m := range c.unit.Members {
		if file != nil && file.Base() <= int(m.Item.Node.Pos()) && int(m.Item.Node.Pos()) <= file.Base()+file.Size() {
			return m
		}
	}
	return nil
}

// relevant removes the errors that a notebook forgives, and adds its own.
func (c *checker) relevant(faults []types.Error) (kept []types.Error) {
	u := c.unit
	untyped := slices.ContainsFunc(u.Bindings, func(b *Binding) bool {
		obj := u.Info.Defs[b.ident()]
		return obj == nil || obj.Type() == types.Typ[types.Invalid]
	})
	for _, f := range faults {
		switch {
		case strings.HasPrefix(f.Msg, "\t"): // the rest of the error before
			continue
		case kept != nil && strings.Contains(f.Msg, "unknown type"): // it follows from an earlier one
			continue
		case c.code.Last != nil && strings.HasSuffix(f.Msg, " is not used") && f.Pos == c.code.Last.Node.Pos():
			continue
		case strings.HasPrefix(f.Msg, "initialization cycle") && !untyped && !c.code.Program:
			// Steps run as written, so a function may use the variable that it initialises.
			if m := c.memberAt(f.Pos); m != nil && m.Item.Kind != syntax.Const {
				continue
			}
		}
		kept = append(kept, f)
	}
	for _, m := range u.Members {
		if v := m.Variable; v != nil && v.Unspellable {
			if key, _ := u.Permanent(u.Package.Scope().Lookup(v.checkName()).Type()); key != v.key {
				kept = append(kept, types.Error{Pos: m.Item.Node.Pos(), Msg: "its type has changed"})
			}
		}
		if f, ok := m.Item.Node.(*ast.FuncDecl); ok && f.Body == nil { // go/types leaves this to the compiler
			kept = append(kept, types.Error{Pos: f.Name.Pos(), Msg: "missing function body"})
		}
		if m.Fresh {
			kept = append(kept, c.contextWrites(m)...)
		}
	}
	return kept
}

// contextWrites finds attempts to change the predeclared ctx.
func (c *checker) contextWrites(m *Member) (faults []types.Error) {
	if !slices.Contains(m.refs, contextName) {
		return nil
	}
	for n := range ast.Preorder(m.Item.Node) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				targets = []ast.Expr{n.X}
			}
		}
		for _, target := range targets {
			if id, ok := ast.Unparen(target).(*ast.Ident); ok && c.unit.Info.Uses[id] != nil && c.unit.Info.Uses[id].Name() == contextName {
				faults = append(faults, types.Error{Pos: id.Pos(), Msg: "ctx is the running cell's context and cannot change; declare your own with :="})
			}
		}
	}
	return faults
}

// blame returns the errors in the cell and in the declarations that it uses.
func (c *checker) blame(faults []types.Error) (problems syntax.Problems) {
	if len(faults) == 0 {
		return nil
	}
	used := Reach(slices.DeleteFunc(slices.Clone(c.unit.Members), func(m *Member) bool { return !m.Fresh }), false)
	var earlier syntax.Problems
	for _, f := range faults {
		m := c.memberAt(f.Pos)
		switch p := c.problem(f); {
		case m == nil || m.Fresh:
			problems = append(problems, p)
		case !slices.Contains(used, m):
		case m.Variable != nil:
			earlier = append(earlier, syntax.Problem{Message: "the variable " + m.Variable.Name + " must be declared again: " + p.Message})
		default:
			p.Message += "\n(in an earlier declaration that this cell uses and that no longer compiles)"
			earlier = append(earlier, p)
		}
		if len(problems)+len(earlier) == maxProblems {
			break
		}
	}
	slices.SortStableFunc(problems, func(a, b syntax.Problem) int { return a.Position.Line - b.Position.Line })
	for _, dropped := range c.unit.Dropped {
		if slices.ContainsFunc(problems, func(p syntax.Problem) bool { return strings.Contains(p.Message, "method "+dropped.Name) }) {
			cause := dropped.Cause
			cause.Message += "\n(so the method " + dropped.Name + " of " + dropped.Receiver + " no longer compiles)"
			earlier = append(earlier, cause)
		}
	}
	return append(problems, earlier...)
}

// dropBroken leaves out the members with errors, which the cell does not use,
// and those that use them. It reports whether there were any.
func (c *checker) dropBroken(faults []types.Error) bool {
	causes := map[*Member]syntax.Problem{}
	for _, f := range slices.Backward(faults) {
		causes[c.memberAt(f.Pos)] = c.problem(f)
	}
	if len(causes) == 0 {
		return false
	}
	for _, m := range c.unit.Members {
		for _, used := range Reach([]*Member{m}, false) {
			cause, broken := causes[used]
			if !broken {
				continue
			}
			c.broken[m.decl] = true
			if m.Item.Kind == syntax.Method {
				c.unit.Dropped = append(c.unit.Dropped, DroppedMethod{m.Item.Receiver(), m.names[0], cause})
			}
			break
		}
	}
	return true
}

var numberedWord = regexp.MustCompile(`[\pL\pN_]+` + syntax.Mark + `\d+`)

// problem words an error for the user.
func (c *checker) problem(f types.Error) syntax.Problem {
	message := syntax.Unmark(numberedWord.ReplaceAllStringFunc(f.Msg, func(name string) string {
		if d := c.next.frozen[name]; d != nil && d.Kind == syntax.Type {
			return name + " (as defined in " + d.Start.Filename + ")"
		}
		return name
	}))
	if name, ok := strings.CutPrefix(message, "undefined: "); ok {
		switch {
		case c.next.lost[name]:
			message += " (lost when the worker died: run its cell again, or %replay)"
		case AutoImports[name] != "":
			message += " (to use the package " + AutoImports[name] + ", select one of its names, which start with a capital)"
		case strings.HasPrefix(name, "rand.") && c.next.imports["rand"] == "":
			message += ` (rand is math/rand/v2 unless a cell imports another, such as "math/rand")`
		}
	}
	return syntax.Problem{Position: c.fset.Position(f.Pos), Message: message}
}
