package local

import (
	"fmt"
	"go/build"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// age moves the times of all files back, as if time had passed, so that the stamps decide.
func age(t *testing.T, dir string, now time.Time) {
	t.Helper()
	err := filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.ModTime().Before(now) {
			return err
		}
		return os.Chtimes(path, now, now)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// Each edit keeps a file's size, and half of the runs edit faster than any clock ticks.
func TestEditsAreExactlyTheChangesThatCount(t *testing.T) {
	counts := map[string]bool{
		"b.go": true, "c.go": true, "data/x": true, "data/deep/y": true, "one/z.txt": true,
		"a_test.go": false, "a_plan9.go": false, "_draft.go": false, "notes.ipynb": false, "data/.hidden": false,
	}
	names := slices.Sorted(maps.Keys(counts))
	for seed := range uint64(6) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		write(t, dir, "a.go", "package a\nimport `embed`\n//go:embed data */*.txt\nvar f embed.FS")
		write(t, dir, "data/kept.txt", "")
		source := Read(&build.Default, dir, Module{})
		model := map[string]string{}
		for step := range 100 {
			before, name := maps.Clone(model), names[random.IntN(len(names))]
			content := fmt.Sprint("package a // ", random.IntN(2))
			if random.IntN(3) == 0 {
				content = ""
				_ = os.Remove(filepath.Join(dir, name))
			} else {
				write(t, dir, name, content)
			}
			if counts[name] {
				model[name] = content
			}
			if seed%2 == 0 {
				age(t, dir, time.Now().Add(time.Duration(step-200)*time.Minute))
			}
			now := source.Edited(&build.Default)
			if want := before[name] != model[name]; (now != nil) != want {
				t.Fatalf("seed %d, step %d: %s is now %q, which counts as an edit: %v", seed, step, name, content, !want)
			}
			if now != nil {
				source = now
			}
		}
	}
}

func TestEditsAmongManyFiles(t *testing.T) {
	root, past := t.TempDir(), time.Now().Add(-time.Hour)
	write(t, root, "go.mod", "module m\ngo 1.21")
	sizes := []int{3, 2*filesPerAsker + 1, 1, filesPerAsker, 2}
	for p, size := range sizes {
		for i := range size {
			write(t, root, fmt.Sprintf("%d/f%03d.go", p, i), "package p")
		}
	}
	age(t, root, past)
	var sources []*Source
	for p := range sizes {
		dir := filepath.Join(root, fmt.Sprint(p))
		sources = append(sources, Read(&build.Default, dir, Module{GoMod: filepath.Join(root, "go.mod")}))
	}
	for p, size := range sizes {
		write(t, root, fmt.Sprintf("%d/f%03d.go", p, size-1), "package p // edited")
		age(t, root, past)
		edits := Edits(&build.Default, sources)
		if len(edits) != 1 || edits[sources[p]] == nil {
			t.Fatalf("an edit to package %d gives %v", p, edits)
		}
		sources[p] = edits[sources[p]]
	}
	write(t, root, "go.mod", "module m\ngo 1.22")
	if edits := Edits(&build.Default, sources); len(edits) != len(sizes) {
		t.Errorf("a new go line changes %d packages", len(edits))
	}
}

func TestFolderThatIsNoPackage(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"b.go", "package other", "found packages"},
		{"b.go", "//go:build (\n\npackage a", "go:build"},
		{"b.go", "package a\nimport _ `embed`\n//go:embed absent\nvar s string", "pattern absent"},
		{"b.go", "package a\nimport (", ""},
		{"b_test.go", "//go:build (\n\npackage a", ""},
	} {
		dir := t.TempDir()
		write(t, dir, "a.go", "package a")
		write(t, dir, c.name, c.content)
		err := Read(&build.Default, dir, Module{}).Err
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %q gives %v; want a mention of %q", c.name, c.content, err, c.want)
		}
	}
}

func TestListingNamesWhatAnotherFileCan(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.go", `package a
var (one, _ = 1, 2; Two []any)
const three = 3
func New() { var local int }
func Map[T any]() {}
func (*model) fit() {}
func (model) String() string
func (Box[T]) Get() {}`)
	write(t, dir, "a_test.go", "package a; var forTests int")
	source := Read(&build.Default, dir, Module{})
	for withCode, want := range map[bool]string{false: "{}, &one, &Two)", true: "{New, (*model)(nil)}, &one, &Two)"} {
		if got := string(source.Listing(withCode)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}

func TestEditThatKeepsSizeAndTime(t *testing.T) {
	dir, past := t.TempDir(), time.Now().Add(-time.Hour)
	write(t, dir, "a.go", "package a // 1")
	age(t, dir, past)
	source := Read(&build.Default, dir, Module{})
	// The file system's clock has to tick.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		write(t, dir, "a.go", "package a // 2")
		age(t, dir, past)
		if source.Edited(&build.Default) != nil {
			return
		}
	}
	t.Error("the edit is not seen")
}
