package editor

import (
	"context"
	"fmt"
	"go/build"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// standardSources is a Store with the source of the standard library, and nothing compiled.
type standardSources struct{}

func (standardSources) Compiled(path string) *types.Package {
	if path == "unsafe" {
		return types.Unsafe
	}
	return nil
}

func (s standardSources) Files(path string) []string {
	if path != "builtin" && path != "unsafe" {
		return nil
	}
	return []string{filepath.Join(s.Folder(path), path+".go")}
}

func (standardSources) Folder(path string) string {
	return filepath.Join(build.Default.GOROOT, "src", path)
}

func (standardSources) Importable() []string {
	return []string{"context", "encoding/csv", "encoding/json", "text/tabwriter"}
}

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

// editedNotebook has checked some cells, as if they had run.
func editedNotebook(t *testing.T) Notebook {
	n := Notebook{Scope: scope.New(token.NewFileSet()), Library: &Library{}}
	n.Library.Use(t.Context(), standardSources{})
	for i, text := range []string{edited, "type Old struct{ After int }"} {
		cell := syntax.Cell{Name: fmt.Sprintf("In[%d]", i+1), Text: text}
		code, err := syntax.Parse(n.Scope.Fset(), text, cell.Position(0))
		if err != nil {
			t.Fatal(err)
		}
		unit, err := n.Scope.Check(code, n.Library, scope.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var reached []int
		for number := range unit.Bindings {
			reached = append(reached, number)
		}
		n.Scope, _ = unit.Commit(reached)
	}
	return n
}

// atCursor removes the ‸ from code, and returns its offset.
func atCursor(code string) (string, int) {
	before, after, _ := strings.Cut(code, "‸")
	return before + after, len(before)
}

func (n Notebook) completeAt(marked string) (start int, matches []Match) {
	code, cursor := atCursor(marked)
	return n.Complete(code, cursor, func(string) (int, []Match) { return 0, nil })
}

const point = "Move Norm X Y label"

// completions holds what each cell offers. A list that starts with + need not be whole.
var completions = map[string]string{
	"points[0].‸":                                     point,
	"(&Point{}).‸":                                    point,
	"apply(origin(), func(p Point) { p.‸":             point,
	"func f() { for _, pt := range points { pt.‸ } }": point,
	"go func() { if true { points[0].‸":               point,
	"p := origin()\np.‸\nfmt.Println(p)":              point,

	"poi‸": "points", "σ‸": "σmax", "ori‸": "origin", "lim‸": "limit", "Poi‸": "Point",
	"ct‸": "ctx", "appe‸": "append", "fallt‸": "fallthrough", "strc‸": "strconv",
	"distu‸": "distuv", "‸": "+points len fmt", "POINTS‸": "points", "poi‸nts": "points",
	"12‸": "", "1.‸": "", "nothing.‸": "", ".‸": "",

	"origin().‸": "Norm X Y label", "Point.‸": "Norm",
	`pins["a"].‸`: "Colour Move Mutex Norm Point X Y label", "var p Pin\np.Lo‸": "Lock",
	"Box[Point]{}.Get().N‸": "Norm", "old.‸": "Before", "Old{}.‸": "After",
	"ctx.Do‸": "Done", "errors.New(`x`).‸": "Error",
	"time.Now().\n\tAdd(1).\n\tYe‸": "Year YearDay", "any(1).(Point).N‸": "Norm",
	"func f[T fmt.Stringer](v T) { v.‸": "String",

	"strings.ToUpp‸": "ToUpper ToUpperSpecial",
	"strings.toupp‸": "ToUpper ToUpperSpecial", "unsafe.Si‸": "Sizeof",
	"rand.Int‸": "+IntN", "import \"math/rand\"\nrand.Int‸": "+Intn",
	"import s \"sort\"\ns.Ints‸": "Ints IntsAreSorted",
	"import . \"math\"\nHyp‸":    "Hypot", "import \"no.such/pkg\"\npoi‸": "points",
	"strings := origin()\nstrings.N‸": "Norm", "tar.NewReader(nil).Ne‸": "Next",
	"h, _ := tar.NewReader(nil).Next()\nh.ModTime.Yea‸": "Year YearDay",

	"func f(count int) (total int) { cou‸":              "count",
	"func f() { { inner := 1 }; inn‸; innermost := 2 }": "",
	"func f(points string) { points.‸":                  "", "func (p Pin) f() { p.Col‸\n}": "Colour",
	"late‸\nfunc later() {}\nlatest := 1":              "later",
	"switch v := any(1).(type) {\ncase Point:\n\tv.N‸": "Norm",
	"func f() {}\nfunc f() { poi‸":                     "points",

	"Point{‸": "X Y label", "Point{X: 1, ‸}": "Y label", "[]*Point{{la‸": "label",
	"Point{X: lim‸": "limit", "Point{1, lim‸": "limit",
	"image.Point{\n\tX: 1,\n\t‸\n}": "Y", "Point{‸: 1}": "X Y label",
	"map[int]int{lim‸": "limit",

	"if origin().N‸": "Norm", "if p := origin(); p.N‸": "Norm",
	"if p := origin().N‸": "Norm", "for i := 0; i < origin().N‸": "Norm",
	"for _, p := range poi‸": "points", "switch {\ncase origin().N‸": "Norm",
	"defer origin().N‸": "Norm", "m := map[time.Dur‸": "Duration",
	"func f(a int, b bytes.Buf‸": "Buffer", "type T struct {\n\tp Poi‸": "Point",
	"fmt.Println(len(points), []any{origin().N‸": "Norm",
	"x := := 1\np := origin()\np.N‸":             "Norm",
	"fmt.Println(1\np := origin()\np.N‸":         "Norm", "}\np := origin()\np.N‸\n)(": "Norm",
	"func f(p Point) {\n\tif x = = 1 {\n\t\t1 +* /\n\t}\n\tp.N‸": "Norm",
	"func f(p Point) {\n\tfor := , p.N‸":                         "Norm",
	"func broken() {\n\nfunc f(p Point) {\n\tp.N‸\n\treturn ) }": "Norm",
	"package main\n\nfunc main() {\n\tfmt.Printl‸\n}":            "Println",
	"p := origin()\r\np.N‸\r\n":                                  "Norm",

	"// poi‸": "", "/* poi‸ */": "", "x := 1 // strings.‸": "", `"poi‸"`: "", "'p‸": "",
	"/* a */ poi‸": "points", "// a\npoi‸": "points",
	`import "encoding/cs‸`:                        "encoding/csv",
	"import (\n\t\"os\"\n\tc \"encoding/cs‸\"\n)": "encoding/csv",
	`import "tabwr‸"`:                             "text/tabwriter",

	"x := 7 %lim‸": "limit",
}

func TestComplete(t *testing.T) {
	n := editedNotebook(t)
	for code, want := range completions {
		_, matches := n.completeAt(code)
		some, partial := strings.CutPrefix(want, "+")
		var got []string
		for _, m := range matches {
			if strings.Contains(m.Text+m.Signature, syntax.Mark) || m.Kind == "" {
				t.Errorf("%q offers %+v", code, m)
			}
			if !partial || slices.Contains(strings.Fields(some), m.Text) {
				got = append(got, m.Text)
			}
		}
		if text := strings.Join(got, " "); text != some {
			t.Errorf("%q offers %.300q, want %q", code, text, want)
		}
	}
}

func TestCompletionsHaveKindsAndSignatures(t *testing.T) {
	n := editedNotebook(t)
	for code, want := range map[string]string{
		"1 + poi‸":        "4 {points variable []Point}",
		"ori‸":            "0 {origin function func() Point}",
		"lim‸":            "0 {limit constant = 10}",
		"old.B‸":          "4 {Before property int}",
		"o2 := old\no2‸":  "10 {o2 variable Old}",
		"strings.Repe‸":   "8 {Repeat function func(s string, count int) string}",
		"time.Dur‸":       "5 {Duration type int64}",
		"cs‸":             `0 {csv module "encoding/csv"}`,
		`import "contex‸`: "8 {context module }",
	} {
		start, matches := n.completeAt(code)
		if got := fmt.Sprint(start, " ", strings.Trim(fmt.Sprint(matches), "[]")); got != want {
			t.Errorf("%q gives %s, want %s", code, got, want)
		}
	}
}

// slowSources lets the time for an answer run out whenever package list is read.
type slowSources struct {
	standardSources
	runOut func()
}

func (s *slowSources) Folder(path string) string {
	if path == "container/list" && s.runOut != nil {
		s.runOut()
	}
	return s.standardSources.Folder(path)
}

func TestAnswerOutOfTimeIsEmptyAndTheNextGoesOn(t *testing.T) {
	n := Notebook{Scope: scope.New(token.NewFileSet()), Library: &Library{}}
	for try, want := range []string{"[]", "[{Weekday function func() time.Weekday}]"} {
		ctx, cancel := context.WithCancel(t.Context())
		store := &slowSources{}
		n.Library.Use(ctx, store)
		store.runOut = cancel
		_, matches := n.completeAt("import (\"container/list\"; \"time\")\nvar l list.List\ntime.Now().Week‸")
		cancel()
		if got := fmt.Sprint(matches); got != want {
			t.Errorf("try %d gives %s, want %s", try+1, got, want)
		}
	}
}

func TestInspect(t *testing.T) {
	n := editedNotebook(t)
	const repeat = "func Repeat(s string, count int) string\n\nRepeat returns a new string"
	for code, wants := range map[string][]string{
		"strings.Rep‸eat":                 {repeat, `import "strings"`},
		"strings.Repeat(‸":                {repeat},
		`strings.Repeat("a‸`:              {repeat},
		`x := strings.Repeat("a", 1+‸)`:   {repeat},
		`strings.Repeat(fmt.Sprint(1), ‸`: {repeat},
		`strings.Repeat("a", 2)‸`:         {repeat},
		"s := ``\nstrings.Repeat(s‸":      {"var s string", repeat},
		"‸origin()":                       {"func origin() Point\n\norigin returns the zero Point", "declared in In[1]"},
		"points‸":                         {"var points []Point\n\npoints is the route."},
		"points[0].X‸":                    {"field X float64\n\nX runs east."},
		"points[0].Norm‸":                 {"func (p Point) Norm() float64\n\nNorm is the distance"},

		"Point{X: 1, ‸": {"type Point struct {", "label string", "func (p *Point) Move(dx float64)", "Point is a place"},

		"old‸":            {"var old Old"},
		"limit‸":          {"const limit = 10"},
		"ctx‸":            {"var ctx context.Context", "interrupt"},
		"apply[int](‸":    {"func apply[T any](v T, f func(T))"},
		"Box[int]{}.Get‸": {"func (b Box[T]) Get() T"},
		"// Fresh is new.\nfunc Fresh(n int) {}\nFresh(‸": {"Fresh is new."},
		"func f(n int) { n‸++ }":                          {"var n int"},

		"append(‸":               {"func append(slice []Type, elems ...Type) []Type", "appends elements"},
		"error‸":                 {"Error() string"},
		"float64‸":               {"IEEE"},
		"nil‸":                   {"zero value"},
		"unsafe.Sizeof‸":         {"size in bytes"},
		"sort‸":                  {"package sort", "Package sort provides"},
		"so‸rt.Ints":             {"package sort"},
		`import "encoding/c‸sv"`: {"RFC 4180"},
		"math.Pi‸":               {"const Pi = 3.14159"},
		"io.EOF‸":                {"var EOF error", "no more input"},
		"os.Stdout.Write‸":       {"func (f *File) Write("},

		"strings.Builder‸":          {"type Builder struct", "func (b *Builder) Len() int", "efficiently build"},
		"csv.Reader{}.Comma‸":       {"field Comma rune", "field delimiter"},
		"io.Reader(nil).Read‸":      {"Read(p []byte) (n int, err error)"},
		"tar.NewReader(nil).Next(‸": {"func (tr *Reader) Next() (*Header, error)", "advances to the next entry"},
		"nothing‸":                  nil,
		"// origin‸":                nil,
		"‸":                         nil,
		"1 + ‸":                     nil,
		"strings.Nothing‸":          nil,
	} {
		help := n.Inspect(atCursor(code))
		got := Text(help)
		if wants == nil && help != nil || strings.Contains(got, syntax.Mark) {
			t.Errorf("%q gives\n%s", code, got)
		}
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%q gives\n%s\nwant %q in it", code, got, want)
			}
		}
	}
}

func TestMarkdownKeepsDollarSigns(t *testing.T) {
	const want = "```go\nfunc origin() Point\n```\n\n" +
		"origin returns the zero Point, for <span>$</span>1 or <span>$</span>2.\n\n`declared in In[1]`\n"
	if got := Markdown(editedNotebook(t).Describe("origin")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
