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

// A Result is what a go command printed, and did to its copy of go.mod.
type Result struct {
	Output []byte
	// Raised holds the modules that it added or gave a newer version.
	Raised map[string]string
	sums   []byte
}

// List runs go list. The Set stays as it is, unless given the result in Accept.
func (s *Set) List(ctx context.Context, reach Reach, report func(string), args ...string) (*Result, error) {
	if reach == Standard {
		return s.run(ctx, []byte(s.header()), nil, reach, report, append([]string{"list"}, args...))
	}
	if err := s.own.extract(ctx, s.ownCopy); err != nil {
		return nil, err
	}
	flags := []string{"list", "-mod=mod"}
	if vendored := s.vendored(); len(vendored) > 0 {
		overlay, err := s.writeOverlay(vendored)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-overlay="+overlay)
	}
	return s.run(ctx, s.goMod, s.requirements(), reach, report, append(flags, args...))
}

// Accept keeps the modules that a command fetched.
func (s *Set) Accept(r *Result) {
	fetched := map[string]string{}
	maps.Copy(fetched, s.choices.fetched)
	maps.Copy(fetched, r.Raised)
	s.Choose(Choices{fetched: fetched, pinned: s.choices.pinned, sums: r.sums})
}

// writeOverlay supplies the go.mod files that a vendor folder lacks.
func (s *Set) writeOverlay(modules map[string]vendored) (string, error) {
	files := map[string]string{}
	for path, v := range modules {
		name := filepath.Join(s.kit.Temp, "vendored"+strconv.Itoa(len(files))+".mod")
		if err := os.WriteFile(name, fmt.Appendf(nil, "module %q\n\ngo %s\n", path, v.goVersion), 0o600); err != nil {
			return "", err
		}
		files[filepath.Join(v.dir, "go.mod")] = name
	}
	data, err := json.Marshal(map[string]any{"Replace": files})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(s.kit.Temp, "overlay.json")
	return overlay, os.WriteFile(overlay, data, 0o600)
}

func (s *Set) run(ctx context.Context, goMod []byte, required map[string]string, reach Reach, report func(string), args []string) (*Result, error) {
	// The command's temporary files go here too, as it leaves them when killed.
	dir, err := os.MkdirTemp(s.kit.Temp, "go")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	modPath, sumPath, work := filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"), filepath.Join(dir, "_work")
	if err := errors.Join(os.WriteFile(modPath, goMod, 0o600), os.WriteFile(sumPath, s.sums(), 0o600), os.Mkdir(work, 0o700)); err != nil {
		return nil, err
	}
	cmd := s.kit.Toolchain.In(work).Command(ctx, s.kit.Toolchain.Go, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, s.environment(reach)...)
	r := &Result{Raised: map[string]string{}}
	if r.Output, err = toolchain.Output(ctx, cmd, progress(report)); err != nil {
		return nil, err
	}
	if r.sums, err = os.ReadFile(sumPath); err != nil {
		return nil, err
	}
	if goMod, err = os.ReadFile(modPath); err != nil {
		return nil, err
	}
	after, err := modfile.ParseLax(modPath, goMod, nil)
	if err != nil {
		return nil, err
	}
	for _, req := range after.Require {
		if semver.Compare(req.Mod.Version, required[req.Mod.Path]) > 0 {
			r.Raised[req.Mod.Path] = req.Mod.Version
		}
	}
	return r, nil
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

// progress passes on the go command's news of downloads, and once a second the
// name of a package that it compiles.
func progress(report func(string)) func(line string) bool {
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

// Unreachable reports whether a go command's message blames the network.
func Unreachable(message string) bool {
	signs := []string{"dial tcp", "proxyconnect", "GOPROXY=off", "timeout", "Could not resolve host", "Bad Gateway", "Service Unavailable"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(message, sign) })
}
