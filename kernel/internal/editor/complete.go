package editor

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A Match is one completion. Kind is one of JupyterLab's completer types.
type Match struct{ Text, Kind, Signature string }

// placeholder stands for the word being typed. It is exported, so that a package
// before it imports itself.
const placeholder = "X" + syntax.Mark

// A StringCompleter completes the text of a string, of which it keeps skip bytes.
type StringCompleter func(typed string) (skip int, matches []Match)

// Complete returns what may replace code[start:cursor], the likeliest first. In
// a string that is not an import path, it asks inString.
func (n Notebook) Complete(code string, cursor int, inString StringCompleter) (start int, matches []Match) {
	if q, found := quotationAt(code, cursor); found {
		start = q.start + 1
		switch typed := code[start:cursor]; {
		case q.tok != token.STRING:
			return cursor, nil
		case q.imports:
			return start, n.importPaths(typed)
		default:
			skip, matches := inString(typed)
			return start + skip, matches
		}
	}
	start, end := wordAround(code, cursor)
	typed := code[start:cursor]
	if first, _ := utf8.DecodeRuneInString(typed); unicode.IsDigit(first) {
		return cursor, nil
	}
	list := &candidates{typed: typed, seen: map[string]bool{}}
	n.visit(code[:start]+placeholder+code[end:], start+len(placeholder), func(s *site) {
		switch x := s.selected(); {
		case x != nil:
			s.members(x, list)
		case strings.HasSuffix(code[:start], ".") && !strings.HasSuffix(code[:start], "..."):
		case s.unit == nil || s.keys(list):
			s.names(list)
		}
	})
	return start, list.best()
}

// candidates collects the names that fit what was typed. Of two with one name
// the first hides the second.
type candidates struct {
	typed string
	seen  map[string]bool
	// exact match in letter case too.
	exact, loose []Match
}

func (c *candidates) add(name, kind string, signature func() string) {
	fits := len(name) >= len(c.typed) && strings.EqualFold(name[:len(c.typed)], c.typed)
	if !fits || c.seen[name] || name == "_" || strings.Contains(name, syntax.Mark) {
		return
	}
	c.seen[name] = true
	m := Match{name, kind, brief(syntax.Unmark(signature()))}
	if strings.HasPrefix(name, c.typed) {
		c.exact = append(c.exact, m)
	} else {
		c.loose = append(c.loose, m)
	}
}

func (c *candidates) best() []Match {
	if c.exact != nil {
		return c.exact
	}
	return c.loose
}

func is(text string) func() string { return func() string { return text } }

// brief makes one short line of a signature.
func brief(text string) string {
	const width = 160
	return grid.OneLine(strings.Join(strings.Fields(text[:min(len(text), 8*width)]), " "), width)
}

func (c *candidates) object(name string, obj types.Object) {
	kind, signature := "variable", func() string { return typeText(obj.Type()) }
	switch obj := obj.(type) {
	case *types.Func:
		kind = "function"
	case *types.Builtin:
		kind, signature = "function", is("built-in")
	case *types.Const, *types.Nil:
		kind = "constant"
	case *types.TypeName:
		kind, signature = "type", func() string {
			switch obj.Type().Underlying().(type) {
			case *types.Struct:
				return "struct"
			case *types.Interface:
				return "interface"
			}
			return typeText(obj.Type().Underlying())
		}
	case *types.Var:
		if obj.IsField() {
			kind = "property"
		}
	}
	c.add(name, kind, signature)
}

func typeText(t types.Type) string {
	if t == nil || t == types.Typ[types.Invalid] {
		return ""
	}
	return types.TypeString(t, qualifier)
}

func (c *candidates) exported(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			c.object(name, pkg.Scope().Lookup(name))
		}
	}
}

// members lists what may follow x and a dot.
func (s *site) members(x ast.Expr, list *candidates) {
	if pkg := s.packageOf(x); pkg != nil {
		list.exported(pkg)
		return
	}
	operand, ok := s.unit.Info.Types[x]
	if !ok {
		return
	}
	names := map[string]bool{}
	memberNames(operand.Type, names, map[types.Type]bool{})
	for _, name := range slices.Sorted(maps.Keys(names)) {
		obj, _, _ := types.LookupFieldOrMethod(operand.Type, operand.Addressable(), s.unit.Package, name)
		if _, isField := obj.(*types.Var); obj != nil && (!isField || !operand.IsType()) {
			list.object(syntax.Unmark(name), obj)
		}
	}
}

// memberNames adds the names of t's fields and methods, and those of all that it embeds.
func memberNames(t types.Type, names map[string]bool, seen map[types.Type]bool) {
	t = types.Unalias(pointee(t))
	if named, ok := t.(*types.Named); ok {
		if seen[named.Origin()] {
			return
		}
		seen[named.Origin()] = true
		for method := range named.Methods() {
			names[method.Name()] = true
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Interface:
		for method := range t.Methods() {
			names[method.Name()] = true
		}
	case *types.Struct:
		for field := range t.Fields() {
			names[field.Name()] = true
			if field.Embedded() {
				memberNames(field.Type(), names, seen)
			}
		}
	}
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// keys lists the fields that a struct literal still lacks, if a key may stand
// here. It reports whether a value may stand here as well.
func (s *site) keys(list *candidates) (valuesToo bool) {
	parent := s.node(1)
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == s.node(0) {
		parent = s.node(2)
	}
	literal, ok := parent.(*ast.CompositeLit)
	if !ok || s.unit.Info.TypeOf(literal) == nil {
		return true
	}
	fields, ok := pointee(s.unit.Info.TypeOf(literal)).Underlying().(*types.Struct)
	if !ok {
		return true
	}
	given := map[string]bool{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			given[types.ExprString(pair.Key)] = true
		} else if element.End() < s.pos {
			return true
		}
	}
	for field := range fields.Fields() {
		if name := syntax.Unmark(field.Name()); !given[name] && (field.Exported() || field.Pkg() == s.unit.Package) {
			list.object(name, field)
		}
	}
	return len(given) == 0 && list.typed != ""
}

// names lists all that is in scope, the nearest first.
func (s *site) names(list *candidates) {
	notebook := s.Scope
	if s.unit != nil {
		s.locals(list)
		notebook = s.unit.Scope()
	}
	for _, d := range notebook.Declarations() {
		kind := map[syntax.Kind]string{syntax.Func: "function", syntax.Const: "constant", syntax.Type: "type"}[d.Kind]
		list.add(d.Name, kind, func() string { return declaredSignature(d) })
	}
	for _, v := range s.Scope.Variables() {
		list.add(v.Name, "variable", is(v.Type))
	}
	imports, dots := notebook.Packages()
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		list.add(name, "module", is(strconv.Quote(imports[name])))
	}
	for _, path := range dots {
		if pkg := s.Library.find(path); pkg != nil {
			list.exported(pkg)
		}
	}
	list.add("ctx", "variable", is("context.Context"))
	for _, name := range types.Universe.Names() {
		list.object(name, types.Universe.Lookup(name))
	}
	for tok := token.BREAK; tok <= token.VAR; tok++ {
		list.add(tok.String(), "keyword", is(""))
	}
	for _, name := range slices.Sorted(maps.Keys(scope.AutoImports)) {
		list.add(name, "module", is(strconv.Quote(scope.AutoImports[name])))
	}
}

// locals lists the names of enclosing blocks, and the cell's own variables.
func (s *site) locals(list *candidates) {
	for _, node := range slices.Backward(s.path) {
		switch f := node.(type) {
		case *ast.FuncDecl:
			node = f.Type
		case *ast.FuncLit:
			node = f.Type
		}
		if block := s.unit.Info.Scopes[node]; block != nil {
			for _, name := range block.Names() {
				if in, obj := block.LookupParent(name, s.pos-1); in == block {
					list.object(name, obj)
				}
			}
		}
	}
	for _, b := range slices.Backward(s.unit.Bindings) {
		it := b.Step.Item
		visible := s.item == nil || s.item.Kind < syntax.Var || it.Start.Offset < s.item.Start.Offset
		if obj := s.unit.Info.Defs[it.Names[b.Index]]; obj != nil && visible {
			list.object(b.Name, obj)
		}
	}
}

// declaredSignature describes a declaration from its text, since checking all
// that fit a prefix would take long.
func declaredSignature(d scope.Declaration) string {
	switch node := d.Node.(type) {
	case *ast.FuncDecl:
		return "func" + d.Slice(node.Name.End(), node.Type.End())
	case *ast.TypeSpec:
		switch node.Type.(type) {
		case *ast.StructType:
			return "struct"
		case *ast.InterfaceType:
			return "interface"
		}
		return types.ExprString(node.Type)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			spec := spec.(*ast.ValueSpec)
			i := slices.IndexFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == d.Name })
			if i >= 0 && i < len(spec.Values) {
				return "= " + types.ExprString(spec.Values[i])
			}
		}
	}
	return ""
}

// importPaths lists the paths that start with typed or, if none does, those with
// a later element that does.
func (n Notebook) importPaths(typed string) []Match {
	var leading, inner []Match
	for _, path := range n.Library.store.Importable() {
		if m := (Match{Text: path, Kind: "module"}); strings.HasPrefix(path, typed) {
			leading = append(leading, m)
		} else if strings.Contains(path, "/"+typed) {
			inner = append(inner, m)
		}
	}
	if leading != nil {
		return leading
	}
	slices.SortStableFunc(inner, func(a, b Match) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	return inner
}
