// Package codegen turns a checked cell into the source of a package that the
// worker can load beside those of all earlier cells.
//
// The source is the user's own text, with line directives. The writer copies it node by
// node, and each group of files makes one kind of change on the way.
//
//   - names: the dynamic loader shares what has one name in all cells, which is the storage
//     of a variable, and a type whose layout and method signatures are unchanged.
//   - slot*: code that can be called after its cell has ended starts with a guard, which
//     looks in a slot for a newer compilation of that code.
//   - retype*: values in interfaces follow their type when a method is added to it.
//   - stop*: stop tests let an interrupt end the code, and leave its locks in order.
//   - loop*: tight loops win back the time that stop tests and package variables cost.
//   - calls, goroutines: whatever would end the process goes through package hooks.
package codegen

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

const (
	mark = syntax.Mark
	hook = mark + "hooks."
	flag = mark + "flag"
	// hidden gives the code after it a position that stack traces leave out.
	hidden = "\n//line " + syntax.Generated + ":1:1\n"
)

// A Program is the source for one cell.
type Program struct {
	// Source is nil if nothing needs to run.
	Source []byte
	// Imports are the packages that must be loaded first.
	Imports []string

	g *generator
}

type generator struct {
	*scope.Unit
	history *History
	// members are those that the program holds.
	members []*scope.Member
	// helpers are the generated declarations, by name.
	helpers map[string]string
	// instances lists the type arguments that each member has in the program. One that is not generic has one instance.
	instances          map[*scope.Member][]instance
	hasUnnamedInstance map[*scope.Member]bool
	// mayPrecede lists the bindings whose variables a function uses, and that may not have run when it does.
	mayPrecede map[*scope.Member][]*scope.Binding

	changes
	names
	effects
	blocking
	writer
}

// Generate returns the program for a cell whose function is called entry.
func (h *History) Generate(u *scope.Unit, entry string) *Program {
	g := &generator{Unit: u, history: h, helpers: map[string]string{}, changes: newChanges(), names: newNames(u)}
	roots := slices.Concat(u.Steps, u.Calls, g.refreshTypes(), g.refreshSlots())
	if len(roots) == 0 && len(g.fills) == 0 && len(h.newPaths) == 0 {
		return &Program{g: g}
	}
	g.members = scope.Reach(roots, scope.Variables|scope.Methods)
	slices.SortFunc(g.members, func(a, b *scope.Member) int { return int(a.Item.Node.Pos() - b.Item.Node.Pos()) })
	g.findEffects()
	g.findBlocking()
	g.findDirectlyCalled()
	g.findInstances()
	g.findPremature()

	body := g.capture(func() {
		g.variables()
		g.declarations()
		g.print(hidden, "func ", entry, "() {\n")
		g.prologue()
		g.steps(entry)
		g.print("}", hidden)
	})
	for _, m := range g.members {
		if m.Item.Kind == syntax.Type {
			delete(g.helpers, g.objectName(g.Object(m))) // a local type's twin has declared it
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "package main\nimport _ \"unsafe\"\nimport %shooks %q\n", mark, hooks.Path)
	imports := slices.Sorted(maps.Keys(g.packages))
	for _, path := range imports {
		fmt.Fprintf(&b, "import %s %q\n", g.packages[path], path)
	}
	fmt.Fprintf(&b, "var %s uint32\n%s", flag, body)
	for _, name := range slices.Sorted(maps.Keys(g.helpers)) {
		b.WriteString(g.helpers[name] + "\n")
	}
	return &Program{Source: []byte(b.String()), Imports: imports, g: g}
}

// pragmas are the compiler directives that carry over to a function.
var pragmas = []string{"//go:noinline", "//go:nosplit", "//go:norace", "//go:nocheckptr", "//go:uintptrescapes"}

func isFunction(m *scope.Member) bool {
	return m.Item.Kind == syntax.Func || m.Item.Kind == syntax.Method
}

// declarations writes the functions, methods, constants and types.
func (g *generator) declarations() {
	for _, m := range g.members {
		g.enter(m)
		switch {
		case isFunction(m):
			for line := range strings.Lines(m.Item.Doc) {
				if slices.Contains(pragmas, strings.TrimSpace(line)) {
					g.print(strings.TrimSpace(line), "\n")
				}
			}
		case m.Item.Kind == syntax.Type:
			g.print("type ")
		case m.Item.Kind != syntax.Const:
			continue
		}
		g.placed(m.Item.Node)
		g.print("\n")
		if g.hasStub(m) {
			g.stub(m)
		}
	}
}

// Symbol returns the name that all cells, and a debugger, know a variable by.
func Symbol(v *scope.Variable) string { return "vars.v" + strconv.Itoa(v.ID) }

// variables declares each variable under the symbol that all cells know it by.
func (g *generator) variables() {
	declared := map[*scope.Variable]bool{}
	for _, m := range g.members {
		for i, id := range m.Item.Names {
			obj := g.Info.Defs[id]
			v := g.VariableOf(obj)
			if v == nil || v.IsContext() || declared[v] {
				continue
			}
			declared[v] = true
			name := variableName(v)
			g.print("//go:linkname ", name, " ", Symbol(v), "\nvar ")
			if v.Unspellable {
				g.enter(m)
				g.neverRuns = true
				g.print(scope.Redeclare(m.Item, i, name, func(n ast.Node) string { return g.text(n) }), "\n")
			} else {
				g.print(name, " ", g.spell(obj.Type()), "\n")
			}
		}
	}
}

// prologue tells the worker of new runtime types, and fills the slots that wait for no step.
func (g *generator) prologue() {
	// The runtime shows no position whose file's number, among all that the compiler
	// saw, exceeds the bytes in the module's file names. A small cell has too few.
	g.print("//line ", syntax.Generated, strings.Repeat("_", 4096), ":1:1\n")
	g.print(hook, "Begin(&", flag, ")", hidden)
	g.announceTypes()
	fill := "nil"
	if g.fills[nil] != nil {
		fill = "func() {\n" + g.capture(func() { g.fillSlots(nil) }) + "}"
	}
	g.print(hook, "Retype(", fill, ")\n")
}
