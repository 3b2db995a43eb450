package scope

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Stored code is a blank function or variable that stands for something the worker
// holds, such as a closure's body. Later checks compile it against the newest definitions.
type Stored struct {
	// Key is equal for code with the same text that started out with the same variables.
	Key Digest
	// Outdated says that the cell goes on to replace a variable that the code uses.
	Outdated bool

	decl *decl
}

// StoreType keeps a type, as Permanent spells it. StoredType gets it back in a later unit.
func (u *Unit) StoreType(spelling string) *Stored {
	// A variable of the type itself may be too large.
	return &Stored{decl: u.next.synthetic(syntax.Var, "_ *"+spelling, "_")}
}

// StoredType returns the type of a member that StoreType has made.
func (u *Unit) StoredType(m *Member) types.Type { return u.Object(m).Type().(*types.Pointer).Elem() }

// Store keeps the text of a function. Its names are those of the member that it
// is taken from, and those that Permanent spells.
func (u *Unit) Store(from *Member, text string) *Stored {
	d := &decl{Item: u.next.parse(syntax.Func, text), pinned: map[string]string{}, fixedNames: []string{"_"}}
	stored, key := &Stored{decl: d}, slices.Clone(d.Fingerprint[:])
	for _, ref := range d.Refs {
		name, pinned := u.meaningIn(from, ref.Name)
		if pinned {
			d.pinned[ref.Name] = name
			key = append(key, name...)
		} else if v := u.next.numbered[name]; v != nil {
			stored.Outdated = stored.Outdated || v != u.next.variables[ref.Name]
			key = fmt.Append(key, v.ID)
		}
		key = append(key, ';')
	}
	stored.Key = sha256.Sum256(key)
	return stored
}

// meaningIn returns the check name that a name has in m, and whether it keeps that meaning for ever.
func (u *Unit) meaningIn(m *Member, name string) (checkName string, pinned bool) {
	i := slices.IndexFunc(m.Item.Refs, func(ref syntax.Ref) bool { return ref.Name == name && !ref.Key })
	if i < 0 {
		return name, strings.Contains(name, syntax.Mark) || types.Universe.Lookup(name) != nil
	}
	if m.decl != nil {
		if pin, ok := m.decl.pinned[name]; ok {
			return pin, true
		}
	}
	checkName = m.refs[i]
	if v := u.next.numbered[checkName]; v != nil {
		// The right side of a declaration goes on seeing the variable that it replaces.
		replaces := func(b *Binding) bool { return b.Name == name && b.Variable != v }
		return v.checkName(), v.IsContext() || slices.ContainsFunc(m.Bindings, replaces)
	}
	return checkName, checkName != liveName(name)
}

// StoredDependencies describes stored code as it will be after the cell. Without
// code, it leaves out methods, and versions of packages that change no layout.
func (u *Unit) StoredDependencies(s *Stored, withCode bool) Dependencies {
	return u.dependencies(s.decl, withCode)
}

// parse reads text that the kernel has written.
func (a *archive) parse(kind syntax.Kind, text string) *syntax.Item {
	it, err := syntax.NewItem(a.fset, kind, text, token.Position{Filename: syntax.Generated, Line: 1, Column: 1})
	if err != nil {
		panic("scope: cannot parse " + text + ": " + err.Error())
	}
	return it
}
