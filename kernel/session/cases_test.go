package session_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// TestCases runs testdata/*.txt, whose format testdata/README.md gives.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	if more := os.Getenv("BVTLAB_CASES"); more != "" {
		files = filepath.SplitList(more)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(text), "\n## ")[1:] {
			title, cells, _ := strings.Cut(section, "\n")
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				if strings.HasSuffix(file, "_linux.txt") && runtime.GOOS != "linux" {
					t.Skip("this holds on Linux only")
				}
				n := newNotebook(t)
				for _, c := range parseCells(cells) {
					c.check(t, n)
				}
			})
		}
	}
}

type cellCase struct {
	options, code []string
	wants         map[string][]string
}

func parseCells(text string) (cells []*cellCase) {
	for line := range strings.SplitSeq(text, "\n") {
		if line == "--" || strings.HasPrefix(line, "-- ") {
			cells = append(cells, &cellCase{options: strings.Fields(line)[1:], wants: map[string][]string{}})
			continue
		}
		if len(cells) == 0 {
			continue
		}
		switch c, mark := cells[len(cells)-1], line[:min(2, len(line))]; mark {
		case "=>", "~>", "!>", "?>", "@>", "/>":
			c.wants[mark] = append(c.wants[mark], strings.TrimPrefix(line[2:], " "))
		default:
			c.code = append(c.code, line)
		}
	}
	return cells
}

func (c *cellCase) check(t *testing.T, n *notebook) {
	t.Helper()
	code := strings.TrimSpace(strings.Join(c.code, "\n"))
	out := &outputs{}
	for _, option := range c.options {
		if line, ok := strings.CutPrefix(option, "stdin="); ok {
			out.answers = append(out.answers, strings.ReplaceAll(line, "^D", "\x04"))
		}
		if option == "interrupt" {
			// Counted from the start of the run, since a build may take long on a busy machine.
			code, out.interruptAfter = "print(\""+startSignal+"\");"+code, 150*time.Millisecond
			if strings.HasPrefix(c.code[0], "!") || strings.HasPrefix(c.code[0], "%") {
				code = strings.Replace(code, ";", "\n", 1)
			}
		}
	}
	n.execute(code, out)
	everything := out.everything()
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s\n\ngives\n\n%s\n\n"+format, append([]any{code, everything}, args...)...)
	}
	if wantFailure := c.wants["!>"] != nil; c.wants["?>"] == nil && wantFailure != (out.failure != nil) {
		fail("want failure: %v", wantFailure)
	}
	exact := c.wants["=>"]
	if exact != nil && strings.TrimSpace(out.shown()) != strings.TrimSpace(strings.Join(exact, "\n")) {
		fail("want exactly %q", exact)
	}
	for _, mark := range []string{"~>", "!>", "?>"} {
		for _, text := range c.wants[mark] {
			if !strings.Contains(everything, strings.ReplaceAll(text, `\n`, "\n")) {
				fail("want %q in it", text)
			}
		}
	}
	for _, text := range append(c.wants["/>"], "ʹ", "internal error") {
		if strings.Contains(everything, text) {
			fail("want no %q in it", text)
		}
	}
	for _, prefix := range c.wants["@>"] {
		if !strings.Contains(" "+strings.Join(out.mimeTypes, " "), " "+prefix) {
			fail("want %s among %v", prefix, out.mimeTypes)
		}
	}
}

func TestTextFromWindows(t *testing.T) {
	t.Parallel()
	c := cellCase{
		code:  []string{"\uFEFFfmt.Println(len(`a\r", "b`))\r", "%%sh\r", "echo c\r", "echo d\r"},
		wants: map[string][]string{"=>": {"3", "c", "d"}},
	}
	c.check(t, newNotebook(t))
}
