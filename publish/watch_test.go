package publish

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
)

// A watch is a running Runner.Watch, and its log.
type watch struct {
	t       *testing.T
	address string

	mu  sync.Mutex
	log strings.Builder
}

func (w *watch) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}

func (w *watch) logged() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.String()
}

func startWatch(t *testing.T, site Site) *watch {
	w := &watch{t: t}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- Runner{Sources: sources, Log: w}.Watch(ctx, site, 0) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	w.await(w.logged, "serving http://127.0.0.1:")
	w.address = strings.Fields(w.logged())[1]
	return w
}

func (w *watch) await(read func() string, want string) {
	w.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !strings.Contains(read(), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("never saw %q in:\n%s\nThe log:\n%s", want, read(), w.logged())
		}
	}
}

func (w *watch) page(name string) func() string {
	return func() string {
		response := must(http.Get(w.address + name))
		defer response.Body.Close()
		return string(must(io.ReadAll(response.Body)))
	}
}

// shownError returns what the browser is told, between brackets.
func (w *watch) shownError() string {
	response := must(http.Get(w.address + ".events"))
	defer response.Body.Close()
	line := must(bufio.NewReader(response.Body).ReadString('\n'))
	var state struct{ Error string }
	must(0, json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &state))
	return "[" + state.Error + "]"
}

func TestWatchRunsOnlyWhatIsOutdated(t *testing.T) {
	needsKernel(t)
	dir := t.TempDir()
	path, data := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "in", "data")
	const code = "in, _ := os.ReadFile(`in/data`)\nfmt.Print(`read `, string(in))\n" +
		"os.WriteFile(`when.txt`, fmt.Append(nil, time.Now()), 0o666)"
	put(t, data, "one")
	write(t, path, "# First", code)
	w := startWatch(t, Site{Paths: []string{dir}})
	page := w.page("a.html")
	wantRuns := func(want int) {
		t.Helper()
		if got := strings.Count(w.logged(), "running "); got != want {
			t.Fatalf("there were %d runs, want %d:\n%s", got, want, w.logged())
		}
	}
	w.await(page, "read one")

	put(t, filepath.Join(dir, "new", "b.md"), "# New page")
	put(t, filepath.Join(dir, ".a.ipynb.swp"), "an editor's")
	put(t, data, "one")
	write(t, path, "# Second", "# Another cell", code)
	w.await(page, "Another cell")
	w.await(w.page("new/b.html"), "New page")
	wantText(t, page(), "read one", "!old</pre>")
	wantRuns(1)

	put(t, data, "two")
	w.await(page, "read two")
	wantRuns(2)

	write(t, path, "# Third", "missing")
	w.await(w.shownError, "undefined: missing")
	wantText(t, page(), "read two", "!Third")

	// Neither prose elsewhere nor the cure may wait for an endless loop.
	started := filepath.Join(t.TempDir(), "started")
	write(t, path, fmt.Sprintf("os.WriteFile(%q, []byte(`yes`), 0o666)\ntime.Sleep(time.Hour)", started))
	w.await(fileText(started), "yes")
	put(t, filepath.Join(dir, "new", "b.md"), "# Meanwhile")
	w.await(w.page("new/b.html"), "Meanwhile")
	write(t, path, "# Mended")
	w.await(page, "Mended")
	w.await(w.shownError, "[]")
}

func TestWhatARunDependsOn(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	const files = "go.mod lib/l.go top.csv part/a.csv part/b.md part/.env part/a.csv~ part/lib.ipynb"
	for name := range strings.FieldsSeq(files) {
		put(t, filepath.Join(root, name), "")
	}
	put(t, filepath.Join(elsewhere, "far.csv"), "")
	must(0, os.Symlink(elsewhere, filepath.Join(root, "part", "link")))
	must(0, os.Symlink(elsewhere, filepath.Join(elsewhere, "loop")))
	source := pages.Source{Path: filepath.Join(root, "part", "n.ipynb"), Root: root}
	for code, want := range map[string]string{
		"1":                       "a.csv far.csv",
		`glob("*.md")`:            "a.csv b.md far.csv",
		`read("b.md", ".env")`:    ".env a.csv b.md far.csv",
		"%run lib.ipynb":          "a.csv far.csv lib.ipynb",
		`glob(join("..", "*.c"))`: "a.csv far.csv top.csv",
	} {
		write(t, source.Path, code)
		must(0, load(&source))
		var names []string
		for path := range newDisk(func(string) error { return nil }).inputs(source) {
			names = append(names, filepath.Base(path))
		}
		slices.Sort(names)
		wanted := slices.Sorted(strings.FieldsSeq(want + " go.mod l.go"))
		if !slices.Equal(names, wanted) {
			t.Errorf("%s depends on %s, want %s", code, names, wanted)
		}
	}
}

func TestOnlyPlainWritesAreTheNotebooksOwn(t *testing.T) {
	before, after := snapshot{}, snapshot{"/d/in.csv": {1}, "/d/main.csv": {1}, "/d/log": {1}}
	before.adoptWrites(after, "read(`in.csv`).WriteCSV(`./main.csv`)\n!date >> log\n", "/d")
	if got := slices.Sorted(maps.Keys(before)); !slices.Equal(got, []string{"/d/log", "/d/main.csv"}) {
		t.Errorf("the notebook is taken to write %v", got)
	}
}

func fileText(path string) func() string {
	return func() string {
		text, _ := os.ReadFile(path) // it may not be there yet
		return string(text)
	}
}

func TestWatchSettlesWhenEveryRunChangesAFile(t *testing.T) {
	needsKernel(t)
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.ipynb"), "!mktemp ./XXXXXX")
	w := startWatch(t, Site{Paths: []string{dir}})
	w.await(w.logged, "files change on every run")
	put(t, filepath.Join(dir, "b.md"), "# Later")
	w.await(w.page("b.html"), "Later")
	if runs := strings.Count(w.logged(), "running "); runs != maxRestless {
		t.Errorf("there were %d runs", runs)
	}
}

func TestWatchFollowsEditsDuringEveryRun(t *testing.T) {
	needsKernel(t)
	dir, signals := t.TempDir(), t.TempDir()
	data, seen, resume := filepath.Join(dir, "data"), filepath.Join(signals, "seen"), filepath.Join(signals, "resume")
	put(t, data, "0")
	put(t, resume, "0")
	write(t, filepath.Join(dir, "a.ipynb"),
		fmt.Sprintf(`!n=$(cat data); echo $n >%s; until grep -q $n %s; do sleep 0.02; done; echo "read $n"`, seen, resume))
	w := startWatch(t, Site{Paths: []string{dir}})
	w.await(w.page("a.html"), "read 0")
	const last = maxRestless + 2
	put(t, data, "1")
	for n := 1; n < last; n++ {
		w.await(fileText(seen), fmt.Sprint(n))
		put(t, data, fmt.Sprint(n+1))
		put(t, resume, fmt.Sprint(n, last))
	}
	w.await(w.page("a.html"), fmt.Sprint("read ", last))
}

func TestWatchKeepsTheLastGoodSite(t *testing.T) {
	dir := t.TempDir()
	path, out := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "site")
	write(t, path, "# Good")
	w := startWatch(t, Site{Paths: []string{dir}, Out: out, NoExecute: true})
	w.await(fileText(filepath.Join(out, "a.html")), "Good")

	put(t, path, "{")
	w.await(w.shownError, "a.ipynb: not a valid notebook")
	put(t, filepath.Join(dir, "b.md"), "# Meanwhile")
	w.await(w.page("a.html"), "Meanwhile")
	wantText(t, w.page("a.html")(), "Good", ".preview.js")
	wantText(t, fileText(filepath.Join(out, "a.html"))(), "Good", "!Meanwhile", "!.preview.js")

	write(t, path, "# Better")
	w.await(fileText(filepath.Join(out, "a.html")), "Better")
	wantText(t, w.page("a.ipynb")(), "no such page")

	request := must(http.NewRequest(http.MethodGet, w.address, nil))
	request.Host = "example.com"
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("under another name, the server answers %s", response.Status)
	}
}
