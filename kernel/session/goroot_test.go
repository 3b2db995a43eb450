package session_test

import (
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// beyondCells matches the programs that start processes, need cgo, or inspect
// their own stack or symbols.
var beyondCells = regexp.MustCompile(`"os/exec"|os\.StartProcess|import "C"|"runtime/cgo"|` +
	`runtime\.(Caller|Callers|Stack|FuncForPC|CallersFrames|MemProfile)\(|debug\.(Stack|PrintStack)\(`)

// knownToDiffer are the programs that do not behave as cells as they do under go run.
var knownToDiffer = []string{
	"nilptr.go", "zerosize.go", // they count on where a global variable lies
	"issue24491a.go", // it counts on //go:uintptrescapes
	"issue56990.go",  // testing.Main exits inside a library
}

// TestGoDistribution pastes the "// run" programs of $GOROOT/test into one
// session. Each checks itself, or has a .out file with what it must print.
// BVTLAB_GOROOT_TESTS is a pattern for the files to run, in place of a sample.
func TestGoDistribution(t *testing.T) {
	t.Parallel()
	programs := distributionPrograms(t)
	n, failed := newNotebook(t), 0
	for _, file := range programs {
		code, _ := os.ReadFile(file)
		want, _ := os.ReadFile(strings.TrimSuffix(file, ".go") + ".out")
		out := &outputs{}
		n.execute(string(code), out)
		if got := out.everything(); out.failure != nil || got != string(want) {
			failed++
			if !slices.Contains(knownToDiffer, filepath.Base(file)) {
				t.Errorf("%s gives\n%.600s\nwant\n%.200s", file, got, want)
			}
		}
		n.run("%reset")
	}
	t.Logf("%d of %d programs behave as under go run", len(programs)-failed, len(programs))
}

func distributionPrograms(t *testing.T) (programs []string) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "test")
	general, _ := filepath.Glob(filepath.Join(root, "*.go"))
	byTopic, _ := filepath.Glob(filepath.Join(root, "*", "*.go"))
	if len(general) == 0 {
		t.Skip("this Go installation has no test folder")
	}
	pattern := os.Getenv("BVTLAB_GOROOT_TESTS")
	const sampleEvery = 40
	eligible := 0
	for _, file := range append(general, byTopic...) {
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		builds, _ := build.Default.MatchFile(filepath.Split(file))
		if !builds || !strings.HasPrefix(string(code), "// run\n") || beyondCells.Match(code) {
			continue
		}
		eligible++
		if (pattern != "" || eligible%sampleEvery == 0) && regexp.MustCompile(pattern).MatchString(file) {
			programs = append(programs, file)
		}
	}
	if len(programs) == 0 {
		t.Fatal("no program is chosen")
	}
	return programs
}
