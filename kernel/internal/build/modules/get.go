package modules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
)

// Get pins the module of each query, which is written as for go get. The
// version "none" undoes that. On failure nothing changes.
func (s *Set) Get(ctx context.Context, queries []string, report func(string)) error {
	next := Choices{fetched: maps.Clone(s.choices.fetched), pinned: map[string]string{}, sums: s.choices.sums}
	maps.Copy(next.pinned, s.choices.pinned)
	for _, query := range queries {
		path, version, _ := strings.Cut(query, "@")
		path = strings.TrimSuffix(path, "/...")
		if err := module.CheckImportPath(path); err != nil {
			return fmt.Errorf("%q is not of the form module@version: %w", query, err)
		}
		if within(path, OwnPath) {
			return fmt.Errorf("%s comes with the kernel and cannot change version", OwnPath)
		}
		if dir := s.project.members[path]; dir != "" {
			return fmt.Errorf("%s is the module in %s, which has no other version here", path, dir)
		}
		if version == "none" {
			delete(next.pinned, path)
			delete(next.fetched, path)
			continue
		}
		found, sums, err := s.find(ctx, query, path, report)
		if err != nil {
			return err
		}
		next.pinned[found.Path] = found.Version
		next.sums = append(sums, next.sums...)
		delete(next.fetched, found.Path)
	}
	s.Choose(next)
	return nil
}

// find downloads the module that a query means. It asks in an empty module,
// since among others go get would downgrade or drop those that disagree.
func (s *Set) find(ctx context.Context, query, path string, report func(string)) (found module.Version, sums []byte, err error) {
	args := []string{"get", query}
	r, err := s.run(ctx, []byte(s.header()), nil, Network, report, args)
	if err != nil && Unreachable(err.Error()) {
		if offline, offlineErr := s.run(ctx, []byte(s.header()), nil, Downloaded, report, args); offlineErr == nil {
			r, err = offline, nil
		}
	}
	if err != nil {
		return found, nil, err
	}
	for candidate, version := range r.Raised {
		if within(path, candidate) && len(candidate) > len(found.Path) {
			found = module.Version{Path: candidate, Version: version}
		}
	}
	if found.Path == "" {
		return found, nil, fmt.Errorf("%s is not in a module that can be fetched", path)
	}
	return found, r.sums, nil
}

// Folders returns where the source of each required module is, or would be
// once downloaded.
func (s *Set) Folders() map[string]string {
	folders := map[string]string{}
	replacements := s.replacements()
	for path, version := range s.requirements() {
		m := module.Version{Path: path, Version: version}
		m = cmp.Or(replacements[m], replacements[module.Version{Path: path}], m)
		if m.Version == "" {
			folders[path] = m.Path
			continue
		}
		escapedPath, pathErr := module.EscapePath(m.Path)
		escapedVersion, versionErr := module.EscapeVersion(m.Version)
		if pathErr == nil && versionErr == nil {
			folders[path] = filepath.Join(s.kit.Toolchain.Setting("GOMODCACHE"), escapedPath+"@"+escapedVersion)
		}
	}
	return folders
}

// IsMember reports whether a module is the user's own.
func (s *Set) IsMember(path string) bool { return s.project.members[path] != "" }

// Pinned returns the version that Get chose for a module, or "".
func (s *Set) Pinned(path string) string { return s.choices.pinned[path] }
