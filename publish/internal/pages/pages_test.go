package pages

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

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

// build makes a site of nb, as dir/a.ipynb, and a second notebook.
func build(t *testing.T, dir string, nb *notebook.Notebook) (files map[string][]byte, warnings string) {
	t.Helper()
	site := must(New("Course", []string{filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "sub", "b c.ipynb")}, func(format string, args ...any) {
		warnings += fmt.Sprintf(format, args...) + "\n"
	}))
	for i, nb := range []*notebook.Notebook{nb, notebookOf(markdownCell("# Second\n\n## What's λ?"))} {
		if err := site.Add(i, nb); err != nil {
			t.Fatal(err)
		}
	}
	files = must(site.Files())
	return files, warnings
}

// check wants each part in text, or absent if it starts with "!".
func check(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}

func TestOutputsThatJupyterLabForgives(t *testing.T) {
	shown := func(data object) object { return object{"output_type": "display_data", "data": data} }
	files, _ := build(t, t.TempDir(), notebookOf(object{"cell_type": "code", "source": "x", "outputs": []object{
		shown(object{"text/latex": "$$a\n\n+b$$"}), shown(object{"image/svg+xml": `<svg width="9"></svg>`}),
	}}))
	check(t, string(files["a.html"]), "<math", "!$$")
	var pictures string
	for name, data := range files {
		if strings.HasSuffix(name, ".svg") {
			pictures += string(data)
		}
	}
	check(t, pictures, `<svg xmlns="http://www.w3.org/2000/svg" width="9">`)
}

func TestMarkdown(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "course")
	for _, name := range []string{"data set.csv", ".env", "../private.txt", "../up.png", "draft.ipynb"} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var warnings string
	site := must(New("", []string{filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "sub", "b c.ipynb")}, func(format string, args ...any) {
		warnings += fmt.Sprintf(format, args...)
	}))
	cell := notebookOf(object{"cell_type": "markdown", "attachments": object{"my dot.png": object{"image/png": "AAEC"}}}).Cells[0]
	for source, want := range map[string][]string{
		`$a$, $b$`:                                     {"</math>,</span> <math"},
		`$a_1 * b_1 * c$`:                              {"<math", "<msub>", "!<em>"},
		"$$\na\n+ b\n=\nc\n$$":                         {`display="block"`, "!<li>", "!<h1"},
		"> $$a\n> + b$$":                               {"<blockquote>", "<math", "!&gt;"},
		"| a |\n|---|\n| $|x|$ |":                      {`<div class="table"><table>`, "<td><math"},
		`\begin{align}a&=b\\c&=d\end{align}`:           {"<mtable"},
		`$\newcommand{\risk}{\mathrm{R}}$ and $\risk$`: {">R</mi>", "!warning"},
		"<div>\n$x<y$\n</div>":                         {"<math", "&lt;"},
		"`$a$` and `$b$`\n\n    $c$\n\n```\n$d$\n```":  {"$a$", "$b$", "$c$", "$d$", "!<math"},
		`costs $5 or **$10**, \$x\$`:                   {"$5 or <strong>$10</strong>, $x$", "!<math"},
		`$\nosuch{<b>}$`:                               {`<code>$\nosuch{&lt;b&gt;}$</code>`, "warning", "Unsupported function"},
		"$" + strings.Repeat("{", 5000) + "$":          {"nested too deeply"},
		"```go\nreturn \"<\"\n```":                     {`<span class="keyword">return</span> <span class="string">&#34;&lt;&#34;`},
		"## Twice\n## Twice":                           {`id="twice"`, `id="twice-1"`},
		"<details><div><b>open":                        {"</b></div></details>"},
		"</div></article>text":                         {"!</div>", "!</article>", "text"},
		`<script>a()</script><p onclick="b()">c</p>`:   {"!a()", "!b()", "<p>c</p>"},
		`[x](javascript:a())`:                          {"<a>x</a>"},
		`[x](sub/b%20c.ipynb#What's-λ?)`:               {`href="b%20c.html#whats-%CE%BB"`},
		`[x](https://example.com/b.ipynb?$a$)`:         {`href="https://example.com/b.ipynb?$a$"`},
		`[x](<data set.csv>)`:                          {`-data%20set.csv"`, "!warning"},
		`[x](.env) [y](../private.txt)`:                {"!href", "hidden, or outside"},
		`[x](draft.ipynb)`:                             {"!href", "not being published"},
		`![$x$ up](../up.png)`:                         {`-up.png"`, `alt="$x$ up"`},
		`![dot](attachment:my%20dot.png)`:              {`src="files/`, "!warning"},
		`![lost](lost.png)`:                            {"<p>lost</p>", "no such file"},
		`![web](https://example.com/a.png)`:            {`<a href="https://example.com/a.png">web</a>`, "!<img"},
	} {
		warnings = ""
		check(t, site.Pages[0].markdown(source, cell)+warnings, want...)
	}
}

func TestPagesLeadToEachOther(t *testing.T) {
	files, warnings := build(t, t.TempDir(), notebookOf(markdownCell("# A & B\n\nAbout [it](#Part) and [that](#Nowhere)![.](https://example.com/a.png)\n\n## Part")))
	check(t, string(files["index.html"]), `href="a.html"`, "A &amp; B", "<p>About it and that.</p>", `href="b%20c.html"`, "!math.css")
	check(t, string(files["a.html"]), `rel="next" href="b%20c.html"`, `!rel="prev"`, `<a href="#part">Part</a>`, `href="download/a.ipynb"`)
	check(t, string(files["b c.html"]), `rel="prev" href="a.html"`)
	check(t, warnings, "a.ipynb, cell 1", "#nowhere", "!#part")
}

func TestNamesNeverClash(t *testing.T) {
	var urls []string
	for _, p := range must(New("", []string{"index.ipynb", "x/a.ipynb", "y/A.ipynb", "a:#?.ipynb"}, t.Errorf)).Pages {
		urls = append(urls, p.URL)
	}
	if got, want := strings.Join(urls, " "), "index-2.html a.html A-2.html ./a:%23%3F.html"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNumbers(t *testing.T) {
	for want, p := range map[string]*Page{"3": {name: "03-trees", Title: "Trees"}, "": {name: "2026-05-01", Title: "Notes"}} {
		if got := p.Number(); got != want {
			t.Errorf("%s has the number %q, want %q", p.name, got, want)
		}
	}
}

func TestTagsAndOutputs(t *testing.T) {
	printing := func(tag string) object {
		return object{"cell_type": "code", "source": "in:" + tag, "metadata": object{"tags": []string{tag}}, "outputs": []object{
			{"output_type": "stream", "name": "stdout", "text": "out:" + tag},
		}}
	}
	note := markdownCell("private note")
	note["metadata"] = object{"tags": []string{removeCell}}
	nb := notebookOf(printing(removeCell), printing(removeInput), printing(removeOutput), note, object{"cell_type": "code", "outputs": []object{
		{"output_type": "stream", "name": "stdout", "text": "<b>$x$ **y**\x1b[0m"},
		{"output_type": "display_data", "data": object{"image/png": "AAEC", "text/plain": "plain"}, "metadata": object{"image/png": object{"alt": `"A" dot`, "width": 40}}},
		{"output_type": "display_data", "data": object{"text/html": "<script>draw()</script>", "text/plain": "fallback"}},
		{"output_type": "display_data", "data": object{"text/latex": "$$z$$"}},
		{"output_type": "display_data", "data": object{"text/plain": "k = <2>"}},
	}})
	text := func(s string) []output.Output { return []output.Output{{Type: output.Stream, Name: "stdout", Text: s}} }
	at := func(position int) output.Setting {
		k := output.Control{Kind: output.Slider, Label: "k", Values: []string{"1", "<2>"}, Position: position}
		return output.Setting{Controls: []output.Control{k}}
	}
	nb.Cells[4].Outputs = append(nb.Cells[4].Outputs, output.Output{Type: output.Display, Frames: &output.Frames{
		{Setting: at(1), Outputs: text("frame two")}, {Setting: at(0), Outputs: text("frame one")},
	}})
	files, _ := build(t, t.TempDir(), nb)
	check(t, string(files["a.html"]), "<h1>a</h1>", "!remove-cell", "!private", "!in:remove-input", "out:remove-input", "in:remove-output", "!out:remove-output",
		"&lt;b&gt;$x$ **y**</pre>", `alt="&#34;A&#34; dot" width="40"`, "fallback", "!draw()", "<mi>z</mi>",
		"!k = ", `data-value="1" hidden>`, `data-value="&lt;2&gt;">`)
	check(t, string(files["download/a.ipynb"]), "in:remove-cell", "!out:remove-cell", "!out:remove-output", "!private", "k = <2>", "frame two", "!frame one")
}

func TestHighlightingKeepsTheText(t *testing.T) {
	tags := regexp.MustCompile(`</?span[^>]*>`)
	token := rapid.SampledFrom([]string{"\n", " ", "func", "len", "f(", "%time", "!ls", "%%sh", "//", "/*", "*/", "`", `"`, "'", `\`, "1e", "<b>", "é", "\x00", "\uFEFF", "//line a:9\n"})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(token).Draw(t, "tokens"), "")
		if got := html.UnescapeString(tags.ReplaceAllString(highlight(source), "")); got != source {
			t.Fatalf("%q became %q", source, got)
		}
	})
	check(t, highlight("!ls *\n%time\nok := a &&\n!b\nfor {}"), `"magic">!ls *<`, `"magic">%time<`, "\n!b\n", `"keyword">for<`)
}
