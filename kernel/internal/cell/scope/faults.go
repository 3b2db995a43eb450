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
func (u *Unit) memberAt(pos token.Pos) *Member {
	file := u.Fset.File(pos)
	for _, m := range u.Members {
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
			if m := c.unit.memberAt(f.Pos); m != nil && m.Item.Kind != syntax.Const {
				continue
			}
		}
		kept = append(kept, f)
	}
	for _, m := range u.Members {
		kept = append(kept, c.ownFaults(m)...)
	}
	return kept
}

// ownFaults finds what go/types does not.
func (c *checker) ownFaults(m *Member) (faults []types.Error) {
	if v := m.Variable; v != nil && v.Unspellable {
		if key, _ := c.unit.Permanent(c.unit.Package.Scope().Lookup(v.checkName()).Type()); key != v.key {
			faults = append(faults, types.Error{Pos: m.Item.Node.Pos(), Msg: "its type has changed"})
		}
	}
	if f, ok := m.Item.Node.(*ast.FuncDecl); ok && f.Body == nil {
		faults = append(faults, types.Error{Pos: f.Name.Pos(), Msg: "missing function body"})
	}
	if !m.Fresh || !slices.Contains(m.refs, contextName) {
		return faults
	}
	for n := range ast.Preorder(m.Item.Node) {
		for _, target := range Changed(n) {
			id, _ := ast.Unparen(target).(*ast.Ident)
			if obj := c.unit.Info.Uses[id]; obj != nil && obj.Name() == contextName {
				const message = "ctx is the running cell's context and cannot change; declare your own with :="
				faults = append(faults, types.Error{Pos: id.Pos(), Msg: message})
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
	used := Reach(slices.DeleteFunc(slices.Clone(c.unit.Members), func(m *Member) bool { return !m.Fresh }), Variables)
	var earlier syntax.Problems
	for _, f := range faults {
		m := c.unit.memberAt(f.Pos)
		switch p := c.problem(f); {
		case m == nil || m.Fresh:
			problems = append(problems, p)
		case !slices.Contains(used, m):
		case m.Variable != nil:
			message := "the variable " + m.Variable.Name + " must be declared again: " + p.Message
			earlier = append(earlier, syntax.Problem{Message: message})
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
		misses := func(p syntax.Problem) bool { return strings.Contains(p.Message, "method "+dropped.Name) }
		if slices.ContainsFunc(problems, misses) {
			cause := dropped.Cause
			cause.Message += "\n(so the method " + dropped.Name + " of " + dropped.Receiver + " no longer compiles)"
			earlier = append(earlier, cause)
		}
	}
	return append(slices.Compact(problems), earlier...)
}

// failing returns the members that have an error or use one that has, each with the cause.
func (c *checker) failing(faults []types.Error) map[*Member]syntax.Problem {
	if len(faults) == 0 {
		return nil
	}
	own, all := map[*Member]syntax.Problem{}, map[*Member]syntax.Problem{}
	for _, f := range slices.Backward(faults) {
		own[c.unit.memberAt(f.Pos)] = c.problem(f)
	}
	for _, m := range c.unit.Members {
		for _, used := range slices.Backward(Reach([]*Member{m}, Variables)) {
			if cause, broken := own[used]; broken {
				all[m] = cause
			}
		}
	}
	return all
}

// fallBack replaces the failing members that have a fallback, and reports whether there were any.
func (c *checker) fallBack(faults []types.Error) (found bool) {
	for m, cause := range c.failing(faults) {
		if m.decl != nil && m.decl.fallback != nil {
			c.broken[m.decl], found = cause, true
		}
	}
	return found
}

// dropBroken leaves out the failing members, which the cell does not use, and
// reports whether there were any.
func (c *checker) dropBroken(faults []types.Error) bool {
	failing := c.failing(faults)
	for _, m := range c.unit.Members {
		cause, fails := failing[m]
		if !fails {
			continue
		}
		c.broken[m.decl] = cause
		if m.Stored != nil {
			c.unit.Broken[m.Stored] = cause
		} else if m.Item.Kind == syntax.Method {
			c.unit.Dropped = append(c.unit.Dropped, DroppedMethod{m.Item.Receiver(), m.names[0], cause})
		}
	}
	return len(failing) > 0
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
	message = qualifiedName.ReplaceAllStringFunc(message, c.next.withoutVersion)
	p := syntax.Problem{Position: c.fset.Position(f.Pos), Message: message}
	name, undefined := strings.CutPrefix(message, "undefined: ")
	if !undefined {
		return p
	}
	p.Undefined, _, _ = strings.Cut(name, ".")
	switch {
	case c.before.lost[name]:
		p.Undefined, p.Advice = "", "lost when the worker died: run its cell again, or %replay"
	case AutoImports[name] != "":
		p.Advice = "to use the package " + AutoImports[name] + ", select one of its names, which start with a capital"
	case strings.HasPrefix(name, "rand.") && c.next.imports["rand"] == "":
		p.Advice = `rand is math/rand/v2 unless a cell imports another, such as "math/rand"`
	}
	return p
}
