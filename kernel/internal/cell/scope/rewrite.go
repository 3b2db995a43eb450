package scope

import (
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// WithRewritten returns the scope with the text that rewrite gives each live function
// and method. The names in it keep their meaning, and it may also use the packages
// in imports, which holds paths by name.
func (s *Scope) WithRewritten(imports map[string]string, rewrite func(*syntax.Item) string) (next *Scope, err error) {
	rewritten := func(decls map[string]*decl) map[string]*decl {
		decls = maps.Clone(decls)
		for _, key := range slices.Sorted(maps.Keys(decls)) {
			d := *decls[key]
			if d.Kind != syntax.Func && d.Kind != syntax.Method || err != nil {
				continue
			}
			d.Item, err = syntax.NewItem(s.fset, d.Kind, rewrite(d.Item), d.Start)
			d.pinned = maps.Clone(d.pinned)
			for name, path := range imports {
				d.pinned[name] = s.packageName(path, name)
			}
			decls[key] = &d
		}
		return decls
	}
	next = s.clone()
	next.decls = rewritten(s.decls)
	for _, receiver := range slices.Sorted(maps.Keys(s.methods)) {
		next.methods[receiver] = rewritten(s.methods[receiver])
	}
	return next, err
}
