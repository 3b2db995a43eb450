package modules

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestCellModulesAreWhatCellsNeed(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}",
		OwnPath+"/bvt/...", OwnPath+"/kernel/display/...", "gonum.org/v1/gonum/optimize",
		"gonum.org/v1/plot/plotutil").Output()
	if err != nil {
		t.Fatal(err)
	}
	needed := slices.DeleteFunc(strings.Fields(string(out)), func(path string) bool { return path == OwnPath })
	slices.Sort(needed)
	needed = slices.Compact(needed)
	if !slices.Equal(needed, cellModules) {
		t.Errorf("cellModules should be %q", needed)
	}
}

func TestOwnLeavesOutTestsAndTheRest(t *testing.T) {
	o, err := readOwn(os.DirFS("../../../.."))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"kernel/internal/build/modules/own.go": false,
		"kernel/internal/worker/worker.go":     true,
		"bvt/table_test.go":                    false,
		"bvt/testdata/cosine30.csv":            false,
		"internal/cache/cache.go":              false,
	} {
		if _, got := o.files[name]; got != want {
			t.Errorf("%s included: %v", name, got)
		}
	}
	if len(o.requires) != len(cellModules) {
		t.Errorf("go.mod gives versions only for %v", o.requires)
	}
}
