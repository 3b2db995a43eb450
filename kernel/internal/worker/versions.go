package worker

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load/itabs"
)

// A new method, or a reload of its package, gives a type another runtime type with
// the same layout: a version. Variables need no change, but an interface value
// carries the version of what it holds.

// A typeTable never changes, so that running code reads it without a lock.
type typeTable struct {
	// versions maps each version to all those of its type, newest first, if there are several.
	versions map[reflect.Type][]reflect.Type
	// reloaded maps the plain path of each package that has been reloaded to that of its newest version.
	reloaded map[string]string
}

var (
	// table is in force. nextTable has what was announced since the last walk that came to its end, or is nil.
	table, nextTable atomic.Pointer[typeTable]
	// announced holds the versions of each type by its spelling. Only a cell's prologue uses it.
	announced = map[string][]reflect.Type{}
)

func changeTable(change func(*typeTable)) {
	next := &typeTable{map[reflect.Type][]reflect.Type{}, map[string]string{}}
	if old := cmp.Or(nextTable.Load(), table.Load()); old != nil {
		maps.Copy(next.versions, old.versions)
		maps.Copy(next.reloaded, old.reloaded)
	}
	change(next)
	nextTable.Store(next)
}

func announceType(spelling string, pointer any) {
	variables.Lock()
	defer variables.Unlock()
	t := reflect.TypeOf(pointer).Elem()
	older := slices.DeleteFunc(slices.Clone(announced[spelling]), func(other reflect.Type) bool { return other == t })
	all := append([]reflect.Type{t}, older...)
	announced[spelling] = all
	if len(older) > 0 {
		changeTable(func(next *typeTable) {
			for _, version := range all {
				next.versions[version] = all
			}
		})
	}
}

func announceReload(path string) {
	changeTable(func(next *typeTable) { next.reloaded[load.PlainPath(path)] = path })
}

// newestPath returns the path of the version of a package that is in use.
func (known *typeTable) newestPath(path string) string {
	plain := load.PlainPath(path)
	return cmp.Or(known.reloaded[plain], plain)
}

// isSuperseded reports whether t itself, whatever its parts are, has given way to another version.
func (known *typeTable) isSuperseded(t reflect.Type) bool {
	all := known.versions[t]
	return all != nil && all[0] != t || t.PkgPath() != known.newestPath(t.PkgPath())
}

// version returns the nth version of t, newest first. It is nil past the last, or if t has no other.
func version(t reflect.Type, n int) reflect.Type {
	known := table.Load()
	if known == nil || t == nil {
		return nil
	}
	if all := known.versions[t]; all != nil {
		if n < len(all) {
			return all[n]
		}
		return nil
	}
	if t.Kind() == reflect.Pointer && t.Name() == "" && t.Elem().Name() != "" {
		if elem := version(t.Elem(), n); elem != nil {
			return reflect.PointerTo(elem)
		}
		return nil
	}
	if n > 0 {
		return nil
	}
	found, ok := successors.Load(t)
	if !ok {
		found, _ = successors.LoadOrStore(t, known.successor(t))
	}
	successor, _ := found.(reflect.Type)
	return successor
}

// successors remembers what successor has found, until the next cell brings more types.
var successors sync.Map

// typesByString returns the compiled types that print as s, in the order of loading.
// Package reflect keeps it open to others (go.dev/issue/67401).
//
//go:linkname typesByString reflect.typesByString
func typesByString(s string) []unsafe.Pointer

// successor returns the newest version of a type that no cell names, such as one that a package
// does not export. It is nil if t is the newest, or no loaded code has one with its layout.
func (known *typeTable) successor(t reflect.Type) (found reflect.Type) {
	if t.PkgPath() == "main" || !mentions(t, known.isSuperseded) { // the notebook's types are announced
		return nil
	}
	fits := func(other reflect.Type) bool { return sameLayout(t, other) && !mentions(other, known.isSuperseded) }
	if t.Name() == "" {
		for _, descriptor := range typesByString(t.String()) {
			if other := itabs.TypeAt(descriptor); fits(other) {
				return other // any later ones are copies
			}
		}
		return nil
	}
	for _, pointer := range typesByString("*" + t.String()) { // a named type itself is not listed
		if other := itabs.TypeAt(pointer).Elem(); other != found && fits(other) {
			if found != nil {
				return nil // several functions declare a type of this name
			}
			found = other
		}
	}
	return found
}

func newest(t reflect.Type) reflect.Type {
	if other := version(t, 0); other != nil {
		return other
	}
	return t
}

// words returns the two words of an interface value: its type or method table, and its data.
func words(variable unsafe.Pointer) *[2]unsafe.Pointer { return (*[2]unsafe.Pointer)(variable) }
