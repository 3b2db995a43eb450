package scope

import (
	"cmp"
	"go/types"
	"strconv"
	"strings"
)

// A Speller writes types as Go source, without aliases or parameter names.
type Speller struct {
	// Home is the notebook's package, whose types TypeName names.
	Home        *types.Package
	TypeName    func(*types.TypeName) string
	PackageName func(*types.Package) string
	// NamesLocal, if set, reports whether TypeName can name a type that one of Home's functions declares.
	NamesLocal func(*types.TypeName) bool
	// Origin, if set, chooses the package by which another package's type is written.
	Origin func(*types.TypeName) *types.Package
	// Arguments holds the text for type parameters. One that it lacks cannot be spelled.
	Arguments map[*types.TypeParam]string
	// Canonical writes byte and rune as the types that they stand for.
	Canonical bool
	// WithoutTags leaves out the tags of fields, which have no say in how a value lies in memory.
	WithoutTags bool

	text      *strings.Builder
	spellable *bool
}

// Spell returns t's text, and whether the notebook's package may write it: a
// type can be reached without having a name there, as binary.BigEndian's is.
func (s Speller) Spell(t types.Type) (text string, spellable bool) {
	spellable = true
	s.text, s.spellable = new(strings.Builder), &spellable
	s.write(t)
	return s.text.String(), spellable
}

// write writes strings and types.
func (s Speller) write(parts ...any) {
	for _, part := range parts {
		if t, ok := part.(types.Type); ok {
			s.writeType(types.Unalias(t))
		} else {
			s.text.WriteString(part.(string))
		}
	}
}

func (s Speller) writeType(t types.Type) {
	switch t := t.(type) {
	case *types.Basic:
		switch {
		case t.Kind() == types.UnsafePointer:
			s.write(s.PackageName(types.Unsafe), ".Pointer")
		case s.Canonical:
			s.write(types.Typ[t.Kind()].Name())
		default:
			s.write(t.Name())
		}
	case *types.Pointer:
		s.write("*", t.Elem())
	case *types.Slice:
		s.write("[]", t.Elem())
	case *types.Array:
		s.write("[", strconv.FormatInt(t.Len(), 10), "]", t.Elem())
	case *types.Map:
		s.write("map[", t.Key(), "]", t.Elem())
	case *types.Chan:
		keywords := []string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		s.write(keywords[t.Dir()], " (", t.Elem(), ")")
	case *types.Signature:
		s.write("func")
		s.signature(t)
	case *types.Struct:
		s.structure(t)
	case *types.Interface:
		s.write("interface{")
		for method := range t.Methods() {
			s.member(method)
			s.signature(method.Signature())
			s.write(";")
		}
		s.write("}")
	case *types.Named:
		s.named(t)
	case *types.TypeParam:
		argument, ok := s.Arguments[t]
		s.write(cmp.Or(argument, t.String()))
		*s.spellable = *s.spellable && ok
	default: // the type of no value
		s.write(t.String())
		*s.spellable = false
	}
}

func (s Speller) signature(t *types.Signature) {
	s.write("(")
	for i := range t.Params().Len() {
		param := t.Params().At(i).Type()
		if slice, ok := param.(*types.Slice); ok && t.Variadic() && i == t.Params().Len()-1 {
			s.write("...", slice.Elem())
		} else {
			s.write(param, ",")
		}
	}
	s.write(")(")
	for result := range t.Results().Variables() {
		s.write(result.Type(), ",")
	}
	s.write(")")
}

func (s Speller) structure(t *types.Struct) {
	s.write("struct{")
	for i := range t.NumFields() {
		field := t.Field(i)
		if !field.Embedded() {
			s.member(field)
		} else if field.Name() != embeddedName(field.Type()) || !s.visible(field) {
			s.member(field) // embedded through an alias, whose name the field keeps
			*s.spellable = false
		}
		s.write(" ", field.Type())
		if t.Tag(i) != "" && !s.WithoutTags {
			s.write(" ", strconv.Quote(t.Tag(i)))
		}
		s.write(";")
	}
	s.write("}")
}

func embeddedName(t types.Type) string {
	switch t := t.(type) {
	case *types.Pointer:
		return embeddedName(t.Elem())
	case *types.Named:
		return t.Obj().Name()
	}
	return ""
}

func (s Speller) visible(obj types.Object) bool {
	return obj.Exported() || obj.Pkg() == s.Home || obj.Pkg() == nil
}

// member writes the name of a field or method.
func (s Speller) member(obj types.Object) {
	if !s.visible(obj) {
		s.write(s.PackageName(obj.Pkg()), ".")
		*s.spellable = false
	}
	s.write(obj.Name())
}

func (s Speller) named(t *types.Named) {
	obj := t.Obj()
	switch obj.Pkg() {
	case nil:
		s.write(obj.Name())
	case s.Home:
		s.write(s.TypeName(obj))
	default:
		pkg := obj.Pkg()
		if s.Origin != nil {
			pkg = s.Origin(obj)
		}
		s.write(s.PackageName(pkg), ".", obj.Name())
	}
	local := obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope()
	if !s.visible(obj) || local && (obj.Pkg() != s.Home || s.NamesLocal == nil || !s.NamesLocal(obj)) {
		*s.spellable = false
	}
	if t.TypeArgs().Len() > 0 {
		s.write("[")
		for arg := range t.TypeArgs().Types() {
			s.write(arg, ",")
		}
		s.write("]")
	}
}
