package build

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

func TestMain(m *testing.M) {
	if args := os.Args[1:]; len(args) > 0 && args[0] == standInFlag {
		if err := standIn(args[1], args[2], args[3], args[4:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	dir, err := os.MkdirTemp("", "bvtlab cache ")
	if err == nil {
		err = os.Setenv(cache.Variable, dir)
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

// testSources is this module with the small worker of testdata, and only what that needs.
func testSources(t testing.TB) fstest.MapFS {
	t.Helper()
	if testing.Short() {
		t.Skip("needs the compiler")
	}
	sources := fstest.MapFS{}
	root := os.DirFS("../../..")
	add := func(name, from string) {
		data, err := fs.ReadFile(root, from)
		must(t, err)
		sources[name] = &fstest.MapFile{Data: data}
	}
	add("go.mod", "go.mod")
	add("go.sum", "go.sum")
	add("kernel/internal/worker/main/main.go", "kernel/internal/build/testdata/worker/main.go")
	add("kernel/internal/worker/selfcheck/main.go", "kernel/internal/worker/selfcheck/main.go")
	must(t, fs.WalkDir(root, "kernel/internal/worker/load", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			add(name, name)
		}
		return err
	}))
	return sources
}

// A notebook drives a Builder and a real worker, as a session does.
type notebook struct {
	*Builder
	t        testing.TB
	requests *json.Encoder
	replies  *bufio.Reader
	progress []string
}

func openNotebook(t testing.TB, dir string) *notebook {
	t.Helper()
	return openConfig(t, Config{Sources: testSources(t), Dir: dir})
}

func openConfig(t testing.TB, c Config) *notebook {
	t.Helper()
	b, err := Open(t.Context(), c, nil)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	n := &notebook{Builder: b, t: t}
	n.startWorker()
	return n
}

func (n *notebook) startWorker() {
	n.t.Helper()
	cmd, err := n.NewWorker(n.t.Context(), nil)
	must(n.t, err)
	in, err := cmd.StdinPipe()
	must(n.t, err)
	out, err := cmd.StdoutPipe()
	must(n.t, err)
	cmd.Stderr = os.Stderr
	must(n.t, cmd.Start())
	n.t.Cleanup(func() { must(n.t, errors.Join(in.Close(), cmd.Wait())) })
	n.requests, n.replies = json.NewEncoder(in), bufio.NewReader(out)
}

func (n *notebook) report(line string) { n.progress = append(n.progress, line) }

// try runs a file that lacks its package clause, and returns what it prints.
func (n *notebook) try(ctx context.Context, source string) (string, error) {
	source = "package main\n" + source
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	must(n.t, err)
	var paths []string
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if err := n.OutOfDate(path); err != nil {
			return "", err
		}
		paths = append(paths, path)
	}
	if err := n.Resolve(ctx, paths, n.report); err != nil {
		return "", err
	}
	libraries, err := n.Imports(ctx, paths)
	if err != nil {
		return "", err
	}
	var output strings.Builder
	for i := 0; i <= len(libraries); i++ {
		var library load.Library
		if i < len(libraries) {
			library = libraries[i]
		} else {
			library, err = n.Cell(ctx, []byte(source))
		}
		if err != nil {
			return "", err
		}
		must(n.t, n.requests.Encode(library))
		output.WriteString(n.read())
		if failure := n.read(); failure != "" {
			return output.String(), errors.New(failure)
		}
		n.Loaded(library)
	}
	return output.String(), nil
}

func (n *notebook) read() string {
	text, err := n.replies.ReadString(0)
	must(n.t, err)
	return strings.TrimSuffix(text, "\x00")
}

func (n *notebook) expect(source, want string) {
	n.t.Helper()
	got, err := n.try(n.t.Context(), source)
	if err != nil || got != want {
		n.t.Fatalf("%s\nprinted %q, with error %v; want %q", source, got, err, want)
	}
}

func (n *notebook) expectError(source string, parts ...string) {
	n.t.Helper()
	_, err := n.try(n.t.Context(), source)
	mustMention(n.t, err, parts...)
}

// printing returns a cell that imports path as p and prints an expression.
func printing(path, expression string) string {
	return `import "fmt"; import p "` + path + `"; func ʹcell() { fmt.Print(` + expression + `) }`
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustMention(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v; want one that mentions %q", err, part)
		}
	}
}

// writeFiles takes names and contents in turn.
func writeFiles(t testing.TB, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
}
