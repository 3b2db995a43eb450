package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// An entity is something that has a name in the program.
type entity struct {
	// wanted is the user's name, and name the one that it gets.
	wanted, name string
	// placeholder stands for the entity in text.
	placeholder string

	// One of these is set, unless the entity is a predeclared name.
	path     string
	decl     *declaration
	variable *variable
}

// A declaration is one version of a function, method, type or group of constants.
// A new version of anything that it uses makes a new version of it too.
type declaration struct {
	item        *syntax.Item
	text        string
	names       []*entity
	definesType bool
	// live says that it holds at the end of the notebook.
	live bool
	// methods are those that a type had when last seen.
	methods map[string]*declaration
	// embedded says that a struct has a field named after the type.
	embedded bool
	needed   bool
}

// A variable is the storage that one or more of the notebook's declarations share.
type variable struct {
	// typ and zero are source text. typ is empty if only the notebook can write it.
	typ, zero string
	described string
	context   bool
	// global says that a declaration uses it, and read that anything reads it.
	global, read, declared bool
}

type entities struct {
	all          []*entity
	byKey        map[any]*entity
	declarations map[scope.Digest]*declaration
	// roots are the declarations that the program has whether it uses them or not.
	roots []*declaration
	// words holds every identifier of the notebook, which no new name may equal.
	words map[string]bool
}

func newEntities() entities {
	return entities{byKey: map[any]*entity{}, declarations: map[scope.Digest]*declaration{}, words: map[string]bool{}}
}

// The key of an entity is one of these, a *scope.Variable, or a predeclared name.
type (
	importPath   string
	declaredName struct {
		*declaration
		index int
	}
)

// entity returns the entity with a key, which it makes if there is none.
func (es *entities) entity(key any, wanted string) *entity {
	if es.byKey[key] == nil {
		n := &entity{wanted: wanted, placeholder: "\x00" + strconv.Itoa(len(es.all)) + "\x00"}
		es.byKey[key], es.all = n, append(es.all, n)
	}
	return es.byKey[key]
}

// placeholders holds a byte that Go source cannot.
var placeholders = regexp.MustCompile("\x00\\d+\x00")

func (es *entities) at(placeholder string) *entity {
	i, _ := strconv.Atoi(strings.Trim(placeholder, "\x00"))
	return es.all[i]
}

// mentioned returns the entities in text.
func (es *entities) mentioned(text string) (all []*entity) {
	for _, placeholder := range placeholders.FindAllString(text, -1) {
		all = append(all, es.at(placeholder))
	}
	return all
}

func (es *entities) pkg(path, name string) string {
	n := es.entity(importPath(path), name)
	n.path = path
	return n.placeholder
}

// std returns the placeholder of a standard package whose path is its name.
func (es *entities) std(name string) string { return es.pkg(name, name) }

func (es *entities) predeclared(name string) string { return es.entity(name, name).placeholder }

// A view finds the entities of one checked cell.
type view struct {
	*exporter
	*scope.Unit
	versions map[*scope.Member]*declaration
}

func (e *exporter) view(u *scope.Unit) *view {
	return &view{e, u, map[*scope.Member]*declaration{}}
}

func (v *view) variable(obj types.Object) *entity {
	held := v.VariableOf(obj)
	n := v.entity(held, held.Name)
	if n.variable == nil {
		n.variable = &variable{context: held.IsContext(), described: held.Type}
		n.variable.typ, n.variable.zero = v.spell(obj.Type())
	}
	return n
}

var (
	spelledWord  = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|[a-z][a-z0-9]*\\b")
	plainChannel = regexp.MustCompile(`(chan|chan<-) \(([^()<]*)\)`)
)

// spell returns the text of a type and of its zero value, or nothing.
func (v *view) spell(t types.Type) (text, zero string) {
	internal := false
	text, ok := scope.Speller{
		Home:     v.Package,
		TypeName: func(t *types.TypeName) string { return v.objectText(t, syntax.Unmark(t.Name())) },
		PackageName: func(p *types.Package) string {
			internal = internal || slices.Contains(strings.Split(p.Path(), "/"), "internal")
			return v.pkg(p.Path(), p.Name())
		},
	}.Spell(t)
	if !ok || internal {
		return "", ""
	}
	text = plainChannel.ReplaceAllString(strings.ReplaceAll(text, "interface{}", "any"), "$1 $2")
	text = spelledWord.ReplaceAllStringFunc(text, func(word string) string {
		if _, isType := types.Universe.Lookup(word).(*types.TypeName); isType {
			return v.predeclared(word)
		}
		return word
	})
	switch under := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return text, text + "{}"
	case *types.Basic:
		switch info := under.Info(); {
		case info&types.IsNumeric != 0:
			return text, "0"
		case info&types.IsString != 0:
			return text, `""`
		case info&types.IsBoolean != 0:
			return text, v.predeclared("false")
		}
	}
	return text, v.predeclared("nil")
}

// named returns the member that declares obj under one of its Names, and which.
func (v *view) named(obj types.Object) (m *scope.Member, index int) {
	m = v.Owner(obj)
	if m == nil || m.Item.Kind >= syntax.Var {
		return nil, 0
	}
	return m, max(slices.IndexFunc(m.Item.Names, func(id *ast.Ident) bool { return v.Info.Defs[id] == obj }), 0)
}

// objectOf prefers the type of an embedded field to the field.
func (v *view) objectOf(id *ast.Ident) types.Object {
	if obj := v.Info.Uses[id]; obj != nil {
		return obj
	}
	return v.Info.Defs[id]
}

// declaration returns the version of m that holds in this cell.
func (v *view) declaration(m *scope.Member) *declaration {
	if d := v.versions[m]; d != nil {
		return d
	}
	key := v.Version(m)
	d := v.declarations[key]
	if d == nil {
		d = &declaration{definesType: m.DefinesType()}
		v.declarations[key] = d
		for i, id := range m.Item.Names {
			n := v.entity(declaredName{d, i}, id.Name)
			n.decl = d
			if v.Info.Defs[id].Name() == "_" {
				n.name = "_"
			}
			d.names = append(d.names, n)
		}
	}
	v.versions[m] = d
	if d.item == nil || m.Fresh { // the latest comments win
		d.item = m.Item
		d.text = v.text(m.Item, m.Item.Node.Pos(), m.Item.Node.End())
	}
	return d
}

// noteMethods records the methods that the types of this cell have now.
func (v *view) noteMethods() {
	for _, m := range v.Members {
		if m.DefinesType() {
			methods := map[string]*declaration{}
			for _, method := range m.Methods {
				methods[method.Item.Names[0].Name] = v.declaration(method)
			}
			v.declaration(m).methods = methods
		}
	}
}

// objectText returns what stands for obj, which the user calls name.
func (v *view) objectText(obj types.Object, name string) string {
	if imported, ok := obj.(*types.PkgName); ok {
		return v.pkg(imported.Imported().Path(), name)
	}
	if m, index := v.named(obj); m != nil {
		return v.declaration(m).names[index].placeholder
	}
	switch {
	case obj == nil:
	case v.VariableOf(obj) != nil:
		return v.variable(obj).placeholder
	case obj.Parent() == types.Universe:
		return v.predeclared(name)
	}
	return name
}

// directive matches the positions that syntax.Item.Split adds.
var directive = regexp.MustCompile(`/\*line In\[[^*]*:\d+:\d+\*/`)

// text copies a part of an item, with placeholders for its names.
func (v *view) text(it *syntax.Item, from, to token.Pos) string {
	var text strings.Builder
	ast.PreorderStack(it.Node, nil, func(node ast.Node, stack []ast.Node) bool {
		id, ok := node.(*ast.Ident)
		if !ok || id.Pos() < from || id.End() > to {
			return true
		}
		v.words[id.Name] = true
		obj := v.objectOf(id)
		text.WriteString(it.Slice(from, id.Pos()))
		from = id.End()
		selector, _ := stack[len(stack)-1].(*ast.SelectorExpr)
		isForeign := obj != nil && obj.Pkg() != nil && obj.Pkg() != v.Package && obj.Parent() == obj.Pkg().Scope()
		if isForeign && (selector == nil || selector.Sel != id) { // of a dot import
			text.WriteString(v.pkg(obj.Pkg().Path(), obj.Pkg().Name()) + ".")
		}
		text.WriteString(v.objectText(obj, id.Name))
		if m, _ := v.named(obj); m != nil && v.Info.Defs[id] != nil && v.Info.Defs[id] != obj {
			v.declaration(m).embedded = true
		}
		return true
	})
	return directive.ReplaceAllString(text.String()+it.Slice(from, to), "")
}
