package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const emptyMain = "package main\n\nfunc main() {}\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func write(path string, module map[string][]byte) error {
	target, err := NewTarget(path)
	if err != nil {
		return err
	}
	return target.Write([]byte(emptyMain), module)
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q in it", err, want)
	}
}

// The first release wrote testdata/version1.go.
func TestVersion1OfTheHeaderIsRecognised(t *testing.T) {
	path, old := filepath.Join(t.TempDir(), "a.go"), read(t, "testdata/version1.go")
	check(t, os.WriteFile(path, []byte(strings.Replace(old, "6 * 7", "6 * 8", 1)), 0o600))
	wantRefusal(t, write(path, nil), "was edited")
	check(t, os.WriteFile(path, []byte(old), 0o600))
	check(t, write(path, nil))
	if got := read(t, path); !strings.HasSuffix(got, ").\n\n"+emptyMain) {
		t.Errorf("the file is\n%s", got)
	}
}

func TestNoFileOfTheUsersIsLost(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("mine.go", []byte("package mine\n"), 0o600))
	check(t, os.Mkdir("folder.go", 0o700))
	for name, want := range map[string]string{
		"mine.go": "did not write it", "folder.go": "did not write it",
		"notes.txt": "would not run", "a_test.go": "would not run", "_a.go": "would not run",
	} {
		wantRefusal(t, write(name, nil), want)
	}
	check(t, write("beside.go", nil))
	if read(t, "mine.go") != "package mine\n" || !strings.Contains(read(t, "beside.go"), "\n//go:build ignore\n") {
		t.Error("the program clashes with the file beside it")
	}
}

func TestModuleIsReplacedOnlyIfUntouched(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, write("a.go", map[string][]byte{"go.mod": []byte("module a\n"), "old/x.go": nil}))
	module := map[string][]byte{"go.mod": []byte("module a\n"), "new/x.go": nil}
	check(t, write("a.go", module))
	if left, _ := filepath.Glob("*/*/x.go"); len(left) != 1 || left[0] != "a_module/new/x.go" {
		t.Errorf("the folders hold %v", left)
	}
	check(t, os.WriteFile("a_module/notes.txt", nil, 0o600))
	wantRefusal(t, write("a.go", module), "was edited")

	check(t, os.Mkdir("b_module", 0o700))
	wantRefusal(t, write("b.go", module), "did not write it")
	if _, err := os.Stat("b.go"); err == nil {
		t.Error("a program was written without its module")
	}
}

func TestStepsQuoteTheirWords(t *testing.T) {
	got := strings.Join(Target("/it's $HOME/-a;b.go").Steps(false, []string{"-tags=x,y"}), "\n")
	if want := `cd '/it'\''s $HOME'` + "\ngo run -tags=x,y './-a;b.go'"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
