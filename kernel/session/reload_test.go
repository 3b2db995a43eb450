package session_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/session"
)

func TestEditorAndExportKnowAReloadedPackage(t *testing.T) {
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
