package build

import (
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bvtlab/bvtlab/kernel/internal/build/sharedlib"
)

// These tests hold for each loader. Most run under the one that BVTLAB_LOADER names.

func underEachLoader(t *testing.T, test func(*testing.T)) {
	for _, loader := range []string{"plugin", "shared"} {
		if loader == "plugin" || sharedlib.Supported {
			t.Setenv(LoaderVariable, loader)
			t.Run(loader, test)
		}
	}
}

// openWithPackages opens a notebook in module "m", which has the given files.
func openWithPackages(t testing.TB, files ...string) *notebook {
	dir := t.TempDir()
	writeFiles(t, dir, append(files, "go.mod", "module m\ngo 1.26.0\n")...)
	return openNotebook(t, dir)
}

func TestTypesFromSeveralLibraries(t *testing.T) {
	n := openWithPackages(t, "box/box.go", `package box
import "fmt"
type Box[T any] struct{ V T }
func (b Box[T]) Get() T { return b.V }
func (b *Box[T]) Set(v T) { b.V = v }
type Name string
func (n Name) String() string { return "<" + string(n) + ">" }
// The compiler leaves the methods of these unnamed types to this package.
type Holder struct { Anonymous struct{ Name }; Tagged Box[struct{ N int "mail:a@b" }] }
func Same(struct{ fmt.Stringer }) {}`,
		"one/one.go", `package one; import "m/box"; func Make() any { return &box.Box[[]int]{V: []int{1}} }`,
		"two/two.go", `package two; import "m/box"
func Take(v any) []int { return v.(*box.Box[[]int]).Get() }
func Anonymous() any { var h box.Holder; h.Anonymous.Name = "two"; return h.Anonymous }`)
	n.expect(`import _ "m/box"; func ʹcell() {}`, "")
	n.expect(`import ("fmt"; "m/box"; "reflect")
func ʹcell() {
	var h box.Holder
	h.Anonymous.Name = "cell"
	h.Tagged.Set(h.Tagged.Get())
	box.Same(struct{ fmt.Stringer }{})
	fmt.Print(h.Anonymous, struct{ fmt.Stringer }{box.Name("x")}, reflect.ValueOf(h.Tagged).Method(0).Call(nil)[0])
}`, "<cell> <x> {0}")
	n.expect(printing("m/one", "p.Make()"), "&{[1]}")
	n.expect(`import ("fmt"; "m/box"; "m/one"; "m/two"; "reflect")
func ʹcell() {
	v := one.Make()
	v.(interface{ Set([]int) }).Set([]int{2})
	fmt.Print(two.Take(v), two.Anonymous(), reflect.PointerTo(reflect.TypeFor[box.Box[[]int]]()) == reflect.TypeOf(v))
}`, "[2] <two> true")
}

func TestVariablesOfImportedTypesAreScanned(t *testing.T) {
	// Large is too large for a stored pointer mask.
	n := openWithPackages(t, "large/large.go", `package large
type Pair struct { N int; P *[4]int }
type Large struct { Bytes [1 << 18]byte; Pairs [20000]Pair; Last *[4]int }`)
	const shared = `import ("fmt"; "m/large"; "runtime"; "weak"; _ "unsafe")
//go:linkname v vars.v_1
var v struct { large.Large; small large.Pair }
//go:linkname watched vars.watched_1
var watched []weak.Pointer[[4]int]
func watch() *[4]int { p := new([4]int); watched = append(watched, weak.Make(p)); return p }
func alive() { runtime.GC(); for _, w := range watched { fmt.Print(w.Value() != nil, " ") } }
`
	n.expect(shared+`func ʹcell() {
	v.Pairs[0].P, v.Pairs[19999].P, v.Last, v.small.P, _ = watch(), watch(), watch(), watch(), watch()
}`, "")
	n.expect(shared+`func ʹcell() { alive() }`, "true true true true false ")
}

// The first cell makes the runtime build a method table that the second has ready-made.
func TestInterfacesConvertedBeforeTheirCell(t *testing.T) {
	underEachLoader(t, interfacesConvertedBeforeTheirCell)
}

func interfacesConvertedBeforeTheirCell(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("method tables are unified on Linux only")
	}
	n := openNotebook(t, t.TempDir())
	const shared = `import ("fmt"; _ "unsafe")
type T int
func (T) String() string { return "t" }
//go:linkname s vars.s_1
var s fmt.Stringer
//go:noinline
func convert(v any) fmt.Stringer { return v.(fmt.Stringer) }
`
	n.expect(shared+`func ʹcell() { s = convert(T(1)) }`, "")
	for range 2 {
		n.expect(shared+`
type U int
func (U) String() string { return "u" }
var table = []fmt.Stringer{T(1)}
func ʹcell() {
	_, ok := s.(T)
	fmt.Print(ok, s == T(1), s == table[0], convert(T(1)) == s)
	switch s.(type) { case U: fmt.Print(" U"); case T: fmt.Print(" T") }
}`, "true true true true T")
	}
}

func TestLoadingBesideGoroutinesAndTheCollector(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	const shared = `import ("fmt"; "reflect"; "runtime"; "sync/atomic"; _ "unsafe")
type link struct{ next *link }
func (l *link) String() string { return "link" }
//go:linkname stop vars.stop_1
var stop atomic.Bool
//go:linkname done vars.done_1
var done chan string
func deep(n int) *link { if n == 0 { runtime.GC(); return nil }; return &link{deep(n - 1)} }
func churn() {
	var last string
	for again := true; again; again = !stop.Load() {
		last = fmt.Sprint(deep(300), " ", reflect.SliceOf(reflect.TypeOf(deep(1))))
	}
	done <- last
}
`
	n.expect(shared+`func ʹcell() { done = make(chan string); go churn() }`, "")
	for _, path := range []string{"html", "go/token", "encoding/base32"} {
		n.expect(`import _ "`+path+`"; `+shared+`func ʹcell() { go churn() }`, "")
	}
	n.expect(shared+`func ʹcell() { stop.Store(true); for range 4 { fmt.Print(<-done, ";") } }`,
		strings.Repeat("link []*main.link;", 4))
}

func TestEveryFunctionHasItsName(t *testing.T) {
	n := openWithPackages(t, "a/a.go", `package a
import "runtime"
//go:noinline
func Caller() string { return name(1) + " " + name(2) }
func name(skip int) string { pc, _, _, _ := runtime.Caller(skip); return runtime.FuncForPC(pc).Name() }`)
	n.expect(printing("m/a", "p.Caller()"), "m/a.Caller main.cell")
}

func TestDeadCodeMayCallWhatDoesNotExist(t *testing.T) {
	n := openWithPackages(t, "a/a.go", `package a
import _ "unsafe"
//go:linkname gone runtime.removedLongAgo
func gone()
func Dead() { gone() }
func deadAssembly()
var Alive = len([]func(){})`, "a/a.s", "TEXT ·deadAssembly(SB), $0-0\n\tCALL ·neverWritten(SB)\n\tRET\n")
	n.expect(printing("m/a", "p.Alive"), "0")
}

// longTest skips a test that takes minutes, or needs the network.
func longTest(t *testing.T) {
	if os.Getenv("BVTLAB_LONG_TESTS") == "" {
		t.Skip("set BVTLAB_LONG_TESTS to run")
	}
}

func TestStandardPackagesInAnyOrder(t *testing.T) {
	longTest(t)
	for seed := range uint64(3) {
		n := openNotebook(t, t.TempDir())
		paths, err := n.Importable(t.Context())
		must(t, err)
		paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, ".") })
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		for _, path := range paths {
			n.expect(`import _ "`+path+`"; func ʹcell() {}`, "")
		}
		n.expect(`import ("crypto/sha512"; "fmt"; "io"; "net/http"; "net/http/httptest"; "runtime/pprof"; "testing")
func ʹcell() {
	fmt.Print(pprof.StartCPUProfile(io.Discard), " ")
	defer pprof.StopCPUProfile()
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	response, err := server.Client().Get(server.URL)
	fmt.Print(response.StatusCode, err, sha512.Sum512(nil)[0], testing.AllocsPerRun(1, func() {}) < 100)
}`, "<nil> 404 <nil> 207 true")
	}
}

func TestWidelyUsedModules(t *testing.T) {
	longTest(t)
	archive, err := txtar.ParseFile("testdata/modules.txt")
	must(t, err)
	for _, file := range archive.Files {
		t.Run(strings.ReplaceAll(file.Name, "/", "_"), func(t *testing.T) {
			text := strings.TrimSpace(string(file.Data))
			last := strings.LastIndexByte(text, '\n') + 1
			n := openNotebook(t, t.TempDir())
			must(t, n.Get(t.Context(), []string{file.Name}, nil))
			got, err := n.try(t.Context(), `import "fmt"; `+text[:last]+"var _ = fmt.Print; func "+Entry+"() { check() }")
			if err != nil || strings.TrimSpace(got) != text[last:] {
				t.Errorf("printed %q, with error %v; want %q", got, err, text[last:])
			}
		})
	}
}

// The runtime has a pointer mask of its own for their frames, which it needs when a stack grows.
func TestFunctionsMadeByReflection(t *testing.T) { underEachLoader(t, functionsMadeByReflection) }

func functionsMadeByReflection(t *testing.T) {
	openNotebook(t, t.TempDir()).expect(`import ("fmt"; "reflect"; "runtime")
type T int
func (t T) Plus(n *int) int { return int(t) + deep(2000) + *n }
func deep(n int) int { if n == 0 { runtime.GC(); return 0 }; return deep(n - 1) }
func ʹcell() {
	n := 2
	method := reflect.ValueOf(T(1)).Method(0).Interface().(func(*int) int)
	made := reflect.MakeFunc(reflect.TypeOf(method),
		func(in []reflect.Value) []reflect.Value { return reflect.ValueOf(method).Call(in) })
	done := make(chan int)
	go func() { done <- method(&n) }()
	fmt.Print(<-done, made.Interface().(func(*int) int)(&n))
}`, "3 3")
}

// A plugin's copy of a function that the worker has is a jump, which must pass for the function's start.
func TestPluginsUseTheWorkersFunctions(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("plugins are whole elsewhere")
	}
	t.Setenv(LoaderVariable, "plugin")
	n := openNotebook(t, t.TempDir())
	const cell = `import ("fmt"; "reflect"; "runtime"; "strings")
func ʹcell() {
	for range 100 { go runtime.GC() }
	runtime.GC()
	fmt.Print(strings.ToUpper("a"), runtime.FuncForPC(reflect.ValueOf(strings.Fields).Pointer()).Name())
}`
	n.expect(cell, "Astrings.Fields")
	library, err := n.Cell(t.Context(), []byte("package main; "+cell))
	must(t, err)
	content, err := os.ReadFile(library.Path)
	must(t, err)
	if strings.Contains(string(content), "runtime.gcBgMarkWorker\x00") {
		t.Error("the cell has a collector of its own")
	}
}
