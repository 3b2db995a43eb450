package scope

import (
	"iter"
	"maps"
)

// A Timeline lists what names meant in a series of scopes, for WithNamesOf. It keeps
// the differences between them, as whole scopes would grow with the square of their count.
type Timeline struct {
	newest  *Scope
	changes []func(*Scope)
}

// Add appends a scope.
func (t *Timeline) Add(s *Scope) {
	old := t.newest
	if old == nil {
		old = &Scope{}
	}
	decls := difference(old.decls, s.decls, equal)
	variables := difference(old.variables, s.variables, equal)
	methods := difference(old.methods, s.methods, maps.Equal)
	imports := difference(old.imports, s.imports, equal)
	lost := difference(old.lost, s.lost, equal)
	archive, imported, dots := s.archive, s.imported, s.dots
	t.newest = s
	t.changes = append(t.changes, func(next *Scope) {
		next.archive, next.imported, next.dots = archive, imported, dots
		next.decls = decls.applyTo(next.decls)
		next.variables = variables.applyTo(next.variables)
		next.methods = methods.applyTo(next.methods)
		next.imports = imports.applyTo(next.imports)
		next.lost = lost.applyTo(next.lost)
	})
}

// All returns the scopes, oldest first, with their places in the series. They hold only what WithNamesOf reads.
func (t *Timeline) All() iter.Seq2[int, *Scope] {
	return func(yield func(int, *Scope) bool) {
		var s Scope
		for i, change := range t.changes {
			change(&s)
			if !yield(i, s.clone()) {
				return
			}
		}
	}
}

// A patch turns one map into another.
type patch[V any] struct {
	set     map[string]V
	deleted []string
}

func equal[V comparable](a, b V) bool { return a == b }

func difference[V any](from, to map[string]V, same func(a, b V) bool) patch[V] {
	p := patch[V]{set: map[string]V{}}
	for key, value := range to {
		if old, had := from[key]; !had || !same(old, value) {
			p.set[key] = value
		}
	}
	for key := range from {
		if _, stays := to[key]; !stays {
			p.deleted = append(p.deleted, key)
		}
	}
	return p
}

func (p patch[V]) applyTo(m map[string]V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	maps.Copy(m, p.set)
	for _, key := range p.deleted {
		delete(m, key)
	}
	return m
}
