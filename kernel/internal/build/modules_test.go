package build

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// A proxy is a module proxy in a folder. It is the only source of modules, and
// has a module cache of its own.
type proxy struct {
	t   *testing.T
	dir string
}

func newProxy(t *testing.T) proxy {
	p := proxy{t, t.TempDir()}
	t.Setenv("GOPROXY", (&url.URL{Scheme: "file", Path: p.dir}).String())
	t.Setenv("GONOPROXY", "none")
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")
	more := []string{"more/more.go", "package more; const N = 2"}
	p.publish("example.com/lib", "v1.0.0", "", `package lib; func Version() string { return "1.0" }`, more...)
	p.publish("example.com/lib", "v1.1.0", "", `package lib; func Version() string { return "1.1" }`, more...)
	p.publish("example.com/app", "v1.0.0", "require example.com/lib v1.1.0",
		`package app; import "example.com/lib"; var Uses = lib.Version()`)
	return p
}

// publish takes further files as names and contents in turn.
func (p proxy) publish(path, version, requires, source string, more ...string) {
	goMod := "module " + path + "\ngo 1.21\n" + requires + "\n"
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for file := range slices.Chunk(append(more, "go.mod", goMod, "source.go", source), 2) {
		name, content := file[0], file[1]
		f, err := w.Create(path + "@" + version + "/" + name)
		must(p.t, err)
		_, err = f.Write([]byte(content))
		must(p.t, err)
	}
	must(p.t, w.Close())
	dir := filepath.Join(p.dir, path, "@v")
	list, _ := os.ReadFile(filepath.Join(dir, "list"))
	writeFiles(p.t, dir, "list", string(list)+version+"\n", version+".mod", goMod, version+".zip", archive.String(),
		version+".info", `{"Version":"`+version+`"}`)
}

// openOffline opens a notebook whose bvtlab needs no other module, so that the proxy need not have gonum.
func openOffline(t *testing.T, dir string, requires ...string) *notebook {
	sources := testSources(t)
	sources["go.mod"].Data = []byte("module github.com/bvtlab/bvtlab\ngo 1.26.0\n" + strings.Join(requires, "\n"))
	sources["go.sum"].Data = nil
	return openConfig(t, Config{Sources: sources, Dir: dir})
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

var libVersion = printing("example.com/lib", "p.Version()")

func TestImportFetches(t *testing.T) {
	newProxy(t)
	n := openOffline(t, t.TempDir())
	mustMention(t, n.ResolveCached([]string{"example.com/lib"}), "example.com/lib")
	_, err := n.try(t.Context(), `import (_ "example.com/lib"; _ "example.com/absent")`)
	if failure, ok := errors.AsType[*ImportError](err); !ok || failure.Path != "example.com/absent" {
		t.Errorf("blamed %#v", err)
	}
	n.expect(libVersion, "1.1")
	if !slices.Contains(n.progress, "downloading example.com/lib v1.1.0") {
		t.Errorf("progress was %q", n.progress)
	}
	paths, err := n.Importable(t.Context())
	must(t, err)
	if !slices.Contains(paths, "example.com/lib") || !slices.Contains(paths, "net/http") ||
		slices.Contains(paths, "internal/abi") {
		t.Errorf("importable are %q", paths)
	}
}

func TestModuleInTheCacheNeedsNoNetwork(t *testing.T) {
	p := newProxy(t)
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.FileServer(http.Dir(p.dir)).ServeHTTP(w, r)
	}))
	defer server.Close()
	t.Setenv("GOPROXY", server.URL)
	// Of v1.1.0 the cache gets the go.mod and no source.
	first := openOffline(t, t.TempDir())
	must(t, first.Get(t.Context(), []string{"example.com/lib@v1.0.0"}, nil))
	download := exec.Command("go", "list", "-m", "-json", "example.com/lib@v1.1.0")
	download.Dir = t.TempDir()
	must(t, download.Run())

	requests.Store(0)
	openOffline(t, t.TempDir()).expect(libVersion, "1.0")
	n := openOffline(t, t.TempDir())
	must(t, n.Get(t.Context(), []string{"example.com/lib@v1.0.0"}, nil))
	if n := requests.Load(); n != 0 {
		t.Errorf("the proxy got %d requests", n)
	}
	must(t, n.Get(t.Context(), []string{"example.com/lib@latest"}, nil))
	n.expect(libVersion, "1.1")

	server.Close()
	must(t, openOffline(t, t.TempDir()).Get(t.Context(), []string{"example.com/lib@latest"}, nil))
}

func TestIndirectDependencyKeepsItsVersion(t *testing.T) {
	p := newProxy(t)
	p.publish("example.com/old", "v1.0.0", "require example.com/lib v1.0.0",
		`package old; import "example.com/lib"; var Uses = lib.Version()`)
	p.publish("example.com/other", "v1.0.0", "", "package other; const N = 1")
	must(t, openOffline(t, t.TempDir()).Get(t.Context(), []string{"example.com/lib@v1.1.0"}, nil))

	n := openOffline(t, t.TempDir())
	n.expect(printing("example.com/old", "p.Uses"), "1.0")
	n.expect(printing("example.com/other", "p.N"), "1")
	n.expect(printing("example.com/lib/more", "p.N"), "2")
	n.expect(libVersion, "1.0")
}

func TestConstraintsRaisesNoModule(t *testing.T) {
	p := newProxy(t)
	files := []string{"constraints/c.go", "package constraints; const N = 1"}
	p.publish("golang.org/x/exp", "v0.0.0-20231110203233-9a3e6036ecaa", "", "package exp", files...)
	p.publish("golang.org/x/exp", "v0.1.0", "require example.com/lib v1.1.0", "package exp", files...)
	dir := t.TempDir()
	writeFiles(t, dir, "go.mod", "module mine\ngo 1.22\nrequire example.com/lib v1.0.0")
	n := openOffline(t, dir)
	n.expect(libVersion, "1.0")
	n.expect(printing("golang.org/x/exp/constraints", "p.N"), "1")
}

func TestAssemblyThatCannotBeLoadedGivesWayToGo(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the assembly is for amd64")
	}
	const assembly = "TEXT ·Form(SB), 4, $0-8\nMOVQ $0, R15\nADDQ ·one(SB), R15\nMOVQ R15, ret+0(FP)\nRET\n"
	forms := func(fast, pure string) []string {
		return []string{
			"fast_amd64.s", "//go:build " + fast + "\n" + assembly,
			"fast_amd64.go", "//go:build " + fast + "\npackage p; var one = 1; func Form() int",
			"pure.go", "//go:build " + pure + "\npackage p; func Form() int { return 2 }",
		}
	}
	p := newProxy(t)
	p.publish("example.com/tagged", "v1.0.0", "", "package p", forms("!noasm", "noasm")...)
	p.publish("example.com/bare", "v1.0.0", "", "package p", forms("amd64", "ignore")...)
	dir := t.TempDir()
	writeFiles(t, dir, append(forms("amd64", "!amd64"), "go.mod", "module mine\ngo 1.22",
		"b/b.go", `package b; import p "example.com/tagged"; var N = p.Form()`,
		"b/other.go", "//go:build noasm\npackage b; func init() { N = 0 }")...)
	for range 2 { // the second finds the first's packages in the cache
		n := openOffline(t, dir)
		n.expect(printing("example.com/tagged", "p.Form()"), "2")
		n.expect(`import "mine/b"; `+printing("mine", "p.Form(), b.N"), "2 2")
		n.expectReload("")
		if n.IsLocal("example.com/tagged") || !strings.HasPrefix(n.Files("example.com/tagged")[0], os.Getenv("GOMODCACHE")) {
			t.Errorf("the module's files are %q", n.Files("example.com/tagged"))
		}
		n.expectError(printing("example.com/bare", "p.Form()"), "R15")
	}
}

func TestGetPins(t *testing.T) {
	newProxy(t)
	n := openOffline(t, t.TempDir())
	get := func(query string) error { return n.Get(t.Context(), []string{query}, nil) }
	mustMention(t, get("example.com/lib@v1.9.0"), "v1.9.0")
	mustMention(t, get("-u"), "module@version")
	mustMention(t, get("fmt"), "fmt")
	must(t, get("example.com/lib@v1.0.0"))
	n.expect(libVersion, "1.0")
	must(t, get("example.com/lib@v1.0.0"))
	mustMention(t, get("example.com/lib@latest"), "%restart", "v1.0.0", "v1.1.0")
	n.expectError(printing("example.com/app", "p.Uses"), "pinned at v1.0.0", "%get example.com/lib@v1.1.0")
	n.expect(libVersion, "1.0")

	n.Restarting()
	n.startWorker()
	n.expect(libVersion, "1.1")
	n.expect(printing("example.com/app", "p.Uses"), "1.1")
}

func TestInsideModule(t *testing.T) {
	newProxy(t)
	dir := filepath.Join(t.TempDir(), "my project")
	writeFiles(t, dir,
		"m/go.mod", "module mine/v2\ngo 1.20\nrequire (\nexample.com/lib v1.0.0\nexample.com/side v1.0.0\n)\n"+
			"replace example.com/side => ../side",
		"m/internal/sum/sum.go", `package sum
// #cgo CFLAGS: -fvisibility=hidden
// static int total; static int add(int n) { return total += n; }
import "C"
import ("example.com/lib"; "example.com/side")
func Add(n int) int { return int(C.add(C.int(n))) }
var Uses = lib.Version() + side.Name`,
		"m/notebooks/a.ipynb", "{}",
		"side/go.mod", "module example.com/side",
		"side/side.go", `package side; const Name = "side"`)
	before := contents(t, dir)
	n := openOffline(t, filepath.Join(dir, "m/notebooks"))
	n.expect(printing("mine/v2/internal/sum", "p.Uses, p.Add(2)"), "1.0side2")
	n.expect(printing("mine/v2/internal/sum", "p.Add(3)"), "5")
	n.expectError(printing("example.com/app", "p.Uses"), "import example.com/app", "restart",
		"needs example.com/lib@v1.1.0")
	n.expectError(`import _ "mine/v2/internal/some"`, "no folder", "my project/m/internal/some")
	n.expect(libVersion, "1.0")
	if !maps.Equal(contents(t, dir), before) {
		t.Error("the user's files changed")
	}
}

func TestPackageWithCXX(t *testing.T) {
	if _, err := exec.LookPath("c++"); err != nil {
		t.Skip("no C++ compiler")
	}
	newProxy(t)
	dir := t.TempDir()
	writeFiles(t, dir, "go.mod", "module mine\ngo 1.22",
		"a.cc", `int *start = new int(1); extern "C" int caught() { try { throw 6; } catch (int n) { return n + *start; } }`,
		"a.go", "package mine\n// int caught();\nimport \"C\"\nfunc Caught() int { return int(C.caught()) }")
	openOffline(t, dir).expect(printing("mine", "p.Caught()"), "7")
}

func TestPanicInInitialiser(t *testing.T) {
	newProxy(t)
	dir := t.TempDir()
	writeFiles(t, dir, "go.mod", "module mine\ngo 1.22",
		"bad/bad.go", `package bad; import "mine/good"; func init() { panic(good.N) }`,
		"good/good.go", `package good; var N = len(make(chan int)) + 42`)
	n := openOffline(t, dir)
	n.expectError(`import _ "mine/bad"`, "panic: 42")
	n.expectError(`import _ "mine/bad"`, "mine/bad", "restart")
	n.expect(printing("mine/good", "p.N"), "42")
	n.expectReload("mine/bad~2", "bad/bad.go", "package bad; var N = 1")
	n.expect(printing("mine/bad~2", "p.N"), "1")

	// What a failed version brought along can still be imported.
	const uses = `package bad; import "example.com/lib"; var N = lib.Version()`
	n.expectReload("mine/bad~3", "bad/bad.go", uses+`; func init() { panic(N) }`)
	n.expectReload("mine/bad~4", "bad/bad.go", uses)
	n.expect(printing("mine/bad~4", "p.N"), "1.1")
}

func TestWorkspace(t *testing.T) {
	newProxy(t)
	dir := t.TempDir()
	writeFiles(t, dir,
		"go.work", "go 1.22\nuse ./a\nuse ./b\nreplace example.com/lib => ./fork",
		"a/go.mod", "module example.com/a\ngo 1.22\nrequire example.com/lib v1.0.0\n"+
			"replace example.com/lib v1.0.0 => ./absent",
		"a/a.go", `package a; import ("example.com/b"; "example.com/lib"); var Uses = b.Name + lib.Version()`,
		"b/go.mod", "module example.com/b\ngo 1.22",
		"b/b.go", `package b; const Name = "b"`,
		"fork/go.mod", "module example.com/lib",
		"fork/lib.go", `package lib; func Version() string { return "fork" }`)
	openOffline(t, filepath.Join(dir, "b")).expect(printing("example.com/a", "p.Uses"), "bfork")
}

func TestVendorFolder(t *testing.T) {
	newProxy(t)
	dir := t.TempDir()
	writeFiles(t, dir,
		"go.mod", "module mine\ngo 1.22\nrequire (\nexample.com/private v1.0.0\nexample.com/unused v1.0.0\n)",
		"vendor/modules.txt", "# example.com/private v1.0.0\n## explicit; go 1.22\nexample.com/private\n"+
			"# example.com/unused v1.0.0\n## explicit\n",
		"vendor/example.com/private/p.go", `package private; func Sum() (n int) { for i := range 4 { n += i }; return }`)
	n := openOffline(t, dir)
	n.expect(printing("example.com/private", "p.Sum()"), "6")
	n.expectReload("example.com/private~2", "vendor/example.com/private/q.go", "package private; var N = min(1, 2)")
}

func TestUsersVersionOverrulesOurs(t *testing.T) {
	p := newProxy(t)
	for _, version := range []string{"v0.1.0", "v0.2.0", "v0.3.0"} {
		p.publish("gonum.org/v1/gonum", version, "", `package gonum; const Version = "`+version+`"`)
	}
	p.publish("gonum.org/v1/plot", "v0.2.0", "require gonum.org/v1/gonum v0.2.0\nrequire example.com/lib v1.1.0",
		`package plot; import ("gonum.org/v1/gonum"; "example.com/lib"); var Uses = gonum.Version + " " + lib.Version()`)
	ours := []string{
		"require gonum.org/v1/gonum v0.2.0", "require gonum.org/v1/plot v0.2.0", "require example.com/kernel-only v1.0.0",
	}
	for _, c := range []struct{ requires, want string }{
		{"", "v0.2.0 1.1"},
		{"require gonum.org/v1/gonum v0.1.0\nrequire example.com/lib v1.0.0", "v0.1.0 1.0"},
		{"require gonum.org/v1/gonum v0.3.0", "v0.3.0 1.1"},
	} {
		dir := t.TempDir()
		writeFiles(t, dir, "go.mod", "module mine\ngo 1.22\n"+c.requires)
		openOffline(t, dir, ours...).expect(printing("gonum.org/v1/plot", "p.Uses"), c.want)
	}
}

func TestUnusableModuleSparesOtherImports(t *testing.T) {
	newProxy(t)
	t.Setenv("GOTOOLCHAIN", "local")
	cases := map[string]string{"module mine\nrequire (": "go.mod:2", "module mine\ngo 1.999": "needs go1.999"}
	for goMod, want := range cases {
		dir := t.TempDir()
		writeFiles(t, dir, "go.mod", goMod, "a.go", "package mine")
		n := openOffline(t, dir)
		n.expectError(`import _ "mine"`, want)
		must(t, n.Resolve(t.Context(), []string{"container/ring"}, nil))
	}
}
