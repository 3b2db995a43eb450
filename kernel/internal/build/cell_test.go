package build

import (
	"errors"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCellsShareVariablesAndTypes(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	const shared = `
import ("fmt"; _ "unsafe")
type point struct{ x, y int }
func (p point) sum() int { return p.x + p.y }
//go:linkname v vars.v_1
var v any
var initialised = func() bool { panic("the cell's initialiser ran") }()
`
	n.expect(shared+`
//go:noinline
func f() int { return 1 }
func ʹcell() { v = point{3, 4}; fmt.Print(f()) }`, "1")
	// The first cell never calls sum, but its copy of the type is the one in use.
	n.expect(shared+`
//go:noinline
func f() int { return 2 }
func ʹcell() { fmt.Printf("%d %T %v %d", f(), v, v.(point), v.(interface{ sum() int }).sum()) }`,
		"2 main.point {3 4} 7")
}

func TestPositionsNameTheCell(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(`import ("fmt"; "runtime")
func ʹcell() {
//line In[3]:2:1
_, file, line, _ := runtime.Caller(0); fmt.Print(file, ":", line) }`, "In[3]:2")

	_, err := n.try(t.Context(), "func ʹcell() {\n//line In[4]:1:1\n_ = nothing }")
	if failure, ok := errors.AsType[*CompileError](err); !ok || failure.Output != "In[4]:1:5: undefined: nothing" {
		t.Errorf("got %#v", err)
	}
}

func TestPackagesAreInitialisedOnce(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(`import "flag"; func ʹcell() { flag.Int("n", 7, "") }`, "")
	n.expect(`import ("flag"; "fmt"; "go/token"; "html")
func ʹcell() { fmt.Print(flag.Lookup("n").Value, token.Lookup("func").IsKeyword(), html.UnescapeString("&lt;")) }`,
		"7 true<")
}

func TestPluginOfAPackageThatLinksToAnother(t *testing.T) {
	t.Setenv(LoaderVariable, "plugin")
	openNotebook(t, t.TempDir()).expect(`import _ "time/tzdata"; func ʹcell() {}`, "")
}

func TestGonum(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(printing("gonum.org/v1/gonum/floats", "p.Dot([]float64{1, 2, 3}, []float64{4, 5, 6})"), "32")
}

func TestReflectionHidesVersions(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	// With its suffix, this name needs a second byte for its length.
	long := strings.Repeat("n", 120)
	const old = `
import ("fmt"; "reflect"; _ "unsafe")
type km int
//go:linkname v vars.v_1
var v any
`
	n.expect(old+`func ʹcell() { v = []km{1}; fmt.Print(reflect.TypeOf(v)) }`, "[]main.km")
	n.expect(old+`
type kmʹ2 int
func (kmʹ2) Unit() kmʹ2 { return 1 }
type boxʹ13[T any] struct{ kmʹ2 "json:\"k\""; item T }
type `+long+`ʹ4 int
func ʹcell() {
	_, same := v.([]kmʹ2)
	box := boxʹ13[kmʹ2]{3, 4}
	fmt.Printf("%T %T %+v %s|", &map[string]kmʹ2{}, box, box, reflect.TypeOf(box).Field(0).Tag)
	fmt.Print(same, reflect.SliceOf(reflect.TypeFor[kmʹ2]()) == reflect.TypeFor[[]kmʹ2](),
		reflect.ValueOf(box).Method(0).Type())
	fmt.Printf("|%T kmʹ2", `+long+`ʹ4(0))
}`, `*map[string]main.km main.box[main.km] {km:3 item:4} json:"k"|false true func() main.km|main.`+long+" kmʹ2")
}

func TestLoadedCellsLeaveNoFiles(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	count := func() int {
		n.expect(`func ʹcell() {}`, "")
		entries, err := os.ReadDir(n.temp.Dir)
		must(t, err)
		return len(entries)
	}
	if first, second := count(), count(); second != first {
		t.Errorf("the notebook's folder grew from %d files to %d", first, second)
	}
}

// With BVTLAB_LONG_TESTS set this imports all public packages, else a few awkward ones.
func TestStandardPackagesImport(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	paths := []string{"embed", "os/signal", "os/user", "runtime/cgo", "time/tzdata", "unique", "unsafe", "weak"}
	if os.Getenv("BVTLAB_LONG_TESTS") != "" {
		all, err := n.Importable(t.Context())
		must(t, err)
		paths = slices.DeleteFunc(all, func(path string) bool { return strings.Contains(path, ".") })
		for some := range slices.Chunk(paths, 15) {
			n.expect(`import (_ "`+strings.Join(some, `"; _ "`)+`"); func ʹcell() {}`, "")
		}
	}
	n.expect(`import (_ "`+strings.Join(paths, `"; _ "`)+`"); import ("fmt"; "os/user"; "unique")
func ʹcell() { _, err := user.LookupId("0"); fmt.Print(err, unique.Make("a") == unique.Make("a")) }`, "<nil> true")
	for _, path := range paths {
		if pkg, err := n.Import(path); err != nil || pkg.Path() != path {
			t.Errorf("the types of %s: %v, %v", path, pkg, err)
		}
	}
}

func TestTypesHaveOneIdentity(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	must(t, n.Resolve(t.Context(), []string{"bufio"}, nil))
	bufio, err := n.Import("bufio")
	must(t, err)
	io, err := n.Import("io")
	must(t, err)
	newReader := bufio.Scope().Lookup("NewReader").(*types.Func)
	if newReader.Signature().Params().At(0).Type() != io.Scope().Lookup("Reader").Type() {
		t.Error("bufio and io disagree on io.Reader")
	}
	position := n.fset.Position(newReader.Pos())
	name := filepath.Base(position.Filename)
	i := slices.IndexFunc(n.Files("bufio"), func(file string) bool { return filepath.Base(file) == name })
	source, err := os.ReadFile(n.Files("bufio")[i])
	must(t, err)
	if line := strings.Split(string(source), "\n")[position.Line-1]; !strings.HasPrefix(line, "func NewReader(") {
		t.Errorf("%v is %q", position, line)
	}
}

// Unreadable export data stands in for that of a Go yet to come.
func TestTypesOfANewerGoComeFromSource(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	must(t, n.Resolve(t.Context(), []string{"bufio"}, nil))
	unreadable := *n.resolved["io"]
	unreadable.Types = os.DevNull
	n.resolved["io"] = &unreadable
	io, err := n.readNewerTypes("io")
	must(t, err)
	bufio, err := n.readNewerTypes("bufio")
	must(t, err)
	newReader := bufio.Scope().Lookup("NewReader").(*types.Func)
	if !n.fromSource[io] || n.fromSource[bufio] ||
		newReader.Signature().Params().At(0).Type() != io.Scope().Lookup("Reader").Type() {
		t.Errorf("from source: %v", n.fromSource)
	}
}

func TestBadImportPaths(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	for path, want := range map[string]string{
		"C": "C code", "./util": "go mod init", "-x": "malformed", "net/...": "malformed", "std": "not the path",
		"": "empty", "a b": "invalid char", "example.com/m@v1.0.0": "%get", "fnt": "not in std",
		"syscall/js": "build constraints",
	} {
		err := n.Resolve(t.Context(), []string{"fmt", path}, nil)
		failure, ok := errors.AsType[*ImportError](err)
		if !ok || failure.Path != path || !strings.Contains(failure.Reason, want) {
			t.Errorf("import %q: got %v; want an ImportError that mentions %q", path, err, want)
		}
	}
}

func BenchmarkWarmStart(b *testing.B) {
	config := Config{Sources: testSources(b), Dir: b.TempDir()}
	for b.Loop() {
		builder, err := Open(b.Context(), config, nil)
		must(b, err)
		_, err = builder.NewWorker(b.Context(), nil)
		must(b, err)
		must(b, builder.Resolve(b.Context(), []string{"fmt", "math/rand/v2"}, nil))
		_, err = builder.Imports(b.Context(), []string{"fmt", "math/rand/v2"})
		must(b, errors.Join(err, builder.Close()))
	}
}

func BenchmarkCell(b *testing.B) {
	n := openNotebook(b, b.TempDir())
	for b.Loop() {
		n.expect(printing("strings", `p.ToUpper("a")`), "A")
	}
}
