package session_test

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/session"
)

func TestEditorKnowsAReloadedPackage(t *testing.T) {
	n := newNotebook(t)
	n.run("%%writefile go.mod\nmodule mine\ngo 1.26")
	n.run("%%writefile calc/calc.go\npackage calc\nconst Old = 1")
	n.run("import \"mine/calc\"\nfirst := calc.Old")
	n.run("%%writefile calc/calc.go\npackage calc\nconst Old = 1\n// Fresh is new.\nconst Fresh = 2")
	n.run("fmt.Println(first + calc.Fresh)")

	const code = "calc.Fr"
	isFresh := func(m session.Match) bool { return m.Text == "Fresh" }
	if got := n.Complete(t.Context(), code, len(code)); !slices.ContainsFunc(got.Matches, isFresh) {
		t.Errorf("%s completes to %v", code, got.Matches)
	}
	if help := n.run("calc.Fresh?"); strings.Contains(help, "~") {
		t.Errorf("the help is %s", help)
	}
}

// displays is a Frontend that keeps what each display has shown, in turn.
type displays struct {
	outputs
	texts []string
}

func (d *displays) Publish(m session.Message) {
	var content struct{ Data map[string]string }
	if strings.HasSuffix(m.Type, "display_data") && json.Unmarshal(m.Content, &content) == nil {
		d.texts = append(d.texts, content.Data["text/plain"])
	}
}

func TestProgressClearsItself(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a worker")
	}
	t.Setenv("GOPROXY", "off")
	s := session.New(session.Config{Sources: os.DirFS("../.."), Dir: t.TempDir()})
	defer func() { _ = s.Close() }()
	if failure := s.Ready(t.Context()); failure != nil {
		t.Fatal(failure)
	}
	front := &displays{}
	failure := s.Execute(t.Context(), session.Request{Code: `import "example.com/absent"`, Frontend: front})
	if failure == nil || front.all.Len() > 0 {
		t.Errorf("the import gave %v, and printed %q", failure, front.all.String())
	}
	if !strings.Contains(strings.Join(front.texts, "\n"), "example.com/absent") || front.texts[len(front.texts)-1] != "" {
		t.Errorf("the display showed %q", front.texts)
	}
}

// A reload takes what a cell after an edit takes beyond any other.
func BenchmarkReload(b *testing.B) {
	n := newNotebook(b)
	n.run("%%writefile go.mod\nmodule mine\ngo 1.26")
	edit := func() {
		n.run("%%writefile calc/calc.go\npackage calc\nimport `fmt`\nfunc F() { fmt.Print(`" + rand.Text() + "`) }")
	}
	edit()
	n.run("import `mine/calc`\nstored := calc.F")
	steps := []struct {
		name   string
		edited bool
		run    func()
	}{
		{"cell", false, func() { n.run("stored()") }},
		{"cell after an edit", true, func() { n.run("stored()") }},
		{"go build after an edit", true, func() {
			if output, err := exec.Command("go", "build", "-C", n.dir, "./calc").CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, output)
			}
		}},
	}
	for _, step := range steps {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				if step.edited {
					edit()
				}
				step.run()
			}
		})
	}
}
