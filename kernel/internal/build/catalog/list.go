package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A listing is what go list says of a package.
type listing struct {
	ImportPath, Name, Dir, Export, BuildID           string
	Standard                                         bool
	GoFiles, CgoFiles, CXXFiles, EmbedFiles, Imports []string
	Module                                           *listedModule
	Error                                            *struct{ Pos, Err string }
}

const listedFields = "ImportPath,Name,Dir,Export,BuildID,Standard,GoFiles,CgoFiles,CXXFiles,EmbedFiles,Imports,Module,Error"

type listedModule struct {
	Path, Version, GoMod string
	Replace              *listedModule
}

// list has the go command fetch and compile paths, and records the outcome.
func (c *Catalog) list(ctx context.Context, paths []string, reach modules.Reach, report func(string)) error {
	started := time.Now()
	listings, result, err := c.runList(ctx, paths, reach, report)
	if err != nil && reach == modules.Network && modules.Unreachable(err.Error()) {
		if l, r, offlineErr := c.runList(ctx, paths, modules.Downloaded, report); offlineErr == nil {
			listings, result, err = l, r, nil
		}
	}
	if err != nil {
		return err
	}
	for _, l := range listings {
		if m := l.Module; m != nil && result.Raised[m.Path] != "" && c.modules.Pinned(m.Path) != "" {
			return fmt.Errorf("%[1]s is pinned at %[2]s, but another module needs %[3]s: run `%%get %[1]s@%[3]s`, after a restart if it is already loaded",
				m.Path, c.modules.Pinned(m.Path), result.Raised[m.Path])
		}
	}
	// The go command also adds requirements that no package here comes from.
	// Ignoring them keeps the key under which the next kernel will look.
	if slices.ContainsFunc(listings, func(l listing) bool { return l.Module != nil && result.Raised[l.Module.Path] != "" }) {
		c.modules.Accept(result)
		if err := c.followModules(); err != nil {
			return err
		}
	}

	made := map[string]*record{}
	var byLifetime [untilEdited + 1][]*record
	for _, l := range listings {
		if l.ImportPath != "unsafe" {
			r := l.record(made, started)
			made[r.Path] = r
			byLifetime[r.lifetime] = append(byLifetime[r.lifetime], r)
		}
	}
	c.kit.Grew()
	for life, s := range c.shelves {
		if err := s.add(ctx, byLifetime[life]); err != nil {
			return err
		}
	}
	for _, r := range byLifetime[untilEdited] {
		if err := r.moveTo(c.kit.Temp); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(byLifetime[untilEdited], func(r *record) bool { return c.records[r.Path] == nil || c.records[r.Path].ID != r.ID }) {
		// Packages outside this list may have been compiled against the old code.
		maps.DeleteFunc(c.records, func(_ string, r *record) bool { return r.lifetime == untilEdited })
	}
	maps.Copy(c.records, made)
	return nil
}

func (c *Catalog) runList(ctx context.Context, paths []string, reach modules.Reach, report func(string)) ([]listing, *modules.Result, error) {
	args := slices.Concat([]string{"-e", "-v", "-export", "-deps", "-json=" + listedFields}, c.flags, []string{"--"}, paths)
	result, err := c.modules.List(ctx, reach, report, args...)
	if err != nil {
		return nil, nil, err
	}
	var listings []listing
	for decoder := json.NewDecoder(bytes.NewReader(result.Output)); decoder.More(); {
		var l listing
		if err := decoder.Decode(&l); err != nil {
			return nil, nil, err
		}
		listings = append(listings, l)
	}
	return listings, result, blame(listings, paths)
}

// blame finds the first of paths that failed, itself or through an import.
func blame(listings []listing, paths []string) error {
	reasons := map[string]string{}
	var unexplained error
	for _, l := range listings { // dependencies come first
		for _, imported := range l.Imports {
			if reason := reasons[imported]; reason != "" {
				reasons[l.ImportPath] = reason
			}
		}
		switch {
		case l.Error != nil:
			reasons[l.ImportPath] = strings.TrimSpace(strings.TrimPrefix(l.Error.Pos+": "+l.Error.Err, ": "))
			unexplained = errors.New(reasons[l.ImportPath])
		case reasons[l.ImportPath] != "" || l.ImportPath == "unsafe":
		case l.Name == "main" && !strings.HasPrefix(l.ImportPath, modules.OwnPath+"/"):
			reasons[l.ImportPath] = l.ImportPath + " is a program, not a package to import"
		case len(l.GoFiles)+len(l.CgoFiles) == 0:
			reasons[l.ImportPath] = l.Dir + " holds tests only"
		}
	}
	for _, path := range paths {
		if reasons[path] != "" {
			return &ImportError{Path: path, Reason: reasons[path]}
		}
	}
	return unexplained
}

// record describes a package whose imports are in made.
func (l *listing) record(made map[string]*record, started time.Time) *record {
	r := &record{Package: tools.Package{
		Path: l.ImportPath,
		// The build ID's last part hashes the output; the first hashes the
		// input, which a new comment would change.
		ID:       filepath.Base(l.BuildID),
		Archive:  l.Export,
		Standard: l.Standard,
		CXX:      len(l.CXXFiles) > 0,
		Dir:      l.Dir,
		GoFiles:  slices.Concat(l.GoFiles, l.CgoFiles),
	}}
	switch m := l.Module; {
	case m == nil:
	case m.Path == modules.OwnPath:
		r.lifetime, r.Module = withSources, m.Path
	case m.Replace == nil:
		r.lifetime, r.Module = withVersions, m.Path+"@"+m.Version
	case m.Replace.Version != "":
		r.lifetime, r.Module = withVersions, m.Path+"@"+m.Replace.Version
	default:
		r.lifetime, r.Module = untilEdited, m.Path
		r.watch = newWatch(l, started)
	}
	if len(l.CgoFiles) > 0 && l.ImportPath != "runtime/cgo" {
		l.Imports = append(l.Imports, "runtime/cgo", "syscall") // as the code that cgo writes does
	}
	for _, path := range l.Imports {
		if imported := made[path]; imported != nil { // not unsafe or C
			r.Imports = append(r.Imports, path)
			r.lifetime = max(r.lifetime, imported.lifetime)
		}
	}
	return r
}
