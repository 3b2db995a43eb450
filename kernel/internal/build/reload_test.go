package build

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// edit writes files, given as names and contents in turn, and reloads. It
// returns the paths of the new versions, which it loads.
func (n *notebook) edit(files ...string) (versions string, problems map[string]error) {
	n.t.Helper()
	writeFiles(n.t, n.dir, files...)
	reload, err := n.Reload(n.t.Context(), nil)
	must(n.t, err)
	paths := slices.Sorted(maps.Values(reload.Versions))
	if len(paths) > 0 {
		_, err = n.try(n.t.Context(), `import (_ "`+strings.Join(paths, `"; _ "`)+`"); func `+Entry+`() {}`)
		n.Reloaded(n.t.Context(), err)
	}
	return strings.Join(paths, " "), reload.Problems
}

func (n *notebook) expectReload(want string, files ...string) {
	n.t.Helper()
	if got, problems := n.edit(files...); got != want || len(problems) > 0 {
		n.t.Fatalf("after writing %q, reloaded %q with problems %v; want %q", files, got, problems, want)
	}
}

func (n *notebook) expectProblem(path, mention string, files ...string) {
	n.t.Helper()
	_, problems := n.edit(files...)
	mustMention(n.t, problems[path], mention)
}

func TestEditedPackagesLoadBesideTheOld(t *testing.T) {
	underEachLoader(t, func(t *testing.T) {
		const low = `package low
import "runtime"
type Box[T any] struct{ V T }
type Point struct{ X int }
type hidden int
var Calls int
func Where() string { pc, _, _, _ := runtime.Caller(0); return runtime.FuncForPC(pc).Name() }
func N() int { Calls++; return `
		n := openWithPackages(t, "low/low.go", low+"1 }",
			"high/high.go", `package high; import "m/low"; var Twice = 2 * low.N(); var P low.Point`,
			"later/later.go", `package later; import "m/low"; func Calls() int { return low.Calls }`,
			"apart/apart.go", `package apart; const N = 7`)
		n.expect(`import _ "m/apart"; `+printing("m/high", "p.Twice"), "2")
		n.expectReload("")
		n.expectReload("", "low/low.go", low+"1 }", "low/low_test.go", "package low", "low/notes.ipynb", "{}")
		n.expectReload("m/high~2 m/low~2", "low/low.go", low+"5 }")
		n.expect(`import (old "m/high"; low "m/low~2"); `+
			printing("m/high~2", `old.Twice, p.Twice, p.P == low.Point{}, low.Calls`), "2 10 true 1")
		n.expect(printing("m/low~2", `fmt.Sprintf("%T ", p.Box[p.Point]{}), p.Where()`), "low.Box[m/low.Point] m/low.Where")
		n.expect(`import low "m/low~2"; `+printing("m/later", "low.N(), p.Calls()"), "5 2")
		n.expectReload("m/high~3 m/later~2 m/low~3", "low/more.go",
			`package low; import "html"; var S = html.EscapeString("<")`)
		n.expect(printing("m/low~3", "p.S"), "&lt;")

		n.expectReload("m/high~4 m/later~3 m/low~4", "low/more.go", "package low; const S = 8",
			"high/more.go", `package high; import "m/between"; var S = between.S`,
			"between/between.go", `package between; import "m/low"; var S = low.S`)
		n.expect(printing("m/high~4", "p.S"), "8")

		n.startWorker()
		n.expect(`import "m/later"; `+printing("m/high", "p.Twice, later.Calls()"), "10 1")
	})
}

func TestPackageThatCannotReloadCostsNothing(t *testing.T) {
	n := openWithPackages(t, "a/a.go", "package a; const N = 1", "b/b.go", `package b; import "m/a"; var N int = a.N`,
		"c/c.go", "package c\n// #define N 3\nimport \"C\"\nconst N = C.N", "d/d.go", "package d; const N = ")
	n.expect(`import _ "m/c"; `+printing("m/b", "p.N"), "1")

	n.expectProblem("m/b", "a.go:2", "a/a.go", "package a\nconst N = nothing")
	n.expectError(printing("m/b", "p.N"), "a.go:2", "undefined: nothing")
	n.expect(printing("m/c", "p.N"), "3")
	n.expectReload("") // the user has been told
	n.expectReload("", "a/a.go", "package a; const N = 1")
	n.expect(printing("m/b", "p.N"), "1")

	n.expectProblem("m/a", "import cycle", "a/a.go", `package a; import "m/b"; var N = b.N`)
	n.expectProblem("m/a", "d.go:1", "a/a.go", `package a; import "m/d"; const N = d.N`)
	n.expectReload("m/a~2 m/b~2", "d/d.go", "package d; const N = 4")
	n.expect(printing("m/b~2", "p.N"), "4")

	n.expectProblem("m/b", "b.go:1", "a/a.go", `package a; const N = "text"`)
	n.expect(printing("m/a~3", "p.N"), "text")
	n.expectError(printing("m/b~2", "p.N"), "b.go:1")

	n.expectReload("m/b~3", "b/b.go", `package b; func init() { panic("no") }`)
	n.expectError(printing("m/b~2", "p.N"), "panic: no")
	n.expectReload("")
	n.expectReload("m/b~4", "b/b.go", `package b; const N = 5`)

	n.expectProblem("m/c", "cgo: %restart", "c/c.go", "package c\n// #define N 6\nimport \"C\"\nconst N = C.N")
	must(t, os.RemoveAll(filepath.Join(n.dir, "b")))
	n.expectProblem("m/b", filepath.Join(n.dir, "b"))
	n.startWorker()
	n.expect(printing("m/c", "p.N"), "6")
}

func TestAllThatAPackageIsMadeOfCounts(t *testing.T) {
	n := openWithPackages(t, "a/data/one.txt", "1", "a/a.go", `package a
import "embed"
//go:embed data
var data embed.FS
func Data() (all string) {
	files, _ := data.ReadDir("data")
	for _, f := range files { text, _ := data.ReadFile("data/" + f.Name()); all += string(text) }
	return all
}
func Shared() bool { var p []*int; for i := 0; i < 2; i++ { p = append(p, &i) }; return p[0] == p[1] }`,
		"a/plain.go", "//go:build !fancy\npackage a\nconst Kind = 1",
		"a/fancy.go", "//go:build fancy\npackage a\nconst Kind = 2")
	show := "p.Data(), p.Shared(), p.Kind"
	n.expect(printing("m/a", show), "1false 1")
	n.expectReload("m/a~2", "a/data/two.txt", "2", "a/data/_hidden", "3")
	n.expectReload("m/a~3", "a/data/one.txt", "4")
	n.expectReload("", "go.mod", "module m\n\ngo 1.26.1\n", "a/a_plan9.go", "package a")
	n.expectReload("m/a~4", "go.mod", "module m\ngo 1.21\n")
	mustMention(t, n.SetFlags(t.Context(), []string{"-race"}, nil), "-race", "only -tags")
	must(t, n.SetFlags(t.Context(), []string{"-tags", "fancy,other"}, nil))
	n.expectReload("m/a~5")
	n.expect(printing("m/a~5", show), "42true 2")
	if got := n.Flags(); !slices.Equal(got, []string{"-tags=fancy,other"}) {
		t.Errorf("the flags are %q", got)
	}
}

func TestModuleSetsTheRuntimesDefaults(t *testing.T) {
	underEachLoader(t, func(t *testing.T) {
		n := openWithPackages(t, "a/a.go", `package a
import "math/rand"
func Seeds() bool { rand.Seed(1); first := rand.Int(); rand.Seed(1); return rand.Int() == first }
func PanicsWithNil() (is bool) { defer func() { is = recover() == nil }(); panic(nil) }`)
		cell := `import "os"; ` + printing("m/a", `p.Seeds(), p.PanicsWithNil(), os.Getenv("GODEBUG")`)
		n.expect(cell, "false false")
		n.edit("go.mod", "module m\ngo 1.23\ngodebug panicnil=1\n")
		if told := fmt.Sprint(n.Notices(t.Context()), n.Notices(t.Context())); strings.Count(told, "%restart") != 1 {
			t.Errorf("the notices are %s", told)
		}
		n.startWorker()
		n.expect(cell, "true true")
		n.edit("go.mod", "module m\ngo 1.23\ngodebug nosuch=1\n")
		told := n.Notices(t.Context())
		if len(told) != 1 || !strings.HasSuffix(told[0], `ignored: unknown godebug "nosuch"`) {
			t.Errorf("the notices are %q", told)
		}
	})
}

// The module has 1,000 files in 100 packages, all loaded.
func BenchmarkLookingForEdits(b *testing.B) {
	n := openWithPackages(b, largeModule()...)
	n.expect(`import _ "m"; func `+Entry+`() {}`, "")
	settle(b, n.dir)
	n.expectReload("")
	for b.Loop() {
		n.expectReload("")
	}
}

func largeModule() (files []string) {
	root := "package m\n"
	for i := range 1000 {
		files = append(files, fmt.Sprintf("p%d/f%d.go", i/10, i), fmt.Sprintf("package p; const C%d = 0", i))
		root += fmt.Sprintf("import _ \"m/p%d\"\n", i/10)
	}
	return append(files, "m.go", root)
}

// settle makes all files an hour old. One that has just been written is read, not only asked for its time.
func settle(t testing.TB, dir string) {
	past := time.Now().Add(-time.Hour)
	must(t, filepath.Walk(dir, func(path string, _ os.FileInfo, _ error) error { return os.Chtimes(path, past, past) }))
}
