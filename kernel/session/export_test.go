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
	if tidy, err := format.Source([]byte(program)); err != nil || string(tidy) != program || strings.Contains(program, "ʹ") {
		t.Errorf("the program is not tidy (%v):\n%s", err, program)
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", "main.go")
	cmd.Dir = n.dir
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != shown || shown == "" {
		t.Errorf("%s\nprints (%v)\n%s\nwhere the notebook shows\n%s", program, err, got, shown)
	}
	return program
}

// The folder is moved away from the notebook, and nothing is fetched.
func TestExportWithModulesBuildsByItsSteps(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("%%writefile go.work\ngo 1.26")
	const pinned = "github.com/google/uuid@v1.6.0"
	shown := n.run("%get " + pinned + "\nimport \"github.com/google/uuid\"\nfmt.Println(uuid.Nil)\nbvt.Penguins().Head(2)")
	n.run(`%export "it's new/my analysis.go"`)
	_, steps, _ := strings.Cut(n.run(`%export "it's new/my analysis.go"`), "To run it:\n\n")
	run := func(script, dir string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
		got, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n\nfails: %v\n%s", script, err, got)
		}
		return strings.TrimSpace(string(got))
	}
	if got := run(steps, "/"); got != shown || !strings.Contains(got, "Adelie") {
		t.Errorf("the program prints\n%s\nwhere the notebook shows\n%s", got, shown)
	}
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(filepath.Join(n.dir, "it's new"), moved); err != nil {
		t.Fatal(err)
	}
	_, afterCd, _ := strings.Cut(steps, "\n")
	got := run("rm *.bin\n"+afterCd+"\ngo version -m *.bin", moved)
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

func TestExportSaysWhyItCannot(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	for cells, want := range map[string]string{
		"type km int\nkm(1)\n--\nfunc (km) String() string { return `far` }":                                "method String of km through an interface, and In[",
		"type t int\nfunc (t) m() {}\nvar i interface{ m() } = t(0)\ni.m()\n--\nfunc (t) m() { print() }":   "redefined it afterwards",
		"func f() int { return 1 }\ng := func() int { return f() }\n--\nfunc f() int { return 2 }\n--\ng()": "uses g, which may hold the function literal",
		"type t int\nfmt.Printf(`%T`, t(1))\n--\ntype t string":                                             "could show through %T",
		"n := 0\n--\nfor { n++; panic(n) } // fails\n--\nn":                                                 "failed half way and may have changed n",
		"order := binary.BigEndian\nfunc f() { _ = order }":                                                 "cannot name its type, binary.bigEndian",
		"os.Exit(0)\n--\n1": "may call os.Exit",
		"flag.Int(`n`, 1, ``);\n--\nflag.Int(`n`, 1, ``);":                                             `both define the flag "n"`,
		"type t int\nfunc (t) m() {}\ng := func() { t(0).m() }\n--\nfunc (t) m() { print() }\n--\ng()": "it depends on t.m",
		"// nothing": "no Go code has run",
	} {
		if _, export := n.exported("%reset\n--\n" + cells); export.failure == nil || !strings.Contains(export.everything(), want) {
			t.Errorf("%s\n\ngives\n\n%s\n\nwant %q in it", cells, export.everything(), want)
		}
		if left, _ := os.ReadDir(n.dir); len(left) > 0 {
			t.Fatalf("%s\n\nleaves %v", cells, left)
		}
	}
}

func TestExportLosesNoFile(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("x := 1\n%export a.go\ny := 2\n%export a.go")
	first := n.read("a.go")
	if !strings.Contains(first, "y := 2") || strings.Contains(first, "go:build") {
		t.Errorf("exporting again gives\n%s", first)
	}
	n.run("%export b.go\n%export b.go")
	if !strings.Contains(n.read("b.go"), "\n//go:build ignore\n") {
		t.Errorf("a second program in the folder clashes with the first:\n%s", n.read("b.go"))
	}
	n.run("!echo '// mine' >> a.go; echo 'package mine' > mine.go; mkdir folder.go")
	for name, want := range map[string]string{
		"a.go": "was edited", "mine.go": "did not write it", "folder.go": "did not write it", "notes.txt": "would not run", "a_test.go": "would not run",
	} {
		out := &outputs{}
		n.execute("%export "+name, out)
		if out.failure == nil || !strings.Contains(out.everything(), want) {
			t.Errorf("%s gives %s, want %q in it", name, out.everything(), want)
		}
	}
	if n.read("a.go") != first+"// mine\n" || n.read("mine.go") != "package mine\n" {
		t.Error("a file was overwritten")
	}
}
