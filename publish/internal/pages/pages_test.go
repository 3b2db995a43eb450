package pages

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func notebookOf(cells ...object) *notebook.Notebook {
	return must(notebook.Parse(must(json.Marshal(object{"nbformat": 4, "cells": append([]object{}, cells...)}))))
}

func markdownCell(source string) object { return object{"cell_type": "markdown", "source": source} }

func codeCell(source string, outputs ...object) object {
	return object{"cell_type": "code", "source": source, "outputs": outputs}
}

func shown(data object) object { return object{"output_type": "display_data", "data": data} }

// builder is shared, so that MathJax loads once.
var builder Builder

// A fixture is a book's folder with some files in and around it.
type fixture string

func newFixture(t *testing.T) fixture {
	dir := filepath.Join(t.TempDir(), "course")
	for _, name := range []string{"data set.csv", "d/e.csv", "w.html", ".env", "../private.txt", "../up.png", "x.ipynb"} {
		fixture(dir).put(t, name, "in "+name)
	}
	return fixture(dir)
}

func (f fixture) put(t *testing.T, name, content string) {
	path := filepath.Join(string(f), name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func (f fixture) source(name string, nb *notebook.Notebook, text string) Source {
	return Source{Path: filepath.Join(string(f), name), Name: name, Root: string(f), Notebook: nb, Text: text}
}

// build makes a site of nb, as a.ipynb, and a second page.
func (f fixture) build(nb *notebook.Notebook, allow ...string) *Site {
	return must(builder.Build(Book{Title: "Course", Allow: allow, Sources: []Source{
		f.source("a.ipynb", nb, ""), f.source("sub/b c.md", nil, "# Second\n\n## What's λ?"),
	}}))
}

// article returns that of a.ipynb, followed by the warnings.
func (f fixture) article(cells ...object) string {
	site := f.build(notebookOf(cells...))
	_, rest, _ := strings.Cut(string(site.Files["a.html"]), "<article>")
	body, _, _ := strings.Cut(rest, "</article>\n<nav")
	return body + strings.Join(site.Warnings, "\n")
}

// check wants each part in text, or absent if it starts with "!".
func check[T string | []byte](t *testing.T, text T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(string(text), bare) == absent {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}

func fileNamed(site *Site, base string) []byte {
	for name, data := range site.Files {
		if strings.HasSuffix(name, "/"+base) {
			return data
		}
	}
	return nil
}

func TestPagesLeadToEachOther(t *testing.T) {
	site := newFixture(t).build(notebookOf(
		markdownCell("# A & $\\sigma^2$\n\n" +
			"About [it](#Part) and [that](#Nowhere)![.](https://example.com/a.png)\n\n## Part")))
	check(t, site.Files["index.html"], `href="a.html"`, "A &amp; <span", "!$",
		"<p>About it and that.</p>", `"sub/b%20c.html"`)
	check(t, site.Files["a.html"], `rel="next" href="sub/b%20c.html"`, `!rel="prev"`, `<a href="#Part">Part</a>`,
		`href="download/a.ipynb"`, "<title>A &amp; σ2 · Course", "!vega", "!unsafe-eval", "!.zip")
	check(t, site.Files["sub/b c.html"], `rel="prev" href="../a.html"`, `href="../assets/site.css"`, "!Download")
	check(t, strings.Join(site.Warnings, "\n"), "a.ipynb, cell 1: a link leads to #Nowhere", "!#Part")
	check(t, site.Files["assets/search-index.js"], `"id":"What's-λ?"`, `"text":"About it and that.`)
	if site.Files["assets/vega.min.js"] != nil {
		t.Error("a site without charts has their script")
	}
}

func TestFoldersAreSections(t *testing.T) {
	f := newFixture(t)
	site := must(builder.Build(Book{
		Footer: f.source("_book.json", nil, "See [home](index.md)."),
		Sources: []Source{
			f.source("one/Index.md", nil, "# Part one"),
			f.source("one/03-trees.md", nil, "---\ntitle: Trees\n---\n[Up](..) [Data](../d/e.csv)"),
			f.source("two/2026-05-01.md", nil, "text"),
			f.source("index.md", nil, "# My book\n\nWelcome."),
		},
	}))
	check(t, site.Files["index.html"], "<title>My book</title>", "Welcome.", `<h2><a href="one/index.html">Part one`,
		"<h2>two</h2>", `<span class="ordinal">3</span> Trees`, "<h2>2026-05-01</h2>", "!math.css")
	check(t, site.Files["one/index.html"], `<li><a href="03-trees.html">`+"\n<div><h2>", "!<h2>two")
	check(t, site.Files["one/03-trees.html"], `<a href="../index.html">Up`, `<a href="../index.html">home`, `/e.csv">Data`,
		"<details open><summary><a", "<details><summary>two", "!title: Trees")
	if len(site.Warnings) > 0 {
		t.Error(site.Warnings)
	}
}

func TestNamesNeverClash(t *testing.T) {
	var sources []Source
	for _, name := range []string{"index.md", "index.ipynb", "x/a.ipynb", "x/A.md", "y/a.ipynb"} {
		sources = append(sources, Source{Name: name})
	}
	const want = "index.html index-2.html x/a.html x/A-2.html y/a.html"
	if got := strings.Join(pageNames(sources), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := relative("x/y/a.html", "x/a:#?.html") + " " + relative("a", "a:b"); got != "../a:%23%3F.html ./a:b" {
		t.Errorf("the addresses are %s", got)
	}
}

func TestTags(t *testing.T) {
	printing := func(tag string) object {
		cell := codeCell("in:"+tag, object{"output_type": "stream", "name": "stdout", "text": "out:" + tag})
		cell["metadata"] = object{"tags": []string{tag}, "caption": "*of* " + tag}
		return cell
	}
	note := markdownCell("private note")
	note["metadata"] = object{"tags": []string{"remove-cell"}}
	collapsed := codeCell("collapsed")
	collapsed["metadata"] = object{"jupyter": object{"source_hidden": true}}
	site := newFixture(t).build(notebookOf(collapsed,
		printing("remove-cell"), printing("remove-input"), printing("remove-output"), printing("hide-input"), note))
	check(t, site.Files["a.html"], ">a</h1>", "!remove-cell", "!private", "!in:remove-input", "out:remove-input",
		"in:remove-output", "!out:remove-output", "in:hide-input</code></pre></div></details>",
		"<figcaption><p><em>of</em> hide-input", "collapsed</code></pre></div></details>")
	check(t, site.Files["download/a.ipynb"], "in:remove-cell", "!out:remove-cell", "!out:remove-output", "!private")
	check(t, site.Files["assets/search-index.js"], "in:hide-input", "!remove-cell", "!private", "!out:remove-output")
}

func TestControls(t *testing.T) {
	frame := func(position int, text string) output.Frame {
		return output.Frame{
			Setting: output.Setting{Controls: []output.Control{
				{Kind: output.Slider, Label: "k", Values: []string{"1", "<2>"}, Position: position},
				{Kind: output.Choice, Label: "m", Values: []string{"only"}},
			}},
			Outputs: []output.Output{{Type: output.Stream, Name: "stdout", Text: text}},
		}
	}
	nb := notebookOf(codeCell("x", shown(object{"text/plain": "k = <2>"})))
	frames := output.Frames{frame(1, "frame two"), frame(0, "frame one")}
	nb.Cells[0].Outputs = append(nb.Cells[0].Outputs, output.Output{Type: output.Display, Frames: &frames})
	site := newFixture(t).build(nb)
	check(t, site.Files["a.html"], "!k = ", `"0,0" hidden`, `"1,0">`, "<output>&lt;2&gt;</output>", "<select")
	check(t, site.Files["download/a.ipynb"], "k = <2>", "frame two", "!frame one")
}

func TestDownloadHasTheNotebooksFiles(t *testing.T) {
	f := newFixture(t)
	source := f.source("sub/n.ipynb", notebookOf(
		markdownCell("[data](../d/e.csv) ![](../../up.png)"), codeCell(`read("../d/e.csv", "../data set.csv", "../.env")`),
	), "")
	members := func() (string, string) {
		site := must(builder.Build(Book{Sources: []Source{source}}))
		data := site.Files["download/sub/n.zip"]
		archive := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
		check(t, must(fs.ReadFile(archive, "d/e.csv")), "in d/e.csv")
		var names []string
		for _, file := range archive.File {
			names = append(names, file.Name)
		}
		return strings.Join(names, ";") + ".", strings.Join(site.Warnings, "\n")
	}
	names, warnings := members()
	check(t, names+warnings, "d/e.csv;sub/n.ipynb.", "!set.csv;", "cell 2: the code names ../data set.csv", "!.env")
	source.Files = []string{filepath.Join(string(f), "data set.csv")}
	names, warnings = members()
	check(t, names+warnings, "d/e.csv;data set.csv;sub/n.ipynb.", "!warning")
}

func TestRebuildNoticesALinkedFile(t *testing.T) {
	f := newFixture(t)
	nb := notebookOf(markdownCell("![](new.png)"))
	check(t, strings.Join(f.build(nb).Warnings, ""), "no such file")
	for _, content := range []string{"first", "the second"} {
		f.put(t, "new.png", content)
		check(t, fileNamed(f.build(nb), "new.png"), content)
	}
}
