// Package modules decides which version of each module a notebook uses.
//
// A notebook is the main module of a go.mod that exists only in its temporary
// folder. That file is written afresh for each go command from four sources,
// each overruling the one before: what bvt needs, the user's module or
// workspace, what imports have fetched, and what Get has pinned. The user's
// modules enter it through replace lines, so their own files never change, and
// a failed command is undone by not taking over what it wrote.
package modules

import (
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A Set is the modules of one notebook.
type Set struct {
	kit     *tools.Kit
	own     *own
	ownCopy *cache.Entry // filled when the go command first needs it

	project *project
	problem error // why the user's project is left out
	choices Choices
	goMod   []byte
	key     string
	patches map[module.Version]patch
}

// Choices are the versions that a notebook has fetched and pinned.
type Choices struct {
	fetched, pinned map[string]string
	sums            []byte
}

// New returns the modules of a notebook that lies in no module.
func New(kit *tools.Kit, sources fs.FS) (*Set, error) {
	own, err := readOwn(sources)
	if err != nil {
		return nil, fmt.Errorf("reading bvtlab's sources: %w", err)
	}
	s := &Set{kit: kit, own: own, patches: map[module.Version]patch{}}
	s.ownCopy, err = kit.Hold("sources", own.key)
	if err != nil {
		return nil, err
	}
	s.project, _ = readProject("", false)
	s.Choose(Choices{})
	return s, nil
}

// Follow takes over what the module or workspace around dir now says.
func (s *Set) Follow(dir string) {
	flags := s.kit.Toolchain.Setting("GOFLAGS")
	p, err := readProject(dir, !strings.Contains(flags, "-mod=mod") && !strings.Contains(flags, "-mod=readonly"))
	if have := s.kit.Toolchain.Version; err == nil && version.Compare(p.goVersion, have) > 0 {
		err = fmt.Errorf("the notebook's module needs %s and the kernel runs %s: install the newer Go and restart the kernel",
			p.goVersion, have)
	}
	s.problem = err
	if err != nil {
		p, _ = readProject("", false)
	}
	if !slices.Equal(p.inputs, s.project.inputs) {
		s.project = p
		s.Choose(s.choices)
	}
}

// Problem says why there is no use in looking for a package: the user's module
// lacks it, or is unusable and might have a say in it.
func (s *Set) Problem(path string) error {
	if within(path, OwnPath) || slices.ContainsFunc(cellModules, func(m string) bool { return within(path, m) }) {
		return nil
	}
	var owner string
	for module := range s.requirements() {
		if within(path, module) && len(module) > len(owner) {
			owner = module
		}
	}
	// The go command would send the misspelt path, perhaps a private one, to the proxy.
	if root := s.project.members[owner]; root != "" {
		dir := filepath.Join(root, strings.TrimPrefix(path, owner))
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("module %s has no such package: there is no folder %s", owner, dir)
		}
	}
	return s.problem
}

func within(path, module string) bool { return path == module || strings.HasPrefix(path, module+"/") }

// Key changes whenever the version or the folder of a module does.
func (s *Set) Key() string { return s.key }

// OwnKey identifies the sources of this project's own packages.
func (s *Set) OwnKey() string { return s.own.key }

// OwnKeyOf is like OwnKey, for the packages under one folder.
func (s *Set) OwnKeyOf(folder string) string { return s.own.keyOf(folder) }

// Choices returns the present choices, so that Choose can go back to them.
func (s *Set) Choices() Choices { return s.choices }

// Choose adopts choices.
func (s *Set) Choose(c Choices) {
	s.choices = c
	s.goMod = s.format(s.replacements())
	s.key = cache.Key(append([]string{string(s.goMod), s.kit.Toolchain.Setting("GOMODCACHE")}, s.project.inputs...)...)
}

// requirements returns the least version of each module. A pin below it is
// had by replacing: the go command would raise a lower requirement at some
// later import, and so change packages already loaded.
func (s *Set) requirements() map[string]string {
	versions := maps.Clone(s.own.requires)
	maps.Copy(versions, s.project.requires)
	raise(versions, OwnPath, placeholder(OwnPath))
	for path := range s.project.members {
		raise(versions, path, placeholder(path))
	}
	for _, source := range []map[string]string{s.choices.fetched, s.choices.pinned} {
		for path, least := range source {
			raise(versions, path, least)
		}
	}
	return versions
}

// replacements returns what stands in for each module that is not simply downloaded.
func (s *Set) replacements() map[module.Version]module.Version {
	all := maps.Clone(s.project.replaces)
	replace := func(path string, with module.Version) {
		maps.DeleteFunc(all, func(old, _ module.Version) bool { return old.Path == path })
		all[module.Version{Path: path}] = with
	}
	for path, v := range s.vendored() {
		replace(path, module.Version{Path: v.dir})
	}
	for path, pinned := range s.choices.pinned {
		replace(path, module.Version{Path: path, Version: pinned})
	}
	for path, dir := range s.project.members {
		replace(path, module.Version{Path: dir})
	}
	replace(OwnPath, module.Version{Path: s.ownCopy.Dir})
	return all
}

// exclusions returns the versions for the go command to ignore: the user's, and
// those by which the modules that bvt needs would raise the user's.
func (s *Set) exclusions() []module.Version {
	excluded := slices.Clone(s.project.excludes)
	required := s.requirements()
	if len(s.project.requires) > 0 {
		for path, version := range s.own.requires {
			for _, m := range s.downloadedRequirements(module.Version{Path: path, Version: version}) {
				if s.project.requires[m.Path] != "" && semver.Compare(m.Version, required[m.Path]) > 0 {
					excluded = append(excluded, m)
				}
			}
		}
	}
	return slices.DeleteFunc(excluded, func(m module.Version) bool { return required[m.Path] == m.Version })
}

// downloadedRequirements reads a go.mod in the module cache, where installing bvtlab put it.
func (s *Set) downloadedRequirements(m module.Version) (required []module.Version) {
	data, _ := os.ReadFile(filepath.Join(s.downloads(), m.Path, "@v", m.Version+".mod"))
	if file, err := modfile.ParseLax("go.mod", data, nil); err == nil {
		for _, r := range file.Require {
			required = append(required, r.Mod)
		}
	}
	return required
}

func (s *Set) downloads() string {
	return filepath.Join(s.kit.Toolchain.Setting("GOMODCACHE"), "cache", "download")
}

// vendored leaves out the modules that bvt needs, since a vendor folder holds
// only the packages that its own module imports.
func (s *Set) vendored() map[string]vendored {
	usable := maps.Clone(s.project.vendored)
	maps.DeleteFunc(usable, func(path string, _ vendored) bool { return path == OwnPath || s.own.requires[path] != "" })
	return usable
}

func (s *Set) header() string {
	return fmt.Sprintf("module bvtlab.notebook\n\ngo %s\n\n", strings.TrimPrefix(s.kit.Toolchain.Version, "go"))
}

func (s *Set) format(replacements map[module.Version]module.Version) []byte {
	spell := func(m module.Version) string { return modfile.AutoQuote(m.Path) + " " + m.Version }
	var lines []string
	for path, least := range s.requirements() {
		lines = append(lines, "require "+spell(module.Version{Path: path, Version: least}))
	}
	for old, with := range replacements {
		lines = append(lines, "replace "+spell(old)+" => "+spell(with))
	}
	for _, m := range s.exclusions() {
		lines = append(lines, "exclude "+spell(m))
	}
	slices.Sort(lines)
	return []byte(s.header() + strings.Join(slices.Compact(lines), "\n") + "\n")
}
