package publish

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/publish/internal/pages"
)

func names(t *testing.T, site Site) string {
	t.Helper()
	book, err := site.plan()
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, source := range book.Sources {
		names = append(names, source.Name)
	}
	return strings.Join(names, " ")
}

func TestReadingOrder(t *testing.T) {
	dir := t.TempDir()
	wantError(t, Runner{}.Run(t.Context(), dir), "holds no notebooks")
	const natural = "index.md 01-a.ipynb 2-b.md 10-c.ipynb Part/index.ipynb Part/1.ipynb Part/2.md part-two/x.md"
	for name := range strings.FieldsSeq(natural + " .ipynb_checkpoints/a.ipynb node_modules/x/README.md site/README.md") {
		write(t, filepath.Join(dir, name))
	}
	site := Site{Paths: []string{dir, filepath.Join(dir, "2-b.md")}, Out: filepath.Join(dir, "site")}
	for settings, want := range map[string]string{
		"{}": natural,
		"\uFEFF" + `{"order": ["part-two/", "./10-c.ipynb"],
			"exclude": ["Part", "0*"]}`: "index.md part-two/x.md 10-c.ipynb 2-b.md",
		`{"order": ["Part", "2-b.md", "Part/2.md"], "exclude": ["0*", "1*"]}`: "index.md " +
			"Part/index.ipynb Part/2.md Part/1.ipynb 2-b.md part-two/x.md",
		`{"order": ["Part/2.md"], "exclude": ["[0-9]*"]}`: "index.md Part/index.ipynb Part/2.md Part/1.ipynb part-two/x.md",

		`{"exclude": ["prat"]}`:                  `_book.json: "prat" matches nothing`,
		`{"files": {"10-c.ipynb": ["*.csv"]}}`:   `"*.csv" matches nothing`,
		`{"titel": "x"}`:                         `unknown field "titel" (it may set`,
		`{"allow": ["https://example.com/a b"]}`: `"allow" takes origins`,
		`{"allow": ["*"]}`:                       `"allow" takes origins`,
	} {
		put(t, filepath.Join(dir, settingsName), settings)
		if got := names(t, site); got != want && (!strings.Contains(want, `"`) || !strings.Contains(got, want)) {
			t.Errorf("with %s:\ngot  %s\nwant %s", settings, got, want)
		}
	}
	put(t, filepath.Join(dir, settingsName), "{}")
	site.Paths = []string{filepath.Join(dir, "part-two", "x.md"), filepath.Join(dir, "Part", "1.ipynb")}
	if got := names(t, site); got != "part-two/x.md Part/1.ipynb" {
		t.Errorf("files that are named one by one become %s", got)
	}
}

func TestAnyOrderKeepsFoldersTogether(t *testing.T) {
	all := strings.Fields("index.md x.md a/index.md a/x.md a/y.md a/b/x.md a/b/y.md b/x.md b/y.md")
	pattern := rapid.SampledFrom(append([]string{"a", "a/b", "b/", "*/y.md"}, all...))
	rapid.Check(t, func(t *rapid.T) {
		var sources []pages.Source
		for _, name := range rapid.Permutation(all).Draw(t, "names") {
			sources = append(sources, pages.Source{Name: name})
		}
		arrange(sources, rapid.SliceOf(pattern).Draw(t, "order"))
		for folder, count := range map[string]int{"a/": 5, "a/b/": 2, "b/": 2} {
			isOutside := func(s pages.Source) bool { return !strings.HasPrefix(s.Name, folder) }
			first := slices.IndexFunc(sources, func(s pages.Source) bool { return !isOutside(s) })
			if slices.ContainsFunc(sources[first:first+count], isOutside) || folder == "a/" && !isIndex(sources[first].Name) {
				t.Fatalf("%s is out of order in %v", folder, sources)
			}
		}
	})
}

func TestSavedOutputs(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	write(t, filepath.Join(dir, "a.ipynb"), "not Go at all")
	put(t, filepath.Join(dir, "b.ipynb"), `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "1"}]}`)
	put(t, filepath.Join(dir, "c.md"), "\xff\xfe#\x00 \x00\xe9\x00\r\x00\n\x00") // as Notepad saves "Unicode"
	put(t, filepath.Join(dir, "data", "d.csv"), "1")
	put(t, filepath.Join(dir, "draft.md"), "private")
	put(t, filepath.Join(dir, settingsName),
		`{"title": "T", "footer": "*F* [x](draft.md)", "exclude": ["draft.md"], "files": {"a.ipynb": ["data"]}}`)
	var log strings.Builder
	if err := (Runner{Log: &log}).Publish(t.Context(), Site{Paths: []string{dir}, Out: out, NoExecute: true}); err != nil {
		t.Fatal(err)
	}
	page := string(must(os.ReadFile(filepath.Join(out, "a.html"))))
	wantText(t, page, "old</pre>", "a · T</title>", "<em>F</em>", ">é</a>", "download/a.zip", "!draft")
	wantText(t, log.String(), "b.ipynb, cell 1: it was saved without being run", "!a.ipynb")
}

// testdata/released holds a book, and the site that the first release made of it, less its assets.
func TestSiteOfTheFirstReleaseUpdatesInPlace(t *testing.T) {
	out := t.TempDir()
	if err := os.CopyFS(out, os.DirFS("testdata/released/site")); err != nil {
		t.Fatal(err)
	}
	own := []string{"CNAME", "files/mine.txt", "download/b.ipynb"} // the last is an edit to one that goes
	for _, name := range own {
		put(t, filepath.Join(out, name), "the user's")
	}
	site := Site{Paths: []string{"testdata/released/book"}, Out: out}
	fresh := Site{Paths: site.Paths, Out: t.TempDir()}
	for _, s := range []Site{site, fresh} {
		if err := (Runner{}).Publish(t.Context(), s); err != nil {
			t.Fatal(err)
		}
	}
	want := contents(fresh.Out)
	for _, name := range own {
		want[name] = "the user's"
	}
	if got := contents(out); !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func contents(dir string) map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return files
}
