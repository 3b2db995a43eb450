package session_test

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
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
			n := newNotebook(t)
			shown, export := n.exported(cells)
			if export.failure != nil {
				t.Fatal(export.everything())
			}
			program := n.read("main.go")
			if tidy, err := format.Source([]byte(program)); err != nil || string(tidy) != program || strings.Contains(program, "ʹ") {
				t.Errorf("the program is not tidy (%v):\n%s", err, program)
			}
			if _, got, _ := strings.Cut(program, "\n\n"); exact && got != want {
				t.Errorf("the program is\n%s\nwant\n%s", got, want)
			}
			cmd := exec.CommandContext(t.Context(), "go", "run", "main.go")
			cmd.Dir = n.dir
			if got, err := cmd.CombinedOutput(); err != nil || string(got) != shown || shown == "" {
				t.Errorf("%s\nprints (%v)\n%s\nwhere the notebook shows\n%s", program, err, got, shown)
			}
		})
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
		"flag.Int(`n`, 1, ``);\n--\nflag.Int(`n`, 1, ``);": `both define the flag "n"`,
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
	if n.run("%export b.go\n%export b.go"); !strings.Contains(n.read("b.go"), "\n//go:build ignore\n") {
		t.Errorf("a second program in the folder clashes with the first:\n%s", n.read("b.go"))
	}
	n.run("!echo '// mine' >> a.go; echo 'package mine' > mine.go; mkdir folder.go")
	for name, want := range map[string]string{
		"a.go": "was edited", "mine.go": "did not write it", "folder.go": "did not write it", "notes.txt": "would not run", "a_test.go": "would not run",
	} {
		out := &outputs{}
		if n.execute("%export "+name, out); out.failure == nil || !strings.Contains(out.everything(), want) {
			t.Errorf("%s gives %s, want %q in it", name, out.everything(), want)
		}
	}
	if n.read("a.go") != first+"// mine\n" || n.read("mine.go") != "package mine\n" {
		t.Error("a file was overwritten")
	}
}
