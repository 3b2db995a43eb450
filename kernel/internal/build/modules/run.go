package modules

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// A Reach says where a go command may look for modules.
type Reach int

const (
	// Network follows the user's Go settings.
	Network Reach = iota
	// Downloaded offers what the module cache holds in place of a proxy.
	Downloaded
	// Required uses the modules that the notebook already has.
	Required
	// Standard uses no module at all.
	Standard
)

// An Overlay holds what a go command is to see in place of the files at some
// paths. A file without content is hidden.
type Overlay map[string][]byte

// A Command is a run of the go command in the notebook's module.
type Command struct {
	// Verb is "list" or "build", and Args are what follows it.
	Verb  string
	Args  []string
	Reach Reach
	// Require holds further modules, by their least version.
	Require map[string]string
	Overlay Overlay
	// Consume takes lines of standard error, as for toolchain.Output.
	Consume func(line string) bool
}

// A Result is what a go command printed, and did to its copy of go.mod.
type Result struct {
	Output []byte
	// Raised holds the modules that it added or gave a newer version.
	Raised map[string]string
	sums   []byte
}

// List runs go list.
func (s *Set) List(ctx context.Context, reach Reach, report func(string), args ...string) (*Result, error) {
	return s.Run(ctx, Command{Verb: "list", Args: args, Reach: reach, Consume: Progress(report)})
}

// Run runs a command. The Set stays as it is, unless given the result in Accept.
func (s *Set) Run(ctx context.Context, c Command) (*Result, error) {
	if c.Reach == Standard {
		return s.run(ctx, []byte(s.header()), nil, c)
	}
	if err := s.own.extract(ctx, s.ownCopy); err != nil {
		return nil, err
	}
	overlay := Overlay{}
	for path, v := range s.vendored() { // a vendor folder lacks go.mod files
		overlay[filepath.Join(v.dir, "go.mod")] = fmt.Appendf(nil, "module %q\n\ngo %s\n", path, v.goVersion)
	}
	goMod := s.format(s.applyPatches(overlay))
	for path, least := range c.Require {
		goMod = fmt.Appendf(goMod, "require %s %s\n", modfile.AutoQuote(path), least)
	}
	maps.Copy(overlay, c.Overlay)
	c.Args, c.Overlay = append([]string{"-mod=mod"}, c.Args...), overlay
	return s.run(ctx, goMod, s.requirements(), c)
}

// Accept keeps the modules that a command fetched.
func (s *Set) Accept(r *Result) {
	fetched := map[string]string{}
	maps.Copy(fetched, s.choices.fetched)
	maps.Copy(fetched, r.Raised)
	s.Choose(Choices{fetched: fetched, pinned: s.choices.pinned, sums: r.sums})
}

// run runs a command in a module of its own, which requires the given versions.
func (s *Set) run(ctx context.Context, goMod []byte, required map[string]string, c Command) (*Result, error) {
	dir, err := os.MkdirTemp(s.kit.Temp, "go")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// The command's temporary files go here too, as it leaves them when killed.
	work := filepath.Join(dir, "_work")
	modPath, sumPath := filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum")
	err = errors.Join(os.WriteFile(modPath, goMod, 0o600), os.WriteFile(sumPath, s.sums(), 0o600), os.Mkdir(work, 0o700))
	if err != nil {
		return nil, err
	}
	flags, err := c.Overlay.write(work)
	if err != nil {
		return nil, err
	}
	cmd := s.kit.Toolchain.In(work).Command(ctx, s.kit.Toolchain.Go, slices.Concat([]string{c.Verb}, flags, c.Args)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, s.environment(c.Reach)...)
	r := &Result{}
	r.Output, err = toolchain.WatchedOutput(ctx, cmd, c.Consume)
	if err != nil {
		return nil, err
	}
	r.sums, err = os.ReadFile(sumPath)
	if err != nil {
		return nil, err
	}
	r.Raised, err = raisedIn(modPath, required)
	return r, err
}

// write puts the overlay in a folder, and returns the flags that name it.
func (o Overlay) write(dir string) (flags []string, err error) {
	if len(o) == 0 {
		return nil, nil
	}
	files := map[string]string{}
	for path, content := range o {
		files[path] = ""
		if content != nil {
			files[path] = filepath.Join(dir, "overlay"+strconv.Itoa(len(files)))
			err = errors.Join(err, os.WriteFile(files[path], content, 0o600))
		}
	}
	data, _ := json.Marshal(map[string]any{"Replace": files}) // strings cannot fail
	name := filepath.Join(dir, "overlay.json")
	return []string{"-overlay=" + name}, errors.Join(err, os.WriteFile(name, data, 0o600))
}

// raisedIn returns the requirements of a go.mod file that exceed those it had.
func raisedIn(goMod string, had map[string]string) (map[string]string, error) {
	data, err := os.ReadFile(goMod)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseLax(goMod, data, nil)
	if err != nil {
		return nil, err
	}
	raised := map[string]string{}
	for _, r := range file.Require {
		if semver.Compare(r.Mod.Version, had[r.Mod.Path]) > 0 {
			raised[r.Mod.Path] = r.Mod.Version
		}
	}
	return raised, nil
}

func (s *Set) environment(reach Reach) []string {
	// Compilers spend a quarter of their time collecting garbage by default.
	environ := []string{"GOGC=400"}
	if reach == Network {
		return environ
	}
	proxy := "off"
	if reach == Downloaded {
		downloads := url.URL{Scheme: "file", Path: s.downloads()}
		proxy = downloads.String()
	}
	// What is in the module cache was checked when it was downloaded.
	return append(environ, "GOPROXY="+proxy, "GONOPROXY=none", "GOSUMDB=off")
}

// sums joins the checksums known to this project, the user's and the notebook.
func (s *Set) sums() []byte {
	all := [][]byte{s.own.sums, s.choices.sums}
	for _, path := range s.project.sumFiles {
		data, _ := os.ReadFile(path) // a module without dependencies has none
		all = append(all, data)
	}
	var lines []string
	for _, data := range all {
		for line := range strings.Lines(string(data)) {
			lines = append(lines, strings.TrimSpace(line)+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(slices.Compact(lines), ""))
}

// Progress passes on the go command's news of downloads, and once a second the
// name of a package that it compiles.
func Progress(report func(string)) func(line string) bool {
	last, said := time.Now(), ""
	return func(line string) bool {
		news, _ := strings.CutPrefix(line, "go: ")
		switch verb, _, _ := strings.Cut(news, " "); {
		case verb == "downloading" || verb == "finding":
			if news != said {
				said = news
				report(news)
			}
		case verb == "found" || verb == "added":
		case module.CheckImportPath(line) == nil:
			if time.Since(last) >= time.Second {
				last = time.Now()
				report("compiling " + line)
			}
		default:
			return false
		}
		return true
	}
}

// unreachable reports whether a go command's message blames the network.
func unreachable(message string) bool {
	signs := []string{
		"dial tcp", "proxyconnect", "GOPROXY=off", "timeout", "Could not resolve host", "Bad Gateway", "Service Unavailable",
	}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(message, sign) })
}
