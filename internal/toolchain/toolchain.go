// Package toolchain finds the user's Go and C compilers and runs them.
//
// Jupyter often starts kernels with a bare PATH, so the search also covers the
// usual places and the folders that installation recorded. What the go command
// says of itself is cached against its file and its settings, so that finding
// a known toolchain starts no process.
package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/cache"
)

// Minimum is the oldest Go that can build cells.
const Minimum = "go1.26.0"

// Tested is the newest Go with which both loaders are known to work.
const Tested = "go1.27.3"

// A Toolchain is a Go installation with a C compiler to link for it.
type Toolchain struct {
	// Go is the path of the go command, and Version its version, as "go1.26.8".
	Go, Version string
	// CC is the path of the C compiler, followed by its fixed arguments.
	CC []string
	// Key changes whenever the same source might compile differently.
	Key string

	launcher string // the go command that was found, which may have chosen Go
	settings map[string]string
	environ  []string
}

// A MissingError says that Go or the C compiler is absent or unfit.
type MissingError struct {
	// Tool is "Go" or "C compiler".
	Tool string
	// Problem and Remedy are sentences for the user.
	Problem, Remedy string
}

func (e *MissingError) Error() string { return e.Problem + " " + e.Remedy }

// Find returns the toolchain. If a part is lacking, the error is a *MissingError.
func Find(ctx context.Context, c *cache.Cache) (*Toolchain, error) {
	return FindVersion(ctx, c, Minimum)
}

// FindVersion is like Find, for a Go at least as new as want. The go command
// may download one, as the user's GOTOOLCHAIN setting allows.
func FindVersion(ctx context.Context, c *cache.Cache, want string) (*Toolchain, error) {
	return find(ctx, c, request{least: want})
}

// SwitchToTested returns the Tested toolchain, which the go command may download.
func (t *Toolchain) SwitchToTested(ctx context.Context, c *cache.Cache) (*Toolchain, error) {
	r := request{least: Minimum, exactly: Tested}
	switch policy := t.settings["GOTOOLCHAIN"]; {
	case strings.HasSuffix(policy, "path"):
		r.exactly += "+path" // never downloads
	case !strings.HasSuffix(policy, "auto"):
		return nil, &MissingError{
			Tool:    "Go",
			Problem: fmt.Sprintf("%s is known to work, but GOTOOLCHAIN=%s forbids the go command to fetch it.", Tested, policy),
			Remedy:  fmt.Sprintf("Start Jupyter with GOTOOLCHAIN=%s in its environment, or install a newer bvtlab.", Tested),
		}
	}
	tested, err := find(ctx, c, r)
	if missing, ok := errors.AsType[*MissingError](err); ok && missing.Tool == "Go" {
		missing.Remedy = fmt.Sprintf("Install %s from https://go.dev/dl/, first on the PATH, or a newer bvtlab.", Tested)
	}
	return tested, err
}

// A request says which Go is wanted.
type request struct {
	least   string
	exactly string // overrules the user's GOTOOLCHAIN, if set
}

func find(ctx context.Context, c *cache.Cache, r request) (*Toolchain, error) {
	t, err := findGo(ctx, c, r)
	if err != nil {
		return nil, err
	}
	t.CC, err = FindCC(t.settings["CC"])
	chosen := func(entry string) bool { return strings.HasPrefix(entry, "CC=") && entry != "CC=" }
	if err != nil && !slices.ContainsFunc(userSettings(), chosen) {
		t.CC, err = FindCC("") // a packaged Go may default to a compiler that is not there
	}
	if err != nil {
		return nil, err
	}
	t.configure(c)
	return t, nil
}

func findGo(ctx context.Context, c *cache.Cache, r request) (*Toolchain, error) {
	var first error
	for launcher := range programs("go") {
		settings, err := settingsOf(ctx, c, launcher, r)
		if err == nil {
			return &Toolchain{
				Go:       filepath.Join(settings["GOROOT"], "bin", "go"),
				Version:  release(settings["GOVERSION"]),
				launcher: launcher,
				settings: settings,
			}, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, missingGo("Go is not installed, or not on the PATH.", r.least))
}

// release picks "go1.27" out of a version such as "go1.27-devel_abc X:foo".
func release(goVersion string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(goVersion, "devel "), " ")
	name, _, _ = strings.Cut(name, "-")
	return name
}

func missingGo(problem, want string) error {
	remedy := fmt.Sprintf("Install Go %s or newer from https://go.dev/dl/ and put its bin folder on the PATH.",
		strings.TrimSuffix(strings.TrimPrefix(want, "go"), ".0"))
	return &MissingError{Tool: "Go", Problem: problem, Remedy: remedy}
}

// toolTags names, among the settings, the build tags that follow from them, such as amd64.v1.
const toolTags = "tool tags"

// settingsOf returns what go env prints in a module that asks for the least version.
func settingsOf(ctx context.Context, c *cache.Cache, launcher string, r request) (map[string]string, error) {
	want := r.least
	entry, err := c.Hold("toolchain", append(userSettings(), launcher, stamp(launcher), want, r.exactly, toolTags)...)
	if err != nil {
		return nil, err
	}
	defer entry.Release()
	var saved struct {
		Settings map[string]string
		Compiler string // catches an upgrade behind an unchanged launcher
	}
	compiler := func() string { return stamp(filepath.Join(saved.Settings["GOTOOLDIR"], "compile")) }
	data, err := os.ReadFile(entry.Path("settings.json"))
	if err == nil && json.Unmarshal(data, &saved) == nil && saved.Compiler == compiler() {
		return saved.Settings, nil
	}

	goMod := "module probe\n\ngo " + strings.TrimPrefix(want, "go") + "\n"
	if err := cache.WriteFile(entry.Path("go.mod"), []byte(goMod)); err != nil {
		return nil, err
	}
	environ := append(os.Environ(), "GOWORK=off", "GO111MODULE=on", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	environ = append(environ, "PATH="+searchPath())
	if r.exactly != "" {
		environ = append(environ, "GOTOOLCHAIN="+r.exactly)
	}
	cmd := command(ctx, environ, launcher, "env", "-json")
	cmd.Dir = entry.Dir
	out, err := Output(ctx, cmd, nil)
	if err == nil {
		err = json.Unmarshal(out, &saved.Settings)
	}
	if err != nil {
		return nil, missingGo(fmt.Sprintf("%s does not work: %v.", launcher, err), want)
	}
	if have := release(saved.Settings["GOVERSION"]); version.Compare(have, want) < 0 {
		return nil, missingGo(fmt.Sprintf("%s is %s, which is too old.", launcher, have), want)
	}
	cmd = command(ctx, environ, launcher, "list", "-f", `{{join context.ToolTags " "}}`, "unsafe")
	cmd.Dir = entry.Dir
	out, _ = Output(ctx, cmd, nil) // a Go that cannot say this cannot build either
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	saved.Settings[toolTags], saved.Compiler = string(out), compiler()
	data, _ = json.Marshal(saved) // strings cannot fail
	return saved.Settings, cache.WriteFile(entry.Path("settings.json"), data)
}

// userSettings lists all that go env's answer depends on.
func userSettings() []string {
	file := os.Getenv("GOENV")
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	content, _ := os.ReadFile(file) // most users have none
	list := strings.Split(string(content), "\n")
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(entry, "=")
		isGo := strings.HasPrefix(name, "GO") && !strings.Contains(name, "_") || strings.HasPrefix(name, "CGO_")
		if isGo || slices.Contains([]string{"CC", "CXX", "HOME", "XDG_CACHE_HOME"}, name) {
			list = append(list, entry)
		}
	}
	return list
}

// stamp identifies the present state of a file.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "absent"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// codeSettings change what the compilers produce.
var codeSettings = []string{
	"GOOS", "GOARCH", "GOEXPERIMENT", "GOFIPS140",
	"GO386", "GOAMD64", "GOARM", "GOARM64", "GOPPC64", "GORISCV64",
	"CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_FFLAGS", "CGO_LDFLAGS",
}

// configure sets the environment of the tools, and the key that follows from it.
func (t *Toolchain) configure(c *cache.Cache) {
	fixed := []string{"GOROOT=" + t.settings["GOROOT"], "CC=" + Quote(t.CC...)}
	for _, name := range codeSettings {
		// The compiler does not read the file that go env -w writes.
		if value := t.settings[name]; value != "" {
			fixed = append(fixed, name+"="+value)
		}
	}
	programs := []string{t.settings["GOVERSION"], stamp(t.Tool("compile")), stamp(t.CC[0])}
	t.Key = cache.Key(slices.Concat(fixed, programs, t.Tags())...)
	t.environ = slices.Concat(os.Environ(), fixed, []string{
		"PATH=" + searchPath(), "GOFLAGS=" + keptFlags(t.settings["GOFLAGS"]),
		"CGO_ENABLED=1", "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on",
	})
	if t.settings["GOCACHE"] == "off" { // as without a home folder
		t.environ = append(t.environ, "GOCACHE="+filepath.Join(c.Dir, "go-build"))
	}
}

// keptFlags drops from GOFLAGS the flags, such as -race and -mod, that would
// make packages unfit to load.
func keptFlags(goFlags string) string {
	kept := []string{"-buildvcs=false"}
	for _, flag := range splitQuoted(goFlags) {
		name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if name == "tags" || name == "modcacherw" || name == "p" {
			kept = append(kept, flag)
		}
	}
	return Quote(kept...)
}

// Setting returns the user's value of a go env variable, such as GOMODCACHE.
func (t *Toolchain) Setting(name string) string { return t.settings[name] }

// Tool returns the path of "compile" or "link".
func (t *Toolchain) Tool(name string) string { return filepath.Join(t.settings["GOTOOLDIR"], name) }

// Folders returns the value of PathVariable that leads back to this toolchain.
func (t *Toolchain) Folders() string {
	folders := slices.Compact([]string{filepath.Dir(t.launcher), filepath.Dir(t.CC[0])})
	return strings.Join(folders, string(os.PathListSeparator))
}
