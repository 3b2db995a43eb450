package debugger

import (
	"reflect"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// The numbers are those of murmur2 in @jupyterlab/debugger 4.6.
func TestCellPathIsJupyterLabs(t *testing.T) {
	for text, hash := range map[string]string{
		"":              "2647265900",
		"x":             "1723045736",
		"x++":           "3049285167",
		"x := 1":        "3807047849",
		"f(x)":          "3317682737",
		"σ := \"😀\"\nσ": "3914318601",
	} {
		if got := cellPath(text); got != pathPrefix+hash+pathSuffix {
			t.Errorf("%q is at %s, want %s", text, got, hash)
		}
	}
}

func TestRenamedLeavesFieldsAndText(t *testing.T) {
	meanings := map[string]string{"x": "vars.v1", "n": "*nʹʹ"}
	got, err := renamed(`len(x.x[n]) > 0 && y == "x"`, func(name string) string { return meanings[name] })
	if want := `len((vars.v1).x[(*nʹʹ)]) > 0 && y == "x"`; got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDescribeCutsLongValues(t *testing.T) {
	long := delve.Variable{Kind: reflect.Slice, Len: 5000}
	for range delve.MaxElements {
		long.Children = append(long.Children, delve.Variable{Kind: reflect.Int, Value: "12"})
	}
	if got := describe(long); !strings.HasSuffix(got, "12, …]") || len(got) > 2*describedBytes {
		t.Errorf("got %s", got)
	}
}

func TestSwitchedOffItAnswersAndAttachesNothing(t *testing.T) {
	d := New(func(event any) { t.Errorf("it published %v", event) })
	defer d.Close()
	for request, succeeds := range map[string]bool{
		`{"command": "debugInfo"}`:        true,
		`{"command": "inspectVariables"}`: true,
		`{"command": "next"}`:             false,
		`{"command": "stepBack"}`:         false,
		`{"command": 7}`:                  false,
	} {
		if reply := d.Answer([]byte(request)); reply["success"] != succeeds {
			t.Errorf("%s got %v", request, reply)
		}
	}
}
