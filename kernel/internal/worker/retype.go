package worker

import (
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// A new method, or a reload of its package, gives a type another runtime type with
// the same layout: a version. Variables need no change, but an interface value
// carries the version of what it holds.

// A typeTable never changes, so that running code reads it without a lock.
type typeTable struct {
	// versions maps each version to all those of its type, newest first, if there are several.
	versions map[reflect.Type][]reflect.Type
	// reloaded holds the newest types of reloaded packages, by plainName.
	reloaded map[typeName]reflect.Type
}

type typeName struct{ path, name string }

var (
	table atomic.Pointer[typeTable]
	// announced holds the versions of each type by its spelling. Only a cell's prologue uses it.
	announced = map[string][]reflect.Type{}
	// walkDue says that variables may hold old versions.
	walkDue atomic.Bool
)

func changeTable(change func(*typeTable)) {
	next := &typeTable{map[reflect.Type][]reflect.Type{}, map[typeName]reflect.Type{}}
	if old := table.Load(); old != nil {
		maps.Copy(next.versions, old.versions)
		maps.Copy(next.reloaded, old.reloaded)
	}
	change(next)
	table.Store(next)
	walkDue.Store(true)
	hooks.HasVersions.Store(true)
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

func announceReload(pointers []any) {
	changeTable(func(next *typeTable) {
		for _, pointer := range pointers {
			t := reflect.TypeOf(pointer).Elem()
			next.reloaded[plainName(t)] = t
		}
	})
}

// plainName names a type without the version of its package.
func plainName(t reflect.Type) typeName { return typeName{load.PlainPath(t.PkgPath()), t.Name()} }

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
	// A named type comes with its pointer type. Any other that reflect made would
	// differ from the one that a later cell brings.
	if t.Kind() == reflect.Pointer && t.Name() == "" && t.Elem().Name() != "" {
		if elem := version(t.Elem(), n); elem != nil {
			return reflect.PointerTo(elem)
		}
	} else if n == 0 && len(known.reloaded) > 0 && t.PkgPath() != "" {
		other := known.reloaded[plainName(t)]
		if other != nil && other != t && sameLayout(t, other, map[reflect.Type]bool{}) {
			return other
		}
	}
	return nil
}

func newest(t reflect.Type) reflect.Type {
	if other := version(t, 0); other != nil {
		return other
	}
	return t
}

// words returns the two words of an interface value: its type or method table, and its data.
func words(variable unsafe.Pointer) *[2]unsafe.Pointer { return (*[2]unsafe.Pointer)(variable) }

// underVersion is hooks.Version.
func underVersion(v any, n int) any {
	t := version(reflect.TypeOf(v), n)
	if t == nil {
		return nil
	}
	words(unsafe.Pointer(&v))[0] = reflect.ValueOf(t).UnsafePointer()
	return v
}

// sameLayout reports whether the code of one type can work on values of the other.
func sameLayout(a, b reflect.Type, assumed map[reflect.Type]bool) bool {
	if a.Kind() != b.Kind() || a.Size() != b.Size() || a.String() != b.String() {
		return false
	}
	if a == b || assumed[a] {
		return true
	}
	assumed[a] = true
	aNames, aTypes := parts(a)
	bNames, bTypes := parts(b)
	return slices.Equal(aNames, bNames) &&
		slices.EqualFunc(aTypes, bTypes, func(a, b reflect.Type) bool { return sameLayout(a, b, assumed) })
}

// parts lists the types that t is made of, and the names of its fields or methods.
func parts(t reflect.Type) (names []string, all []reflect.Type) {
	switch t.Kind() {
	case reflect.Map:
		all = append(all, t.Key(), t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		all = append(all, t.Elem())
	case reflect.Func:
		all = slices.Concat(slices.Collect(t.Ins()), []reflect.Type{t}, slices.Collect(t.Outs()))
	case reflect.Struct:
		for field := range t.Fields() {
			names, all = append(names, field.Name), append(all, field.Type)
		}
	case reflect.Interface:
		for method := range t.Methods() {
			names, all = append(names, method.Name), append(all, method.Type)
		}
	}
	return names, all
}
