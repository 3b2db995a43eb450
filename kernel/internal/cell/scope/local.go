package scope

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A type that is declared inside a function has no name outside it. Stored code knows
// it by its twin: a frozen declaration of the same layout, at package level.

// A localType says how the notebook knows a type that is declared inside a function.
type localType struct {
	// identity is equal for the same declaration in the same function, with the same layout.
	identity string
	hasTwin  bool
}

func (u *Unit) isLocal(t *types.TypeName) bool { return t.Parent() != u.Package.Scope() }

// HasTwin reports whether t is declared inside a function, and can be declared at package level in its place.
func (u *Unit) HasTwin(t *types.TypeName) bool { return u.isLocal(t) && u.localType(t).hasTwin }

func (u *Unit) localType(root *types.TypeName) localType {
	if local, known := u.localTypes[root]; known {
		return local
	}
	digest, canHaveTwin := u.localLayout(root)
	if u.next.typeNames[digest] == "" {
		u.next.typeNames[digest] = numberedName(root.Name(), u.next.number())
	}
	name := u.next.typeNames[digest]
	u.localTypes[root] = localType{name, canHaveTwin}
	if canHaveTwin && u.next.frozen[name] == nil {
		layout, _ := u.PermanentSpeller(false).Spell(root.Type().Underlying())
		twin := u.next.synthetic(syntax.Type, root.Name()+" "+layout, name)
		twin.Start, twin.frozen = u.Fset.Position(root.Pos()), true
		u.next.frozen[name] = twin
	}
	return u.localTypes[root]
}

// localLayout digests a local type and the local types that it mentions.
func (u *Unit) localLayout(root *types.TypeName) (digest Digest, canHaveTwin bool) {
	reached, hash := []*types.TypeName{root}, sha256.New()
	speller := u.PermanentSpeller(true)
	speller.NamesLocal = func(*types.TypeName) bool { return true }
	speller.TypeName = func(t *types.TypeName) string {
		if !u.isLocal(t) {
			return u.Identity(t)
		}
		if !slices.Contains(reached, t) {
			reached = append(reached, t)
		}
		return fmt.Sprint(slices.Index(reached, t))
	}
	canHaveTwin = root.Name() != "_"
	for i := 0; i < len(reached); i++ {
		t := reached[i]
		it := u.memberAt(t.Pos()).Item
		layout, spellable := speller.Spell(t.Type().Underlying())
		_, _ = fmt.Fprintln(hash, it.Fingerprint, it.Offset(t.Pos()), layout) // a hash cannot fail
		canHaveTwin = canHaveTwin && spellable && !isGeneric(t) && !u.isGenericFunction(it.Node)
	}
	return Digest(hash.Sum(nil)), canHaveTwin
}

// isGeneric reports whether t has type parameters, or is a constraint.
func isGeneric(t *types.TypeName) bool {
	constraint, isInterface := t.Type().Underlying().(*types.Interface)
	return t.Type().(*types.Named).TypeParams().Len() > 0 || isInterface && !constraint.IsMethodSet()
}

// isGenericFunction reports whether each instance of a declaration has local types of its own.
func (u *Unit) isGenericFunction(n ast.Node) bool {
	f, ok := n.(*ast.FuncDecl)
	if !ok {
		return false
	}
	signature := u.Info.Defs[f.Name].Type().(*types.Signature)
	return signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0
}
