package export

import (
	"cmp"
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// assemble puts the program together, names its entities and checks it.
func (e *exporter) assemble() (*Program, error) {
	declarations := e.neededDeclarations()
	w := &mainWriter{exporter: e}
	body := w.cells()

	var text strings.Builder
	text.WriteString(w.globals.String())
	for _, d := range declarations {
		c := e.comments[d.item.Start]
		if !d.live && !d.runs() {
			remark := "\n// As it was in " + d.item.Start.Filename + ", before a redefinition changed it.\n"
			c.above = remark + strings.TrimLeft(c.above, "\n")
		}
		text.WriteString("\n" + c.around(map[syntax.Kind]string{syntax.Type: "type "}[d.item.Kind]+d.text))
	}
	if only := e.onlyMain(); only != nil && strings.TrimSpace(w.code.String()) == only.names[0].placeholder+"()" {
		only.names[0].name, body = "main", w.remarks.String()
	} else {
		text.WriteString("\nfunc main() {\n" + strings.TrimSpace(body) + "\n}\n")
		body = ""
	}
	used := e.mentioned(text.String())
	e.name(used)
	e.checkRenamedTypes(declarations, text.String())
	imports, paths := e.imports(used)
	named := placeholders.ReplaceAllStringFunc(text.String(), func(p string) string { return e.at(p).name })
	code, err := e.verify(body + "package main\n\n" + imports + named)
	return &Program{Source: code, Imports: paths, Notes: e.notes}, err
}

// runs reports whether d is an init or main function.
func (d *declaration) runs() bool {
	return d.item.Kind == syntax.Func && (d.names[0].wanted == "init" || d.names[0].wanted == "main")
}

// onlyMain returns the main function that the last step calls, or nil.
func (e *exporter) onlyMain() *declaration {
	for _, c := range slices.Backward(e.cells) {
		if len(c.steps) > 0 {
			if d := c.steps[len(c.steps)-1].calls; d != nil && d.names[0].wanted == "main" {
				return d
			}
			break
		}
	}
	return nil
}

// neededDeclarations returns, in the order typed, the live declarations and those
// that statements need. It makes their variables global.
func (e *exporter) neededDeclarations() (all []*declaration) {
	var need func(d *declaration)
	var follow func(text string, global bool)
	follow = func(text string, global bool) {
		for _, n := range e.mentioned(text) {
			if n.decl != nil {
				need(n.decl)
			} else if n.variable != nil {
				n.variable.global = n.variable.global || global
				follow(n.variable.typ, false)
			}
		}
	}
	need = func(d *declaration) {
		if d.needed {
			return
		}
		d.needed, all = true, append(all, d)
		follow(d.text, true)
		for _, name := range slices.Sorted(maps.Keys(d.methods)) {
			d.methods[name].live = true
			need(d.methods[name])
		}
	}
	for _, c := range e.cells {
		for _, s := range c.steps {
			follow(s.text, false)
		}
	}
	for _, d := range e.roots {
		need(d)
	}
	order := map[string]int{}
	for i, c := range e.cells {
		order[c.name] = i
	}
	slices.SortStableFunc(all, func(a, b *declaration) int {
		return cmp.Or(order[a.item.Start.Filename]-order[b.item.Start.Filename], a.item.Start.Offset-b.item.Start.Offset)
	})
	return all
}

// name gives each entity the user's name, unless one with a better claim has it.
func (e *exporter) name(used []*entity) {
	taken := map[string]bool{"main": true, "init": true}
	for _, n := range slices.SortedStableFunc(slices.Values(used), func(a, b *entity) int { return a.rank() - b.rank() }) {
		switch {
		case n.name != "":
		case n.isMethod() && n.decl.live:
			n.name = n.wanted
		default:
			n.name = e.freeName(n, taken)
			taken[n.name] = true
		}
	}
}

// rank is lower for a better claim to a name.
func (n *entity) rank() int {
	switch {
	case n.variable != nil:
		return 3
	case n.decl != nil && n.decl.live:
		return 2
	case n.decl != nil:
		return 4
	case n.path != "":
		return 1
	}
	return 0
}

func (n *entity) isMethod() bool { return n.decl != nil && n.decl.item.Kind == syntax.Method }

// freeName returns the user's name if it is free, and else one such as x2 or meanV1.
func (e *exporter) freeName(n *entity, taken map[string]bool) string {
	name, stem, number := n.wanted, n.wanted, 2
	switch {
	case n.decl != nil && n.decl.runs():
		stem = map[string]string{"init": "setUp", "main": "run"}[stem]
		name = stem
	case n.decl != nil && !n.decl.live:
		stem, number = stem+"V", 1
	}
	if last := stem[len(stem)-1]; '0' <= last && last <= '9' {
		stem += "_"
	}
	for ; taken[name] || name != n.wanted && e.words[name] || n.isMethod() && name == n.wanted; number++ {
		name = stem + strconv.Itoa(number)
	}
	return name
}

var namesTypes = regexp.MustCompile(`%[-+ #\d\[\]]*T|%#v`)

// checkRenamedTypes refuses if the program could show a type's new name.
func (e *exporter) checkRenamedTypes(declarations []*declaration, text string) {
	reflects := namesTypes.MatchString(text) || strings.Contains(text, e.std("reflect"))
	for _, d := range declarations {
		n, why := d.names[0], ""
		switch {
		case d.item.Kind != syntax.Type || n.name == n.wanted:
			continue
		case d.embedded:
			why = "is also that of an embedded field"
		case reflects && d.definesType:
			why = "could show through %T, %#v or reflect"
		default:
			continue
		}
		e.refuse("the type %s of %s was used before its name came to mean something else, "+
			"so it needs a new name, and its name %s", n.wanted, d.item.Start.Filename, why)
	}
}

// registers matches the packages whose mere import has an effect.
var registers = regexp.MustCompile(
	`^([^/]*\.|image/(gif|jpeg|png)$|crypto/(md5|sha\d+)$|expvar$|net/http/pprof$|time/tzdata$)`)

// imports returns the import declaration, with the standard library first.
func (e *exporter) imports(used []*entity) (text string, paths []string) {
	names := map[string]string{}
	for _, path := range e.imported {
		if registers.MatchString(path) {
			names[path] = "_"
		}
	}
	for _, n := range used {
		if n.path != "" {
			names[n.path] = n.name
		}
	}
	paths = slices.Sorted(maps.Keys(names))
	if err := e.importer.Resolve(paths); err != nil && e.refusal == nil {
		e.refusal = err
	}
	var groups [2]string
	for _, path := range paths {
		line := strconv.Quote(path) + "\n"
		if pkg, err := e.importer.Import(path); err != nil || pkg.Name() != names[path] {
			line = names[path] + " " + line
		}
		root, _, _ := strings.Cut(path, "/")
		groups[min(strings.Count(root, "."), 1)] += line
	}
	if paths == nil {
		return "", nil
	}
	return "import (\n" + groups[0] + "\n" + groups[1] + ")\n\n", paths
}

// verify formats the program, and refuses it unless it passes the type check.
func (e *exporter) verify(text string) ([]byte, error) {
	code, err := format.Source([]byte(text))
	if err == nil {
		code, err = format.Source(code) // doc comments have only now reached the first column
	}
	if err != nil {
		return nil, Refusal("the program would not parse: " + err.Error())
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", code, parser.SkipObjectResolution)
	if err == nil {
		_, err = (&types.Config{Importer: e.importer}).Check("main", fset, []*ast.File{file}, nil)
	}
	if fault, ok := errors.AsType[types.Error](err); ok {
		line := (&syntax.Cell{Text: string(code)}).Line(fset.PositionFor(fault.Pos, false).Line)
		return nil, Refusal("as one program the cells do not compile: " + fault.Msg + ", in\n\t" + strings.TrimSpace(line))
	}
	return code, err
}
