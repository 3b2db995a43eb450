package notebook

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sample() []byte { return must(os.ReadFile("testdata/written-by-nbformat.ipynb")) }

func TestWritesWhatJupyterWrote(t *testing.T) {
	want := sample()
	for name, data := range map[string][]byte{
		"as it is":        want,
		"byte-order mark": append([]byte("\uFEFF"), want...),
		"CRLF":            bytes.ReplaceAll(want, []byte("\n"), []byte("\r\n")),
		"on one line":     bytes.ReplaceAll(want, []byte("\n"), nil),
		"escaped":         bytes.ReplaceAll(want, []byte("ö"), []byte(`\u00f6`)),
	} {
		if got := must(must(Parse(data)).Marshal()); !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestBrokenNotebooksNameTheCause(t *testing.T) {
	for data, want := range map[string]string{
		" ":                      "the file is empty",
		"\xff\xfe{\x00":          "not UTF-8",
		"{\n\"cells\": [\n,":     "bad JSON on line 3",
		"{\n<<<<<<< HEAD\n":      "merge conflict",
		"[]":                     "must not be a JSON array",
		"null":                   `no "nbformat"`,
		`{"nbformat":3}`:         "nbformat 3",
		`{"nbformat":4}`:         `no "cells"`,
		`{"nbformat":"4"}`:       "nbformat must not be a JSON string",
		cells(`null`):            "cell 1: unknown cell_type",
		cells(`{"source":7}`):    "cell 1: source must not be a JSON number",
		cells(`{"source":[[]]}`): "cell 1: source must not be a JSON array",
		`{"nbformat":4,"cells":[],"metadata":{"kernelspec":{"name":"python3"}}}`: "its kernel is python3",
		`{"nbformat":4,"cells":[],"metadata":{"language_info":{"name":"R"}}}`:    "its language is R",
	} {
		if _, err := Parse([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func cells(list string) string { return `{"nbformat":4,"cells":[` + list + `]}` }

func FuzzParse(f *testing.F) {
	f.Add(sample())
	f.Add([]byte(cells(`{"cell_type":"code","source":"a","outputs":[{"data":{"a":null}}]}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		nb, err := Parse(data)
		if err != nil {
			return
		}
		once := must(nb.Marshal())
		if again, err := Parse(once); err == nil && len(again.Cells) != len(nb.Cells) {
			t.Errorf("%d cells became %d", len(nb.Cells), len(again.Cells))
		}
	})
}

func TestStale(t *testing.T) {
	saved, fresh := must(Parse(sample())), must(Parse(sample()))
	if got, want := saved.Cells[1].Text(), "a\tb\nσ²A dot.\n1\n2\npanic: no\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	fresh.Cells[1].Outputs[1].Data["image/png"] = []byte(`"BBBB"`)
	if err := Stale(saved, fresh); err != nil {
		t.Errorf("other pixels count as stale: %v", err)
	}
	fresh.Cells[1].Outputs[0].Text = "changed"
	if err := Stale(saved, fresh); err == nil || !strings.Contains(err.Error(), "cell 2") {
		t.Errorf("got %v, want cell 2 named", err)
	}
}

func TestEditLosesNothing(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "link.ipynb")
	if err := errors.Join(os.WriteFile(path, sample(), 0o640), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("failure")
	err := Edit(link, func(nb *Notebook) error {
		nb.Cells = nil
		return failure
	})
	if !errors.Is(err, failure) || !bytes.Equal(must(os.ReadFile(path)), sample()) {
		t.Errorf("a failed edit returned %v, or changed the file", err)
	}

	if err := Edit(link, func(nb *Notebook) error {
		nb.AddCode("x := 1")
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	count, mode := len(must(Read(path)).Cells), must(os.Stat(path)).Mode()
	if count != 5 || mode != 0o640 || len(must(os.ReadDir(dir))) != 2 {
		t.Errorf("after an edit through a link there are %d cells, mode %v and files %v", count, mode, must(os.ReadDir(dir)))
	}

	err = Edit(path, func(nb *Notebook) error { return os.WriteFile(path, []byte("saved meanwhile"), 0o640) })
	if err == nil || string(must(os.ReadFile(path))) != "saved meanwhile" {
		t.Errorf("an edit overwrote a newer file, and returned %v", err)
	}
}
