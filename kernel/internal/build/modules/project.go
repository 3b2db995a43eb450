package modules

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A project is what the user's module or workspace says. It is only ever read.
type project struct {
	goVersion string            // the newest go line, as "go1.26.0"
	godebug   []string          // the godebug lines, as "panicnil=1"
	members   map[string]string // the folder of each main module
	requires  map[string]string
	replaces  map[module.Version]module.Version
	excludes  []module.Version
	vendored  map[string]vendored
	sumFiles  []string
	// inputs holds the name and content of each file read, to tell when they change.
	inputs []string
}

// A vendored module lies in a folder that lacks its go.mod.
type vendored struct{ dir, goVersion string }

// GoVersion returns the Go version that the module or workspace around dir
// asks for, or "".
func GoVersion(dir string) string {
	p, _ := readProject(dir, false)
	return p.goVersion
}

// readProject reads the workspace or module around dir. Outside any, and in
// this project's own checkout, the result is empty.
func readProject(dir string, useVendor bool) (*project, error) {
	p := &project{
		members:  map[string]string{},
		requires: map[string]string{},
		replaces: map[module.Version]module.Version{},
		vendored: map[string]vendored{},
	}
	if dir == "" {
		return p, nil
	}
	goMod := findAbove(dir, "go.mod")
	goWork := os.Getenv("GOWORK")
	if goWork == "" || goWork == "auto" {
		goWork = findAbove(dir, "go.work")
	}
	root, err := p.readWorkspace(goWork, goMod)
	if err == nil && root == "" && goMod != "" {
		root = filepath.Dir(goMod)
		err = p.readModule(root)
	}
	if err == nil && useVendor && len(p.members) > 0 {
		p.readVendor(filepath.Join(root, "vendor"))
	}
	return p, err
}

func findAbove(dir, name string) string {
	for {
		path := filepath.Join(dir, name)
		// Like the go command, distrust the folder that everyone can write to.
		if info, err := os.Stat(path); err == nil && !info.IsDir() && dir != filepath.Clean(os.TempDir()) {
			return path
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func (p *project) read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	p.inputs = append(p.inputs, path, string(data))
	return data, err
}

// readWorkspace returns the workspace's folder, or "" if there is none or it
// leaves out the notebook's own module.
func (p *project) readWorkspace(goWork, goMod string) (root string, err error) {
	if goWork == "" || goWork == "off" {
		return "", nil
	}
	data, err := p.read(goWork)
	if err != nil {
		return "", err
	}
	work, err := modfile.ParseWork(goWork, data, nil)
	if err != nil {
		return "", err
	}
	root = filepath.Dir(goWork)
	var dirs []string
	for _, use := range work.Use {
		dirs = append(dirs, absolute(root, use.Path))
	}
	if strings.HasPrefix(goMod, root+"/") && !slices.Contains(dirs, filepath.Dir(goMod)) {
		return "", nil
	}
	for _, dir := range dirs {
		if err := p.readModule(dir); err != nil {
			return "", err
		}
	}
	for _, r := range work.Replace { // these overrule the modules' own
		for old := range p.replaces {
			if old.Path == r.Old.Path && r.Old.Version == "" {
				delete(p.replaces, old)
			}
		}
	}
	p.addReplaces(root, work.Replace)
	p.noteGo(work.Go)
	p.noteGodebug(work.Godebug) // in a workspace, those of its modules do not count
	p.sumFiles = append(p.sumFiles, goWork+".sum")
	return root, nil
}

func (p *project) readModule(dir string) error {
	path := filepath.Join(dir, "go.mod")
	data, err := p.read(path)
	if err != nil || modfile.ModulePath(data) == OwnPath {
		return err
	}
	file, err := modfile.Parse(path, data, nil)
	if err != nil {
		return err
	}
	if file.Module == nil {
		return fmt.Errorf("%s has no module line", path)
	}
	p.members[file.Module.Mod.Path] = dir
	for _, r := range file.Require {
		raise(p.requires, r.Mod.Path, r.Mod.Version)
	}
	for _, e := range file.Exclude {
		p.excludes = append(p.excludes, e.Mod)
	}
	p.addReplaces(dir, file.Replace)
	p.noteGo(cmp.Or(file.Go, &modfile.Go{Version: "1.16"})) // as the go command assumes
	p.noteGodebug(file.Godebug)
	p.sumFiles = append(p.sumFiles, filepath.Join(dir, "go.sum"))
	return nil
}

func (p *project) addReplaces(dir string, replaces []*modfile.Replace) {
	for _, r := range replaces {
		target := r.New
		if target.Version == "" {
			target.Path = absolute(dir, target.Path)
		}
		p.replaces[r.Old] = target
	}
}

func (p *project) noteGo(line *modfile.Go) {
	if line != nil && version.Compare("go"+line.Version, p.goVersion) > 0 {
		p.goVersion = "go" + line.Version
	}
}

func (p *project) noteGodebug(lines []*modfile.Godebug) {
	p.godebug = nil
	for _, line := range lines {
		p.godebug = append(p.godebug, line.Key+"="+line.Value)
	}
}

// readVendor reads modules.txt, where "# path version" starts a module and
// "## explicit; go 1.21" describes it.
func (p *project) readVendor(dir string) {
	data, _ := p.read(filepath.Join(dir, "modules.txt")) // absent unless the project vendors
	var current string
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(strings.ReplaceAll(line, ";", " "))
		switch {
		case len(words) >= 3 && words[0] == "#" && semver.IsValid(words[2]):
			current = words[1]
			p.vendored[current] = vendored{dir: filepath.Join(dir, current), goVersion: "1.16"}
			raise(p.requires, current, words[2])
		case len(words) >= 3 && words[0] == "##" && current != "":
			if i := slices.Index(words[:len(words)-1], "go"); i >= 0 {
				p.vendored[current] = vendored{dir: filepath.Join(dir, current), goVersion: words[i+1]}
			}
		}
	}
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// raise sets a module's version, unless it has a newer one.
func raise(versions map[string]string, path, to string) {
	if semver.Compare(to, versions[path]) > 0 {
		versions[path] = to
	}
}

// placeholder returns a valid version for a module that is replaced by a folder.
func placeholder(path string) string {
	_, major, _ := module.SplitPathVersion(path)
	return cmp.Or(module.PathMajorPrefix(major), "v0") + ".0.0"
}
