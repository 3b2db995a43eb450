package modules

import (
	"context"
	"maps"
	"path"
	"strings"

	"golang.org/x/mod/module"
)

// ownFolder is where a standalone module keeps its copy of this one.
const ownFolder = "bvtlab"

// Standalone returns the files, by slash-separated name, of a module in which the
// go command finds imports at the notebook's versions. No server has this project's
// own module, so the files include what the imports need of it.
func (s *Set) Standalone(ctx context.Context, imports []string, report func(string)) (map[string][]byte, error) {
	listed, err := s.List(ctx, Network, report, append([]string{"-deps"}, imports...)...)
	if err != nil {
		return nil, err
	}
	complete := *s
	complete.Accept(listed)
	replacements := complete.replacements()
	// A vendor folder lacks go.mod files, so the go command must download those modules.
	maps.DeleteFunc(replacements, func(old, with module.Version) bool { return with.Path == s.vendored()[old.Path].dir })
	replacements[module.Version{Path: OwnPath}] = module.Version{Path: "./" + ownFolder}

	files := map[string][]byte{"go.mod": complete.format(replacements), "go.sum": listed.sums}
	needed := map[string]bool{}
	for importPath := range strings.FieldsSeq(string(listed.Output)) {
		if folder, ok := strings.CutPrefix(importPath, OwnPath+"/"); ok {
			needed[folder] = true
		}
	}
	for name, content := range s.own.files {
		if name == "go.mod" || belongsTo(name, needed) {
			files[path.Join(ownFolder, name)] = content
		}
	}
	return files, nil
}

// belongsTo reports whether a file is in one of the packages, or is data below
// one, which it may embed.
func belongsTo(name string, packages map[string]bool) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if packages[folder] || path.Ext(name) == ".go" {
			return packages[folder]
		}
	}
	return false
}
