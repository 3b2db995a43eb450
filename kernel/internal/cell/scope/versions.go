package scope

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// versions records the reloads of the user's packages. Each version is a package of
// its own, with its own path. The first has the plain path, which the user imports.
type versions struct {
	// successors maps the path of a version to that of the next, and plain to that of the first.
	successors, plain map[string]string
	// origins holds, for each member whose layout a reload kept, the version in which that layout began.
	origins map[packageMember]*types.Package
}

type packageMember struct{ path, name string }

// WithVersions returns the scope after a reload, which is given as new paths by plain path.
func (s *Scope) WithVersions(reloaded map[string]string, importer types.Importer) (*Scope, error) {
	next := s.clone()
	next.versions = versions{map[string]string{}, map[string]string{}, map[packageMember]*types.Package{}}
	maps.Copy(next.successors, s.successors)
	maps.Copy(next.plain, s.plain)
	maps.Copy(next.origins, s.origins)
	for plain, path := range reloaded {
		next.successors[s.Newest(plain)], next.plain[path] = path, plain
	}
	for plain, path := range reloaded {
		if err := next.noteOrigins(plain, path, importer); err != nil {
			return nil, err
		}
		if err := next.checkDotImport(plain, s.Newest(plain), importer); err != nil {
			return nil, err
		}
	}
	next.settleTypes(s, slices.Collect(maps.Keys(reloaded)))
	return next, nil
}

// noteOrigins finds each member of a package's new version in the latest earlier one that has it with the same layout.
func (v versions) noteOrigins(plain, path string, importer types.Importer) error {
	pkg, err := importer.Import(path)
	if err != nil {
		return err
	}
	var earlier []*types.Package
	for version := plain; version != path; version = v.successors[version] {
		old, err := importer.Import(version)
		if err != nil {
			return err
		}
		earlier = append(earlier, old)
	}
	for _, name := range pkg.Scope().Names() {
		layout := v.layout(pkg.Scope().Lookup(name))
		for _, old := range slices.Backward(earlier) {
			if before := old.Scope().Lookup(name); before != nil && v.layout(before) == layout {
				v.origins[packageMember{path, name}] = v.origin(before)
				break
			}
		}
	}
	return nil
}

// checkDotImport refuses to change a layout that one of the notebook's types takes from a
// dot import. Such a name has no package before it, by which values could keep the old one.
func (s *Scope) checkDotImport(plain, oldPath string, importer types.Importer) error {
	if !slices.Contains(s.dots, plain) {
		return nil
	}
	old, err := importer.Import(oldPath)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(old.Scope().Names(), func(name string) bool {
		return !token.IsExported(name) || s.originPath(oldPath, name) == s.originPath(s.Newest(plain), name)
	})
	for _, d := range slices.Concat(slices.Collect(maps.Values(s.decls)), slices.Collect(maps.Values(s.frozen))) {
		if d.Kind == syntax.Type && s.dependencies(d, false).MentionsAny(changed) {
			return fmt.Errorf("the type %s depends on a part of %s that has changed, and a dot import has no room "+
				"for two versions: run %%restart", d.Names[0].Name, plain)
		}
	}
	return nil
}

// layout spells a package's member down to the types that no reload can change.
func (v versions) layout(root types.Object) string {
	objects := []types.Object{root}
	speller := Speller{
		WithoutTags: true,
		PackageName: func(p *types.Package) string { return v.plainPath(p.Path()) },
		Origin: func(t *types.TypeName) *types.Package {
			path := t.Pkg().Path()
			if v.successors[path]+v.plain[path] != "" && !slices.Contains(objects, types.Object(t)) {
				objects = append(objects, t)
			}
			return t.Pkg()
		},
	}
	var text strings.Builder
	if constant, ok := root.(*types.Const); ok {
		text.WriteString(constant.Val().ExactString())
	}
	for i := 0; i < len(objects); i++ {
		for _, t := range []types.Type{objects[i].Type(), objects[i].Type().Underlying()} {
			spelled, _ := speller.Spell(t)
			text.WriteString(spelled + ";")
		}
	}
	return text.String()
}

// origin returns the version of its package in which a member's layout began.
func (v versions) origin(obj types.Object) *types.Package {
	if origin := v.origins[packageMember{obj.Pkg().Path(), obj.Name()}]; origin != nil {
		return origin
	}
	return obj.Pkg()
}

func (v versions) plainPath(path string) string {
	if plain := v.plain[path]; plain != "" {
		return plain
	}
	return path
}

// Newest returns the path of a package's newest version.
func (v versions) Newest(path string) string {
	for v.successors[path] != "" {
		path = v.successors[path]
	}
	return path
}

func (v versions) newestOfAll(paths []string) (newest []string) {
	for _, path := range paths {
		newest = append(newest, v.Newest(path))
	}
	return newest
}

// originPath returns the path of the origin of a member, which is given by name.
func (v versions) originPath(path, member string) string {
	if origin := v.origins[packageMember{path, member}]; origin != nil {
		return origin.Path()
	}
	return path
}

// newestWithLayout returns the last version in which a member has the layout that it has at path.
func (v versions) newestWithLayout(path, member string) (newest string) {
	for version := path; version != ""; version = v.successors[version] {
		if v.originPath(version, member) == v.originPath(path, member) {
			newest = version
		}
	}
	return newest
}

// qualifiedName matches how go/types writes a name when two packages have the same name.
var qualifiedName = regexp.MustCompile(`"[^"]+"\.[\pL\pN_]+`)

// withoutVersion rewords a match of qualifiedName for the user, who knows of one package only.
func (v versions) withoutVersion(qualified string) string {
	version, name, _ := strings.Cut(qualified[1:], `".`)
	name = path.Base(v.plainPath(version)) + "." + name
	switch {
	case v.successors[version] != "":
		return name + " (from before a reload)"
	case v.plain[version] != "":
		return name
	}
	return qualified
}

// HasOldType reports whether a variable's type may come from an earlier version of a package.
func (s *Scope) HasOldType(v *Variable, plain string) bool {
	for path := range s.dependencies(v.decl, false).versions {
		if s.plainPath(path) == plain && (path != s.Newest(plain) || v.Unspellable) {
			return true
		}
	}
	return false
}

// CodeHolders returns those of the cell's variables that can hold a function or an interface.
func (u *Unit) CodeHolders() (holders []*Variable) {
	for obj, v := range u.variables {
		if !v.IsContext() && HoldsCode(obj.Type()) {
			holders = append(holders, v)
		}
	}
	return holders
}
