package codegen

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A History records what one worker has loaded.
type History struct {
	// typeNames maps the content of each type to its name in generated code.
	typeNames  map[digest]string
	plainNames map[string]bool
	// slots numbers the slots, and epoch counts the cells that have changed any.
	slots map[string]int
	epoch int
	// watches are keyed by a text for scope.Options.Extras.
	watches map[string]watch
	// shared holds the variables that code other than top-level statements can
	// change, and captured those that code of a finished cell can still reach.
	shared, captured map[*scope.Variable]bool
}

// A watch follows a loaded type or slot, which has to be brought up to date as
// soon as a cell changes something that it uses.
type watch struct {
	state    string
	mentions map[string]bool
	// identities are those within a type, which is frozen while none is live.
	identities []string
}

type digest = [sha256.Size]byte

// NewHistory returns the history of a new worker.
func NewHistory() *History {
	return &History{
		typeNames: map[digest]string{}, plainNames: map[string]bool{}, slots: map[string]int{}, watches: map[string]watch{},
		shared: map[*scope.Variable]bool{}, captured: map[*scope.Variable]bool{},
	}
}

// Affected is the scope.Options.Extras that finds what a cell may make stale.
func (h *History) Affected(rebound []string, isLive func(identity string) bool) (extras []string) {
	for extra, w := range h.watches {
		if slices.ContainsFunc(rebound, func(name string) bool { return w.mentions[name] }) &&
			(w.identities == nil || slices.ContainsFunc(w.identities, isLive)) {
			extras = append(extras, extra)
		}
	}
	slices.Sort(extras)
	return extras
}

// Started records that the worker has begun to run the program.
func (p *Program) Started() {
	h := p.g.history
	h.epoch = p.g.epoch
	for extra, w := range p.g.watches {
		h.watches[extra] = w
	}
	for v := range p.g.shared {
		h.shared[v] = true
	}
	for v := range p.g.captured {
		h.captured[v] = true
	}
}

// Unreachable reports whether nothing can see v once it has lost its name.
func (h *History) Unreachable(v *scope.Variable) bool { return !h.captured[v] && !v.Frozen }

// staleExtras returns the watched types and slots that the cell changes.
func (g *generator) staleExtras() (stale []*scope.Member) {
	for _, m := range g.Extras {
		var now watch
		switch t := g.Object(m).Type().(type) {
		case *types.Pointer:
			now = g.watchType(t.Elem())
		default:
			s, ok := g.slotOf(m.Item.Values()[0])
			if !ok || g.history.slots[s.key] == 0 {
				continue
			}
			if now = g.watch(s.roots); now.state != g.history.watches[m.Item.Text].state {
				g.slots[s.key], g.epoch = s, g.history.epoch+1
			}
		}
		if now.state != g.history.watches[m.Item.Text].state {
			stale = append(stale, m)
		}
	}
	return stale
}

func (g *generator) watchType(t types.Type) watch {
	members := g.typesIn(t)
	w := g.watch(members)
	for _, m := range members {
		w.identities = append(w.identities, g.Identity(g.Object(m).(*types.TypeName)))
	}
	return w
}

func (g *generator) watch(roots []*scope.Member) watch {
	w := watch{mentions: map[string]bool{}}
	sum := g.content(roots, func(m *scope.Member) {
		for _, ref := range m.Item.Refs {
			w.mentions[ref.Name] = true
		}
		for _, id := range m.Item.Names {
			w.mentions[id.Name] = true
		}
	})
	w.state = string(sum[:])
	return w
}

// content digests roots and all that they reach, methods included, in a way that
// does not depend on the order or on which cell is being built.
func (g *generator) content(roots []*scope.Member, visit func(*scope.Member)) (sum digest) {
	seen := map[*scope.Member]bool{}
	for todo := slices.Clone(roots); len(todo) > 0; {
		m := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[m] {
			continue
		}
		seen[m] = true
		if visit != nil {
			visit(m)
		}
		f := g.factsOf(m)
		for i := 0; i < len(sum); i += 8 {
			binary.LittleEndian.PutUint64(sum[i:], binary.LittleEndian.Uint64(sum[i:])+binary.LittleEndian.Uint64(f.digest[i:]))
		}
		todo = append(append(todo, f.reaches...), m.Methods...)
	}
	return sum
}

// facts are what one walk over a member finds.
type facts struct {
	// digest covers the member's text and what its variables and packages are.
	digest digest
	// reaches is like Uses, but a variable leads to its type and not to its value.
	reaches []*scope.Member
	// types are those in the member that values in interfaces may need moving to.
	types []types.Type
}

func (g *generator) factsOf(m *scope.Member) *facts {
	if f := g.facts[m]; f != nil {
		return f
	}
	f, hash := &facts{}, sha256.New()
	hash.Write(m.Item.Fingerprint[:])
	seen := map[types.Type]bool{}
	for n := range ast.Preorder(m.Item.Node) {
		if e, ok := n.(ast.Expr); ok {
			if t := types.Unalias(g.Info.TypeOf(e)); !seen[t] {
				if seen[t] = true; g.mayBeHeld(t) {
					f.types = append(f.types, t)
				}
			}
		}
		id, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		obj := g.Info.ObjectOf(id)
		if used := g.Info.Uses[id]; used != nil {
			obj = used
		}
		if pkg, ok := obj.(*types.PkgName); ok {
			_, _ = fmt.Fprint(hash, pkg.Imported().Path(), ";")
		} else if v := g.VariableOf(obj); v != nil {
			_, _ = fmt.Fprint(hash, v.ID, ";")
			f.reaches = append(f.reaches, g.typesIn(obj.Type())...)
		} else if owner := g.Owner(obj); owner != nil {
			f.reaches = append(f.reaches, owner)
			if name, ok := obj.(*types.TypeName); ok && !name.IsAlias() {
				_, _ = fmt.Fprint(hash, g.Identity(name), ";")
			}
		}
	}
	f.digest, g.facts[m] = digest(hash.Sum(nil)), f
	return f
}

// mayBeHeld reports whether t depends on the notebook's types, and is of a kind
// that an interface is likely to hold.
func (g *generator) mayBeHeld(t types.Type) bool {
	switch t := t.(type) {
	case *types.Slice, *types.Array, *types.Map, *types.Struct:
	case *types.Named:
		if constraint, ok := t.Underlying().(*types.Interface); ok && !constraint.IsMethodSet() || t.TypeParams().Len() != t.TypeArgs().Len() {
			return false
		}
	default:
		return false
	}
	if len(g.typesIn(t)) == 0 {
		return false
	}
	_, spellable := g.Permanent(t)
	return spellable
}

// typesIn returns the members that define the notebook's types within t.
func (g *generator) typesIn(t types.Type) (members []*scope.Member) {
	scope.Speller{
		Home: g.Package, PackageName: (*types.Package).Name,
		TypeName: func(name *types.TypeName) string {
			if m := g.Owner(name); m != nil {
				members = append(members, m)
			}
			return ""
		},
	}.Spell(t)
	return members
}

// hasVersions reports whether some type may have more than one runtime type.
func (h *History) hasVersions() bool { return len(h.typeNames) > len(h.plainNames) }

// typeName returns the name for a type with some content. Two different types
// under one name would be taken for each other, and corrupt memory.
func (h *History) typeName(name string, content digest, mayBePlain bool) string {
	name = syntax.Unmark(name)
	key := sha256.Sum256(append(content[:], name...))
	if h.typeNames[key] == "" {
		h.typeNames[key] = fmt.Sprint(name, mark, len(h.typeNames)+1)
		if mayBePlain && !h.plainNames[name] && types.Universe.Lookup(name) == nil && !strings.HasPrefix(name, "_") {
			h.typeNames[key], h.plainNames[name] = name, true
		}
	}
	return h.typeNames[key]
}
