package build

import (
	"errors"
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
func ʹrun() { v = point{3, 4}; fmt.Print(f()) }`, "1")
	// The first cell never calls sum, but its copy of the type is the one in use.
	n.expect(shared+`
//go:noinline
func f() int { return 2 }
func ʹrun() { fmt.Printf("%d %T %v %d", f(), v, v.(point), v.(interface{ sum() int }).sum()) }`, "2 main.point {3 4} 7")
}

func TestPositionsNameTheCell(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(`import ("fmt"; "runtime")
func ʹrun() {
//line In[3]:2:1
_, file, line, _ := runtime.Caller(0); fmt.Print(file, ":", line) }`, "In[3]:2")

	err := n.expectError("func ʹrun() {\n//line In[4]:1:1\n_ = nothing }", "nothing")
	if failure, ok := errors.AsType[*CompileError](err); !ok || failure.Output != "In[4]:1:5: undefined: nothing" {
		t.Errorf("got %#v", err)
	}
}

func TestPackagesAreInitialisedOnce(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(`import "flag"; func ʹrun() { flag.Int("n", 7, "") }`, "")
	n.expect(`import ("flag"; "fmt"; "go/token"; "html")
func ʹrun() { fmt.Print(flag.Lookup("n").Value, token.Lookup("func").IsKeyword(), html.UnescapeString("&lt;")) }`, "7 true<")
}

func TestGonum(t *testing.T) {
	n := openNotebook(t, t.TempDir())
	n.expect(printing("gonum.org/v1/gonum/floats", "p.Dot([]float64{1, 2, 3}, []float64{4, 5, 6})"), "32")
}
