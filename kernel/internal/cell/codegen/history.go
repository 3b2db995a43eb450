package codegen

import (
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// Packages tells of the packages that cells import.
type Packages interface {
	// IsLocal reports whether a package is the user's own, and so can be reloaded.
	IsLocal(path string) bool
	// Recovers reports whether a function of such a package may call recover itself.
	Recovers(f *types.Func) bool
}

// A History records what one worker has loaded.
type History struct {
	// PlainLoops has each loop written once, on the variables themselves. A debugger
	// would break in only one of a loop's copies, and not see what registers hold.
	PlainLoops bool

	packages Packages
	// typeNames maps the digest of each runtime type to its name in generated code.
	typeNames map[scope.Digest]string
	// types are the ones that the worker knows of, by their permanent spelling.
	types      map[string]knownType
	slots      []*slot
	slotsByKey map[slotKey]*slot
	// retyped says that some type has had more than one runtime type, and reloaded that a package has.
	retyped, reloaded bool
	// newPaths are those of the new versions of packages, until the worker has been told.
	newPaths []string
	// review says that any slot or type may be out of date, whatever the next cell declares.
	review bool
	// shared holds the variables that code other than top-level statements can
	// change, and captured those that code of a finished cell can still reach.
	shared, captured map[*scope.Variable]bool
}

// NewHistory returns the history of a new worker.
func NewHistory(packages Packages) *History {
	return &History{
		packages: packages, typeNames: map[scope.Digest]string{}, types: map[string]knownType{},
		slotsByKey: map[slotKey]*slot{}, shared: map[*scope.Variable]bool{}, captured: map[*scope.Variable]bool{},
	}
}

// Review has the next cell look at all stored code. It follows a change of scope that no cell made.
func (h *History) Review() { h.review = true }

// Reloaded is Review after packages have got new versions, under some paths.
func (h *History) Reloaded(paths []string) {
	h.review, h.retyped, h.reloaded = true, true, true
	h.newPaths = append(h.newPaths, paths...)
}

// Captured reports whether code of a finished cell can reach v.
func (h *History) Captured(v *scope.Variable) bool { return h.captured[v] }

func (h *History) affects(rebound []string, d scope.Dependencies) bool {
	return h.review || d.MentionsAny(rebound)
}

// Affected is the scope.Options.Stored that finds what a cell may put out of date.
func (h *History) Affected(rebound []string) (all []*scope.Stored) {
	for _, s := range h.slots {
		if s.kind.recompiles() && h.affects(rebound, s.compiled) {
			all = append(all, s.stored)
		}
	}
	for _, spelling := range h.affectedTypes(rebound) {
		all = append(all, h.types[spelling].stored)
	}
	return all
}

func (h *History) affectedTypes(rebound []string) (spellings []string) {
	for spelling, t := range h.types {
		if h.affects(rebound, t.dependencies) {
			spellings = append(spellings, spelling)
		}
	}
	slices.Sort(spellings)
	return spellings
}

// changes are what a program does to the history.
type changes struct {
	knownTypes map[string]knownType
	// announced holds the types that the worker is to be told of, by their permanent spelling.
	announced map[string]string
	// fills are listed under the step after which they happen, or else under nil.
	fills map[*scope.Member][]fill
	// newSlots holds what the slots that the worker lacks are compiled against.
	newSlots map[*slot]scope.Dependencies
	// newVersions says that some type gets a further runtime type.
	newVersions bool
}

func newChanges() changes {
	return changes{
		knownTypes: map[string]knownType{}, announced: map[string]string{},
		fills: map[*scope.Member][]fill{}, newSlots: map[*slot]scope.Dependencies{},
	}
}

// Ran records that the worker has begun the program, and got to the bindings numbered in reached.
func (p *Program) Ran(reached []int) {
	g, h := p.g, p.g.history
	maps.Copy(h.types, g.knownTypes)
	maps.Copy(h.shared, g.shared)
	maps.Copy(h.captured, g.captured)
	h.retyped, h.newPaths = h.retyped || g.newVersions, nil
	// The names of the other bindings go back to their earlier meaning.
	h.review = len(slices.Compact(slices.Sorted(slices.Values(reached)))) < len(g.Bindings)
	for s, dependencies := range g.newSlots {
		s.compiled = dependencies
		h.review = h.review || s.stored.Outdated
	}
	for step, fills := range g.fills {
		if step == nil || slices.Contains(reached, step.Bindings[0].Number) {
			for _, f := range fills {
				f.slot.compiled = f.dependencies
			}
		}
	}
}
