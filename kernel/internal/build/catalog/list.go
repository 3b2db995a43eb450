package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A listing is what go list says of a package.
type listing struct {
	ImportPath, Name, Dir, Export, BuildID       string
	Standard                                     bool
	GoFiles, CgoFiles, CXXFiles, SFiles, Imports []string
	Module                                       *listedModule
	Error                                        *struct{ Pos, Err string }

	archive string // see findArchives
}

const listedFields = "ImportPath,Name,Dir,Export,BuildID,Standard," +
	"GoFiles,CgoFiles,CXXFiles,SFiles,Imports,Module,Error"

type listedModule struct {
	Path, Version, GoMod, GoVersion string
	Replace                         *listedModule
}

func (m *listedModule) version() module.Version {
	return module.Version{Path: m.Path, Version: m.Version}
}

// add has the go command fetch and compile paths, and records the outcome.
func (c *Catalog) add(ctx context.Context, paths []string, reach modules.Reach, report func(string)) error {
	started := time.Now()
	listings, err := c.compile(ctx, paths, reach, report)
	for err != nil && c.avoidAssembly(listings, err) {
		listings, err = c.compile(ctx, paths, reach, report)
	}
	if err != nil {
		return err
	}
	made := map[string]*record{}
	var byLifetime [untilEdited + 1][]*record
	for _, l := range listings {
		if l.ImportPath != "unsafe" {
			r := c.record(l, made, started)
			made[r.Path] = r
			byLifetime[r.lifetime] = append(byLifetime[r.lifetime], r)
		}
	}
	c.kit.Grew()
	for life, index := range c.indexes {
		if err := index.add(ctx, byLifetime[life]); err != nil {
			return err
		}
	}
	for _, r := range byLifetime[untilEdited] {
		if err := r.moveTo(c.kit.Temp); err != nil {
			return err
		}
		if old := c.records[r.Path]; old == nil || old.ID != r.ID {
			c.ForgetLocal() // packages outside this list may have been compiled against the old code
		}
	}
	maps.Copy(c.records, made)
	return nil
}

// compile returns what it has learnt of the packages even if one fails.
func (c *Catalog) compile(ctx context.Context, paths []string, reach modules.Reach,
	report func(string),
) ([]*listing, error) {
	asked := []string{"-e", "-v", "-export", "-deps", "-json=" + listedFields}
	command := modules.Command{
		Verb:    "list",
		Args:    slices.Concat(asked, c.buildFlags(), []string{"--"}, paths),
		Reach:   reach,
		Consume: modules.Progress(report),
		Overlay: c.withListings(paths),
	}
	offline := command
	if reach == modules.Network {
		offline.Reach, offline.Require = modules.Downloaded, c.modules.NewestDownloaded(paths)
		command.Require = c.modules.Undemanding(paths)
		maps.Copy(offline.Require, command.Require)
		// A module that another requires keeps its version, although the notebook's go.mod lacks it.
		isUsed := func(module, _ string) bool { return c.used[module] }
		maps.DeleteFunc(offline.Require, isUsed)
		maps.DeleteFunc(command.Require, isUsed)
	}
	listings, result, err := c.list(ctx, offline, paths)
	if reach == modules.Network && mayLackModule(listings, err) {
		listings, result, err = c.list(ctx, command, paths)
	}
	if err == nil {
		err = c.accept(listings, result)
	}
	if err == nil {
		err = c.findArchives(ctx, listings, paths, offline)
	}
	return listings, err
}

// mayLackModule reports whether go list might do better with the network.
func mayLackModule(listings []*listing, err error) bool {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.Exited() // and was not killed
	}
	return slices.ContainsFunc(listings, func(l *listing) bool { return l.Error != nil && l.Dir == "" })
}

func (c *Catalog) list(ctx context.Context, command modules.Command, paths []string,
) ([]*listing, *modules.Result, error) {
	result, err := c.modules.Run(ctx, command)
	if err != nil {
		return nil, nil, err
	}
	var listings []*listing
	for decoder := json.NewDecoder(bytes.NewReader(result.Output)); decoder.More(); {
		l := new(listing)
		if err := decoder.Decode(l); err != nil {
			return nil, nil, err
		}
		l.GoFiles = slices.DeleteFunc(l.GoFiles, func(name string) bool { return name == local.ListingFile })
		listings = append(listings, l)
	}
	return listings, result, blame(listings, paths)
}

// accept takes over the modules that the go command fetched. It also adds
// requirements that no package here comes from: ignoring a result that has only
// those keeps the key under which the next kernel will look.
func (c *Catalog) accept(listings []*listing, result *modules.Result) error {
	fetched := false
	for _, l := range listings {
		if l.Module == nil || result.Raised[l.Module.Path] == "" {
			continue
		}
		fetched = true
		if pinned := c.modules.Pinned(l.Module.Path); pinned != "" {
			return fmt.Errorf("%[1]s is pinned at %[2]s, but another module needs %[3]s: run `%%get %[1]s@%[3]s`",
				l.Module.Path, pinned, result.Raised[l.Module.Path])
		}
	}
	if fetched {
		c.modules.Accept(result)
	}
	return c.followModules()
}

// blame finds the first of paths that failed, itself or through an import.
func blame(listings []*listing, paths []string) error {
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
func (c *Catalog) record(l *listing, made map[string]*record, started time.Time) *record {
	r := &record{Package: tools.Package{
		Path: l.ImportPath,
		// The build ID's last part hashes the output; the first hashes the
		// input, which a new comment would change.
		ID:       filepath.Base(l.BuildID),
		Archive:  l.archive,
		Types:    l.Export,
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
		if dir, version := c.modules.Unpatched(m.version(), l.Dir); version != "" {
			r.lifetime, r.Module, r.Dir = withVersions, m.Path+"@"+version, dir
		}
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
	if r.lifetime == untilEdited {
		r.source = local.Read(c.target.Context, r.Dir, local.Module{GoMod: l.Module.GoMod, GoVersion: l.Module.GoVersion})
		r.source.CompiledSince(started)
	}
	return r
}
