package session_test

import (
	"go/format"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// exported runs cells, which lines of -- part, and exports them. It returns what
// the cells that succeed show, and what %export says.
func (n *notebook) exported(cells string) (shown string, export *outputs) {
	for cell := range strings.SplitSeq(cells, "\n--\n") {
		out := &outputs{}
		n.execute(cell, out)
		if fails := strings.Contains(cell, "// fails"); fails != (out.failure != nil) {
			n.t.Fatalf("%s\n\ngives\n\n%s", cell, out.everything())
		}
		if !strings.HasPrefix(cell, "%cd") && out.failure == nil {
			shown += out.shown()
		}
	}
	export = &outputs{}
	n.execute("%export "+filepath.Join(n.dir, "main.go"), export)
	return shown, export
}

func (n *notebook) read(name string) string {
	n.t.Helper()
	text, err := os.ReadFile(filepath.Join(n.dir, name))
	if err != nil {
		n.t.Fatal(err)
	}
	return string(text)
}

// TestExportedPrograms exports the cells of testdata/export/*.txt. The program must
// print what they show, and read as the file's last part says, if it has one.
func TestExportedPrograms(t *testing.T) {
	files, err := filepath.Glob("testdata/export/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			cells, want, exact := strings.Cut(string(text), "\n==\n")
			if _, got, _ := strings.Cut(checkExport(t, cells), "\n\n"); exact && got != want {
				t.Errorf("the program is\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// checkExport returns the program for cells, which must print what they show.
func checkExport(t *testing.T, cells string) string {
	n := newNotebook(t)
	shown, export := n.exported(cells)
	if export.failure != nil {
		t.Fatalf("%s\n\ngives\n\n%s", cells, export.everything())
	}
	program := n.read("main.go")
	tidy, err := format.Source([]byte(program))
	if err != nil || string(tidy) != program || strings.Contains(program, "ʹ") {
		t.Errorf("the program is not tidy (%v):\n%s", err, program)
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", "main.go")
	cmd.Dir = n.dir
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != shown || shown == "" {
		t.Errorf("%s\nprints (%v)\n%s\nwhere the notebook shows\n%s", program, err, got, shown)
	}
	return program
}

// stepsAfter returns the commands that an %export prints.
func (n *notebook) stepsAfter(export string) string {
	_, steps, _ := strings.Cut(n.run(export), "To run it:\n\n")
	return steps
}

func shell(t *testing.T, script, dir string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	got, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n\nfails: %v\n%s", script, err, got)
	}
	return strings.TrimSpace(string(got))
}

// The folder is moved away from the notebook, and nothing is fetched.
func TestExportWithModulesBuildsByItsSteps(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("%%writefile go.work\ngo 1.26")
	const pinned = "github.com/google/uuid@v1.6.0"
	n.run("%get " + pinned)
	shown := n.run("import \"github.com/google/uuid\"\nfmt.Println(uuid.Nil)\nbvt.Penguins().Head(2)")
	n.run(`%export "it's new/my analysis.go"`)
	steps := n.stepsAfter(`%export "it's new/my analysis.go"`)
	if got := shell(t, steps, "/"); got != shown || !strings.Contains(got, "Adelie") {
		t.Errorf("the program prints\n%s\nwhere the notebook shows\n%s", got, shown)
	}
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(filepath.Join(n.dir, "it's new"), moved); err != nil {
		t.Fatal(err)
	}
	_, afterCd, _ := strings.Cut(steps, "\n")
	got := shell(t, "rm *.bin\n"+afterCd+"\ngo version -m *.bin", moved)
	if !strings.HasPrefix(got, shown) || !strings.Contains(got, "=>\t"+strings.Replace(pinned, "@", "\t", 1)) {
		t.Errorf("once moved, the program and its versions are\n%s", got)
	}
}

func TestExportOfRandomRedefinitions(t *testing.T) {
	t.Parallel()
	changes := []string{
		"const c = #", "func f() int { return c*# + int(x) }", "func g() int { y++; return f() - # }",
		"x := int32(#)", "x := # + int(x)", "var x int", "x, y := int64(y), #", "y += #", "var y = #",
		"type T struct{ n int; _ [#]byte }", "func (t T) m() int { return t.n + g() + # }", "v := T{n: #}", "v.n++",
	}
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 0))
		cells := []string{"const c = 1\nx, y := 1, 1\nfunc f() int { return 0 }\nfunc g() int { return 0 }\n" +
			"type T struct{ n int }\nfunc (T) m() int { return 0 }\nv := T{}"}
		for range 12 {
			for range 2 {
				cells = append(cells, strings.ReplaceAll(changes[random.IntN(len(changes))], "#", strconv.Itoa(random.IntN(4))))
			}
			cells = append(cells, "sum := f() + g() + v.m()\nfmt.Println(sum, c, x, y)")
		}
		checkExport(t, strings.Join(cells, "\n--\n"))
	}
}

// Package export tests the reasons for a refusal, and the care for existing files.
func TestExportWritesNothingIfItCannot(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	for cells, want := range map[string]string{
		"n := 0\n--\nfor { n++; panic(n) } // fails\n--\nn": "failed half way and may have changed n",
		"// nothing": "no Go code has run",
	} {
		_, export := n.exported("%reset\n--\n" + cells)
		if export.failure == nil || !strings.Contains(export.everything(), want) {
			t.Errorf("%s\n\ngives\n\n%s\n\nwant %q in it", cells, export.everything(), want)
		}
		if left, _ := os.ReadDir(n.dir); len(left) > 0 {
			t.Fatalf("%s\n\nleaves %v", cells, left)
		}
	}
}

func TestExportAfterAReload(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("%%writefile go.mod\nmodule survey")
	n.run("%%writefile geo/geo.go\npackage geo\nfunc Old() int { return 1 }")
	n.run("import \"survey/geo\"\nfirst := geo.Old()")
	n.run("%%writefile -a geo/geo.go\nfunc New() int { return 2 }")
	n.run("first + geo.New()")
	if got := shell(t, n.stepsAfter("%export out/main.go"), "/"); got != "3" {
		t.Errorf("the program prints %s", got)
	}
}
