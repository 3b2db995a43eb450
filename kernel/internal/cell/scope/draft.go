package scope

import (
	"go/token"
	"maps"
)

// Draft returns a copy of the scope whose checks leave no trace in the notebook.
// Calling discard frees all that was parsed in the meantime.
func (s *Scope) Draft() (draft *Scope, discard func()) {
	a := *s.archive
	a.packageNames, a.packagePaths = maps.Clone(a.packageNames), maps.Clone(a.packagePaths)
	a.frozen, a.retiredMethods = maps.Clone(a.frozen), maps.Clone(a.retiredMethods)
	a.typeNames, a.numbered = maps.Clone(a.typeNames), maps.Clone(a.numbered)
	draft = s.clone()
	draft.archive = &a

	base := s.fset.Base()
	return draft, func() {
		for f := s.fset.File(token.Pos(base)); f != nil; f = s.fset.File(token.Pos(f.Base() + f.Size() + 1)) {
			if f.Name() == "" { // the others are those of imported packages
				s.fset.RemoveFile(f)
			}
		}
	}
}

// Fset holds the positions of the scope's items.
func (s *Scope) Fset() *token.FileSet { return s.fset }

// Packages returns the paths of imported packages by name, and those of dot imports.
func (s *Scope) Packages() (named map[string]string, dots []string) {
	named = map[string]string{}
	for name, path := range s.imports {
		named[name] = s.Newest(path)
	}
	return named, s.newestOfAll(s.dots)
}

// Scope returns the names as they would be after the whole cell. If the check
// failed, the cell's own variables have no Type there.
func (u *Unit) Scope() *Scope { return u.next }
