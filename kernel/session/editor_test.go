package session_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/session"
)

const edited = `
// Point is a place on a map.
type Point struct {
	// X runs east.
	X, Y float64
	label string
}

// Norm is the distance from the origin.
func (p Point) Norm() float64 { return math.Hypot(p.X, p.Y) }
func (p *Point) Move(dx float64) { p.X += dx }

type Pin struct { *Point; sync.Mutex; Colour string }
type Box[T any] struct{ Item T }
func (b Box[T]) Get() T { return b.Item }

// origin returns the zero Point, for $1 or $2.
func origin() Point { return Point{} }
func apply[T any](v T, f func(T)) { f(v) }
const limit = 10

// points is the route.
points := []Point{{X: 1}}
pins := map[string]Pin{}
var σmax = 2.5
type Old struct{ Before int }
var old Old`

func editedNotebook(t *testing.T) *notebook {
	n := newNotebook(t)
	n.run(edited)
	n.run("type Old struct{ After int }")
	for _, name := range []string{"data/cars.csv", "data/my notes/a.txt", "dates.txt"} {
		path := filepath.Join(n.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return n
}

// atCursor removes the ‸ from code, and returns its offset.
func atCursor(code string) (string, int) {
	before, after, _ := strings.Cut(code, "‸")
	return before + after, len(before)
}

func (n *notebook) complete(marked string) session.Completion {
	code, cursor := atCursor(marked)
	return n.Complete(n.t.Context(), code, cursor)
}

func (n *notebook) inspect(marked, mimeType string) (text string) {
	code, cursor := atCursor(marked)
	if data := n.Inspect(n.t.Context(), code, cursor); data != nil {
		if err := json.Unmarshal(data[mimeType], &text); err != nil {
			n.t.Fatal(err)
		}
	}
	return text
}

func TestComplete(t *testing.T) {
	t.Parallel()
	n := editedNotebook(t)
	const point = "Move Norm X Y label"
	// A list that starts with + need not be whole.
	for code, want := range map[string]string{
		"poi‸": "points", "σ‸": "σmax", "ori‸": "origin", "lim‸": "limit", "Poi‸": "Point", "ct‸": "ctx",
		"appe‸": "append", "fallt‸": "fallthrough", "strc‸": "strconv", "distu‸": "distuv", "‸": "+points len fmt",
		"POINTS‸": "points", "poi‸nts": "points", "12‸": "", "1.‸": "", "nothing.‸": "", ".‸": "",

		"points[0].‸": point, "origin().‸": "Norm X Y label", "(&Point{}).‸": point, "Point.‸": "Norm",
		`pins["a"].‸`: "Colour Move Mutex Norm Point X Y label", "var p Pin\np.Lo‸": "Lock",
		"Box[Point]{}.Get().N‸": "Norm", "old.‸": "Before", "Old{}.‸": "After", "ctx.Do‸": "Done",
		"errors.New(`x`).‸": "Error", "time.Now().\n\tAdd(1).\n\tYe‸": "Year YearDay", "any(1).(Point).N‸": "Norm",
		"func f[T fmt.Stringer](v T) { v.‸": "String", "apply(origin(), func(p Point) { p.‸": point,

		"strings.ToUpp‸": "ToUpper ToUpperSpecial", "strings.toupp‸": "ToUpper ToUpperSpecial", "unsafe.Si‸": "Sizeof",
		"rand.Int‸": "+IntN", "import \"math/rand\"\nrand.Int‸": "+Intn", "import s \"sort\"\ns.Ints‸": "Ints IntsAreSorted",
		"import . \"math\"\nHyp‸": "Hypot", "import \"no.such/pkg\"\npoi‸": "points", "strings := origin()\nstrings.N‸": "Norm",
		"tar.NewReader(nil).Ne‸": "Next", "h, _ := tar.NewReader(nil).Next()\nh.ModTime.Yea‸": "Year YearDay",

		"func f(count int) (total int) { cou‸": "count", "func f() { for _, pt := range points { pt.‸ } }": point,
		"func f() { { inner := 1 }; inn‸; innermost := 2 }": "", "func f(points string) { points.‸": "",
		"func (p Pin) f() { p.Col‸\n}": "Colour", "late‸\nfunc later() {}\nlatest := 1": "later",
		"switch v := any(1).(type) {\ncase Point:\n\tv.N‸": "Norm", "func f() {}\nfunc f() { poi‸": "points",

		"Point{‸": "X Y label", "Point{X: 1, ‸}": "Y label", "[]*Point{{la‸": "label", "Point{X: lim‸": "limit",
		"Point{1, lim‸": "limit", "image.Point{\n\tX: 1,\n\t‸\n}": "Y", "Point{‸: 1}": "X Y label", "map[int]int{lim‸": "limit",

		"if origin().N‸": "Norm", "if p := origin(); p.N‸": "Norm", "if p := origin().N‸": "Norm", "for i := 0; i < origin().N‸": "Norm",
		"for _, p := range poi‸": "points", "switch {\ncase origin().N‸": "Norm", "defer origin().N‸": "Norm",
		"m := map[time.Dur‸": "Duration", "func f(a int, b bytes.Buf‸": "Buffer", "type T struct {\n\tp Poi‸": "Point",
		"fmt.Println(len(points), []any{origin().N‸": "Norm", "go func() { if true { points[0].‸": point,
		"x := := 1\np := origin()\np.N‸": "Norm", "fmt.Println(1\np := origin()\np.N‸": "Norm", "}\np := origin()\np.N‸\n)(": "Norm",
		"func f(p Point) {\n\tif x = = 1 {\n\t\t1 +* /\n\t}\n\tp.N‸": "Norm", "func f(p Point) {\n\tfor := , p.N‸": "Norm",
		"func broken() {\n\nfunc f(p Point) {\n\tp.N‸\n\treturn ) }": "Norm", "p := origin()\np.‸\nfmt.Println(p)": point,
		"package main\n\nfunc main() {\n\tfmt.Printl‸\n}": "Println", "p := origin()\r\np.N‸\r\n": "Norm",

		"// poi‸": "", "/* poi‸ */": "", "x := 1 // strings.‸": "", `"poi‸"`: "", "'p‸": "", "/* a */ poi‸": "points", "// a\npoi‸": "points",
		`import "encoding/cs‸`: "encoding/csv", "import (\n\t\"os\"\n\tc \"encoding/cs‸\"\n)": "encoding/csv",
		`import "tabwr‸"`: "text/tabwriter", `import "gonum.org/v1/gonum/ma‸`: "+gonum.org/v1/gonum/mat",
		"import \"os\"\nos.Open(\"dat‸": "data/ dates.txt", `os.Open("data/c‸")`: "cars.csv",

		"%ti‸": "%time %timeit", "%%ti‸": "%%time %%timeit", "x := 1\n%wh‸": "%who", "%‸": "+%help %%sh", "%%‸": "+%%sh", "%time‸": "%time %timeit",
		"%time poi‸": "points", "%timeit origin().N‸": "Norm", "%%time\np := origin()\np.N‸": "Norm", "%time ‸": "+points",
		"!ls\np := origin()\n%who\n%% -a\np.N‸": "Norm", "%cd da‸": "data/", "%cd data/my n‸": "my notes/", "%cd ‸": "data/",
		"!cat data/c‸": "cars.csv", "%%writefile dat‸": "data/ dates.txt", "%%writefile a\npoi‸": "", "%env PAT‸": "+PATH",
		"%who poi‸": "", "x := 7 %lim‸": "limit", "poi‸?": "points",
	} {
		c := n.complete(code)
		var got []string
		for _, m := range c.Matches {
			if got = append(got, m.Text); strings.Contains(m.Text+m.Signature, "ʹ") || m.Kind == "" {
				t.Errorf("%q offers %+v", code, m)
			}
		}
		text := strings.Join(got, " ")
		if some, partial := strings.CutPrefix(want, "+"); partial {
			if !slices.ContainsFunc(strings.Fields(some), func(name string) bool { return !slices.Contains(got, name) }) {
				text = want
			}
		}
		if text != want {
			t.Errorf("%q offers %.300q, want %q", code, text, want)
		}
	}

	for code, want := range map[string]string{
		"1 + poi‸":        "4-7 {points variable []Point}",
		"ori‸":            "0-3 {origin function func() Point}",
		"lim‸":            "0-3 {limit constant = 10}",
		"old.B‸":          "4-5 {Before property int}",
		"o2 := old\no2‸":  "10-12 {o2 variable Old}",
		"strings.Repe‸":   "8-12 {Repeat function func(s string, count int) string}",
		"time.Dur‸":       "5-8 {Duration type int64}",
		"cs‸":             `0-2 {csv module "encoding/csv"}`,
		" %exp‸":          "1-5 {%export magic FILE.go}",
		"%cd data/m‸":     "9-10 {my notes/ path }",
		`import "contex‸`: "8-14 {context module }",
	} {
		c := n.complete(code)
		if got := fmt.Sprintf("%d-%d %s", c.Start, c.End, strings.Trim(fmt.Sprint(c.Matches), "[]")); got != want {
			t.Errorf("%q gives %s, want %s", code, got, want)
		}
	}
}

func TestInspect(t *testing.T) {
	t.Parallel()
	n := editedNotebook(t)
	const repeat = "func Repeat(s string, count int) string\n\nRepeat returns a new string"
	for code, wants := range map[string][]string{
		"strings.Rep‸eat": {repeat, `import "strings"`}, "strings.Repeat(‸": {repeat}, `strings.Repeat("a‸`: {repeat},
		`x := strings.Repeat("a", 1+‸)`: {repeat}, `strings.Repeat(fmt.Sprint(1), ‸`: {repeat}, `strings.Repeat("a", 2)‸`: {repeat},
		"s := ``\nstrings.Repeat(s‸": {"var s string", repeat}, "%time strings.Repeat(‸": {repeat},
		"‸origin()":       {"func origin() Point\n\norigin returns the zero Point", "declared in In[1]"},
		"points‸":         {"var points []Point\n\npoints is the route."},
		"points[0].X‸":    {"field X float64\n\nX runs east."},
		"points[0].Norm‸": {"func (p Point) Norm() float64\n\nNorm is the distance"},
		"Point{X: 1, ‸":   {"type Point struct {", "label string", "func (p *Point) Move(dx float64)", "Point is a place"},
		"old‸":            {"var old Old"}, "limit‸": {"const limit = 10"}, "ctx‸": {"var ctx context.Context", "interrupt"},
		"apply[int](‸": {"func apply[T any](v T, f func(T))"}, "Box[int]{}.Get‸": {"func (b Box[T]) Get() T"},
		"// Fresh is new.\nfunc Fresh(n int) {}\nFresh(‸": {"Fresh is new."}, "func f(n int) { n‸++ }": {"var n int"},
		"append(‸": {"func append(slice []Type, elems ...Type) []Type", "appends elements"}, "error‸": {"Error() string"},
		"float64‸": {"IEEE"}, "nil‸": {"zero value"}, "unsafe.Sizeof‸": {"size in bytes"},
		"sort‸": {"package sort", "Package sort provides"}, "so‸rt.Ints": {"package sort"}, `import "encoding/c‸sv"`: {"RFC 4180"},
		"math.Pi‸": {"const Pi = 3.14159"}, "io.EOF‸": {"var EOF error", "no more input"}, "os.Stdout.Write‸": {"func (f *File) Write("},
		"strings.Builder‸":          {"type Builder struct", "func (b *Builder) Len() int", "efficiently build"},
		"csv.Reader{}.Comma‸":       {"field Comma rune", "field delimiter"},
		"io.Reader(nil).Read‸":      {"Read(p []byte) (n int, err error)"},
		"tar.NewReader(nil).Next(‸": {"func (tr *Reader) Next() (*Header, error)", "advances to the next entry"},
		"%tim‸eit f()":              {"%timeit CODE", "many times"},
		"nothing‸":                  nil, "// origin‸": nil, "‸": nil, "1 + ‸": nil, "strings.Nothing‸": nil,
	} {
		got := n.inspect(code, "text/plain")
		if wants == nil && got != "" || strings.Contains(got, "ʹ") {
			t.Errorf("%q gives\n%s", code, got)
		}
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%q gives\n%s\nwant %q in it", code, got, want)
			}
		}
	}
	want := "```go\nfunc origin() Point\n```\n\norigin returns the zero Point, for <span>$</span>1 or <span>$</span>2.\n\n`declared in In[1]`\n"
	if got := n.inspect("origin‸", "text/markdown"); got != want {
		t.Errorf("the Markdown is %q, want %q", got, want)
	}

	for code, want := range map[string]string{
		"origin?": "returns the zero Point", "?Point.Move": "func (p *Point) Move", "fmt.Println??": "Println formats", "%cd?": "%cd [FOLDER]", "%%sh?": "shell script",
		"math/rand?": "package rand", "math/rand.Intn?": "func Intn(", "nothing?": "nothing is known by the name nothing", "%whom?": "did you mean %who",
	} {
		out := &outputs{}
		if n.execute(code, out); !strings.Contains(out.everything(), want) {
			t.Errorf("%s gives\n%s\nwant %q in it", code, out.everything(), want)
		}
	}
}

func TestEditingLeavesNoTrace(t *testing.T) {
	t.Parallel()
	n := editedNotebook(t)
	const cell = "import rand \"math/rand\"\ntype Point struct{ Z int }\nfunc origin() string { return `a` }\npoints := 1\n" +
		"%time for i := range 3 { fmt.Println(origin(), \"σ\", Point{Z: i}.Z) } // done"
	for cursor := range cell {
		for _, code := range []string{cell, cell[:cursor]} {
			if c := n.Complete(t.Context(), code, cursor); c.Start < 0 || c.Start > c.End || c.End != cursor {
				t.Fatalf("at %d of %q, the completion is of %d-%d", cursor, code, c.Start, c.End)
			}
			n.Inspect(t.Context(), code, cursor)
		}
	}
	if got := n.run("points = append(points, origin())\nfmt.Println(points, rand.IntN(1))"); got != "[{1 0 } {0 0 }] 0" {
		t.Errorf("afterwards the notebook gives %s", got)
	}
}

func TestCompletesPackagesThatWereNeverCompiled(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("%%writefile go.mod\nmodule survey")
	const cell = "import \"survey/geo\"\ngeo.Home()."
	for _, field := range []string{"North", "South"} {
		n.run("%%writefile geo/geo.go\npackage geo\nimport \"net/rpc\"\nfunc Home() (p place) { broken }\n" +
			"type place struct {\n// " + field + " is a way.\n" + field + " *rpc.Call\nhidden int }")
		for range 100 { // each try goes on from the one before, however slow the machine
			if n.complete(cell+"‸").Matches != nil {
				break
			}
		}
		if got := fmt.Sprint(n.complete(cell+"‸").Matches, n.complete(cell+field+".Se‸").Matches); got != "[{"+field+" property *rpc.Call}] [{ServiceMethod property string}]" {
			t.Errorf("the completions are %s", got)
		}
		if got := n.inspect(cell+field+"‸", "text/plain"); !strings.Contains(got, field+" is a way.") {
			t.Errorf("the help is %s", got)
		}
	}
}
