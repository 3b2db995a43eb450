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

// Package editor tests the answers about Go. These are of magics, files and compiled packages.
const edited = `
type Point struct { X, Y float64; label string }
func (p Point) Norm() float64 { return math.Hypot(p.X, p.Y) }
func (p *Point) Move(dx float64) { p.X += dx }

// origin returns the zero Point.
func origin() Point { return Point{} }
const limit = 10
points := []Point{{X: 1}}`

func editedNotebook(t *testing.T) *notebook {
	n := newNotebook(t)
	n.run(edited)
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
	// A list that starts with + need not be whole.
	for code, want := range map[string]string{
		`import "gonum.org/v1/gonum/ma‸`: "+gonum.org/v1/gonum/mat",
		"import \"os\"\nos.Open(\"dat‸":  "data/ dates.txt", `os.Open("data/c‸")`: "cars.csv",
		"%ti‸": "%time %timeit", "%%ti‸": "%%time %%timeit", "x := 1\n%wh‸": "%who",
		"%‸": "+%help %%sh", "%%‸": "+%%sh", "%time‸": "%time %timeit",
		"%time poi‸": "points", "%timeit origin().N‸": "Norm",
		"%%time\np := origin()\np.N‸": "Norm", "%time ‸": "+points",
		"!ls\np := origin()\n%who\n%% -a\np.N‸": "Norm", "%cd da‸": "data/",
		"%cd data/my n‸": "my notes/", "%cd ‸": "data/", "!cat data/c‸": "cars.csv",
		"%%writefile dat‸": "data/ dates.txt", "%%writefile a\npoi‸": "",
		"%env PAT‸": "+PATH", "%who poi‸": "", "poi‸?": "points", "%rm poi‸": "points",
		"%run dat‸": "data/ dates.txt", "%prun poi‸": "points", "//gonb:%wh‸": "%who",
		"%%writefile -a dat‸": "data/ dates.txt",
	} {
		some, partial := strings.CutPrefix(want, "+")
		var got []string
		for _, m := range n.complete(code).Matches {
			if !partial || slices.Contains(strings.Fields(some), m.Text) {
				got = append(got, m.Text)
			}
		}
		if text := strings.Join(got, " "); text != some {
			t.Errorf("%q offers %.300q, want %q", code, text, want)
		}
	}

	for code, want := range map[string]string{
		"math.Hyp‸":   "5-8 {Hypot function func(p float64, q float64) float64}",
		" %exp‸":      "1-5 {%export magic FILE.go}",
		"%cd data/m‸": "9-10 {my notes/ path }",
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
	for code, want := range map[string]string{
		"%time strings.Repeat(‸": "Repeat returns a new string",
		"%tim‸eit f()":           "many times",
		"math.Hypot‸":            "Hypot returns",
		"append(‸":               "appends elements",
	} {
		for _, mimeType := range []string{"text/plain", "text/markdown"} {
			if got := n.inspect(code, mimeType); !strings.Contains(got, want) {
				t.Errorf("%q gives\n%s\nwant %q in it", code, got, want)
			}
		}
	}

	for code, want := range map[string]string{
		"origin?": "returns the zero Point", "?Point.Move": "func (p *Point) Move", "fmt.Println??": "Println formats",
		"%cd?": "%cd [FOLDER]", "%%sh?": "shell script", "math/rand?": "package rand", "math/rand.Intn?": "func Intn(",
		"nothing?": "nothing is known by the name nothing", "%whom?": "did you mean %who",
	} {
		out := &outputs{}
		n.execute(code, out)
		if !strings.Contains(out.everything(), want) {
			t.Errorf("%s gives\n%s\nwant %q in it", code, out.everything(), want)
		}
	}
}

func TestEditingLeavesNoTrace(t *testing.T) {
	t.Parallel()
	n := editedNotebook(t)
	const cell = "import rand \"math/rand\"\ntype Point struct{ Z int }\n" +
		"func origin() string { return `a` }\npoints := 1\n" +
		"%time for i := range 3 { fmt.Println(origin(), \"σ\", Point{Z: i}.Z) } // done"
	for cursor := range cell {
		for _, code := range []string{cell, cell[:cursor]} {
			if c := n.Complete(t.Context(), code, cursor); c.Start < 0 || c.Start > c.End || c.End != cursor {
				t.Fatalf("at %d of %q, the completion is of %d-%d", cursor, code, c.Start, c.End)
			}
			n.Inspect(t.Context(), code, cursor)
		}
	}
	got := n.run("points = append(points, origin())\nfmt.Println(points, rand.IntN(1))")
	if got != "[{1 0 } {0 0 }] 0" {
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
		got := fmt.Sprint(n.complete(cell+"‸").Matches, n.complete(cell+field+".Se‸").Matches)
		if got != "[{"+field+" property *rpc.Call}] [{ServiceMethod property string}]" {
			t.Errorf("the completions are %s", got)
		}
		if got := n.inspect(cell+field+"‸", "text/plain"); !strings.Contains(got, field+" is a way.") {
			t.Errorf("the help is %s", got)
		}
	}
}
