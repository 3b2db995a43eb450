package modules

import (
	"context"
	"fmt"
	"maps"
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
func (s *Set) find(ctx context.Context, query, path string, report func(string)) (module.Version, []byte, error) {
	get := func(reach Reach) (*Result, error) {
		return s.run(ctx, []byte(s.header()), nil, Command{
			Verb: "get", Args: []string{query}, Reach: reach, Consume: Progress(report),
		})
	}
	// An exact version means the same everywhere. Any other is the network's to
	// interpret, if that can be reached.
	_, version, _ := strings.Cut(query, "@")
	exact := version != "" && module.CanonicalVersion(version) == version
	first, second := Network, Downloaded
	if exact {
		first, second = Downloaded, Network
	}
	r, err := get(first)
	if err != nil && (exact || unreachable(err.Error())) {
		again, againErr := get(second)
		if againErr == nil || exact {
			r, err = again, againErr
		}
	}
	if err != nil {
		return module.Version{}, nil, err
	}
	var found module.Version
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

// Pinned returns the version that Get chose for a module, or "".
func (s *Set) Pinned(path string) string { return s.choices.pinned[path] }
