// Package codegen turns a checked cell into the source of a package that the
// worker can load beside those of all earlier cells.
//
// The source is the user's own text, with line directives, changed in three ways.
// Names are chosen so that the dynamic loader shares what cells must share: the
// storage of a variable, and a type whose definition and methods are unchanged.
// Flag tests let an interrupt stop the code. And whatever would end the process,
// a goroutine's panic or os.Exit, goes through package hooks.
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
	mark       = syntax.Mark
	hook       = mark + "hooks."
	flag       = mark + "flag"
	loopedTest = "if " + flag + " != 0 { " + hook + "Looped() };"
	wokeTest   = "if " + flag + " != 0 { " + hook + "Woke() };"
)

// A Program is the source for one cell.
type Program struct {
	Source []byte
	// Imports are the packages that must be loaded first.
	Imports []string

	g *generator
}

type generator struct {
	*scope.Unit
	history *History
	facts   map[*scope.Member]*facts
	// members are those that the program holds.
	members []*scope.Member
	// slots are those that the program fills, by key.
	slots map[string]slot
	// epoch is the history's once the program has started.
	epoch        int
	doublesLoops bool
	// watches are what the history is to watch once the program has started.
	watches map[string]watch

	names
	effects
	writer
}

// Generate returns the program for a cell whose function is called entry, or nil
// if nothing needs to run.
func (h *History) Generate(u *scope.Unit, entry string) *Program {
	g := &generator{Unit: u, history: h, facts: map[*scope.Member]*facts{}, slots: map[string]slot{}, epoch: h.epoch, watches: map[string]watch{}}
	g.names = newNames(u)
	roots := slices.Concat(u.Steps, u.Calls, g.staleExtras())
	if len(roots) == 0 {
		return nil
	}
	g.members = scope.Reach(roots, true)
	slices.SortFunc(g.members, func(a, b *scope.Member) int { return int(a.Item.Node.Pos() - b.Item.Node.Pos()) })
	g.nameTypes()
	g.findEffects()

	declarations := g.capture(g.declarations)
	steps := g.capture(func() { declarations += g.steps(entry) })
	variables := g.capture(g.variables)
	prologue := g.capture(g.prologue)
	slots := g.capture(g.slotVariables)

	var b strings.Builder
	fmt.Fprintf(&b, "package main\nimport _ \"unsafe\"\nimport %shooks %q\n", mark, hooks.Path)
	imports := slices.Sorted(maps.Keys(g.packages))
	for _, path := range imports {
		fmt.Fprintf(&b, "import %s %q\n", g.packages[path], path)
	}
	fmt.Fprintf(&b, "var %s uint32\n%s%s%s\n//line %s:1:1\nfunc %s() {\n%s%s}\n", flag, slots, variables, declarations, mark, entry, prologue, steps)
	return &Program{Source: []byte(b.String()), Imports: imports, g: g}
}

// declarations writes the functions, methods, constants and types.
func (g *generator) declarations() {
	keywords := map[syntax.Kind]string{syntax.Type: "type ", syntax.Const: "", syntax.Func: "", syntax.Method: ""}
	for _, m := range g.members {
		keyword, ok := keywords[m.Item.Kind]
		if !ok {
			continue
		}
		for line := range strings.Lines(m.Item.Doc) {
			if line = strings.TrimSpace(line); slices.Contains(pragmas, line) && m.Item.Kind != syntax.Type && m.Item.Kind != syntax.Const {
				g.print(line, "\n")
			}
		}
		g.enter(m)
		g.print(keyword)
		g.placed(m.Item.Node)
		g.print("\n")
	}
}

// pragmas are the compiler directives that carry over to a function.
var pragmas = []string{"//go:noinline", "//go:nosplit", "//go:norace", "//go:nocheckptr", "//go:uintptrescapes"}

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
			g.print("//go:linkname ", name, " vars.v", strconv.Itoa(v.ID), "\nvar ")
			if v.Unspellable {
				g.enter(m)
				g.inWitness = true
				g.print(scope.Witness(m.Item, i, name, func(n ast.Node) string { return g.capture(func() { g.node(n) }) }), "\n")
			} else {
				g.print(name, " ", g.spell(obj.Type()), "\n")
			}
		}
	}
}

// prologue tells the worker of changed types, and points slots at the newest
// functions.
func (g *generator) prologue() {
	for _, m := range g.members {
		for _, t := range g.factsOf(m).types {
			identity, _ := g.Permanent(t)
			extra := "_ *" + identity
			if _, done := g.watches[extra]; done {
				continue
			}
			g.watches[extra] = g.watchType(t)
			if g.history.watches[extra].state != g.watches[extra].state {
				g.print(hook, "Type(", strconv.Quote(identity), ", (*", g.spell(t), ")(nil))\n")
			}
		}
	}
	g.fillSlots()
	// The runtime shows no position whose file's number, among all that the compiler
	// saw, exceeds the bytes in the module's file names. A small cell has too few.
	g.print("//line ", mark, strings.Repeat("_", 4096), ":1:1\n")
	g.print(hook, "Begin(&", flag, ")\n//line ", mark, ":1:1\n")
}
