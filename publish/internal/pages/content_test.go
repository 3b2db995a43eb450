package pages

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func TestMarkdown(t *testing.T) {
	f := newFixture(t)
	f.put(t, "sub/b c.md", "")
	for source, want := range map[string][]string{
		`$a$, $b$`:                {"</math>,</span> <span"},
		"| a |\n|---|\n| $|x|$ |": {`<div class="table"><table>`, `<td><span class="inline-formula">`},
		"<div>\n$x<y$\n</div>":    {"<math", "&lt;"},
		`$<b>x^$`:                 {"<code>$&lt;b&gt;x^$</code>", "cell 1: in the formula $<b>x^$: Missing"},

		"`$a` and `$b`\n\n    $c$\n\n```\n$d$\n```": {"$a</code>", "$b</code>", "$c$", "$d$", "!<math"},

		"```go\nreturn \"<\"\n```":    {`<span class="keyword">return</span> <span class="string">&#34;&lt;&#34;`},
		"```mermaid\na-->b\n```":      {"a--&gt;b", "Mermaid diagram is shown as its source"},
		"- [x] done":                  {`<input checked="" disabled="" type="checkbox"/>`},
		"> [!tip]\n> Try **it**.":     {`class="callout tip"`, ">Tip</strong><p>Try <strong>", "!blockquote", "![!"},
		"> [!NOTE] On one line":       {">Note</strong><p>On one line"},
		"> [!OTHER]\n> x":             {"<blockquote>", "[!OTHER]"},
		`![a](../up.png "Of $x$")`:    {"<figure><img", "<figcaption>Of <span", "!title="},
		"<details><div><b>open":       {"</b></div></details>"},
		"</div></article>text":        {"!</div>", "!</article>", "text"},
		"<style>p{}</style>List<T>":   {"!<style", "left out: <t>"},
		`<font color="navy">x</font>`: {`class="tinted" style="--tint:navy;"`},

		`<b style="background: #ffd">x</b>`:                   {`class="paper"`},
		`<b style="background: #8882; color: var(--x)">x</b>`: {"!class="},

		`<script>a()</script><p onclick="b()">c</p>`:    {"!a()", "!b()", "<p>c</p>", "left out: <script>, onclick"},
		`<a download href="data:text/csv,a">x</a>`:      {`href="data:text/csv,a"`, "!warning"},
		`[x](javascript:a())`:                           {"<a>x</a>"},
		`<svg><a xlink:href="javascript:a()">x</a>`:     {"!href="},
		`<svg><set attributeName="href" to="j:a()"/>`:   {"!<set ", "left out: <set>"},
		`<meta http-equiv="refresh" content="0;url=x">`: {"!<meta"},

		`[x](sub/b%20c.md#What's-λ?)`:          {`href="sub/b%20c.html#What%27s-%CE%BB%3F"`, "!warning"},
		`[x](sub/) [y](.) [z](#top)`:           {`href="sub/b%20c.html"`, `href="index.html"`, "!warning"},
		`[x](/sub/b%20c.md) ![](/d/e.csv)`:     {`href="sub/b%20c.html"`, `/e.csv"`, "!warning"},
		`[x](sub/b%20c.md#whats-λ)`:            {"!warning"},
		`[x](https://example.com/b.ipynb?$a$)`: {`href="https://example.com/b.ipynb?$a$"`},
		`[x](<data set.csv>)`:                  {`/data%20set.csv"`, "!warning"},
		`[x](.env) [y](../private.txt)`:        {"!href", "hidden, or outside"},
		`[x](x.ipynb)`:                         {"!href", "not being published"},
		`![$x$ up](../up.png)`:                 {`/up.png"`, `alt="$x$ up"`},
		`![dot](attachment:my%20dot.png)`:      {`src="files/`, "!warning"},
		`![lost](lost.png)`:                    {"<p>lost</p>", "no such file"},
		`![web](https://example.com/a.png)`:    {`<a href="https://example.com/a.png">web</a>`, "!<img"},
		`<iframe src="w.html"></iframe>`:       {`sandbox="allow-scripts"`, "/output.html", "!warning"},
		`<iframe src="//example.com">`:         {"!<iframe", "shown as a link"},
	} {
		cell := markdownCell(source)
		cell["attachments"] = object{"my dot.png": object{"image/png": "AAEC"}}
		check(t, f.article(cell), want...)
	}
}

// Whatever an author writes, a browser must find no script in the article, and the page's own frame intact.
func TestNoMarkupEscapesTheArticle(t *testing.T) {
	f := newFixture(t)
	token := rapid.SampledFrom([]string{
		"<svg>", "</svg>", "<math>", "<mtext>", "<table>", "<td>", "<style>", "</style>", "<title>", "<textarea>", "<select>",
		"<foreignObject>", "<iframe>", "<h1>", "<pre>", "<code>", "</article>", "</div>", "<!--", "-->", "<![CDATA[", "]]>",
		"<script>", "&lt;script&gt;", "<img src=x onerror=a()>", `<a title="`, `">`, "<a href=javascript:a()>", "$", "x",
		"\n", "\n\n", "# ", "> ", "[!NOTE]", "[^1]", "[^1]: ", "`", "<span data-footnote-mention=1 src=x>",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(token, 1, 14).Draw(t, "tokens"), "")
		site := f.build(notebookOf(markdownCell(source), codeCell("x", shown(object{"text/html": source}))))
		scripts, pagerParent := 0, ""
		for n := range must(html.Parse(bytes.NewReader(site.Files["a.html"]))).Descendants() {
			if attribute(n, "onerror") != "" || strings.HasPrefix(attribute(n, "href"), "javascript:") {
				t.Fatalf("%q left %v", source, n.Attr)
			}
			if n.Type == html.ElementNode && n.Data == "script" {
				scripts++
			}
			if attribute(n, "class") == "pager" {
				pagerParent = n.Parent.Data
			}
		}
		if scripts != 3 || pagerParent != "main" {
			t.Fatalf("%q broke the page:\n%s", source, site.Files["a.html"])
		}
	})
}

func TestEveryHeadingHasItsOwnAnchor(t *testing.T) {
	headings := "## Step 1.1\n## Step 11\n## C++\n## C#\n## Twice\n## Twice\n## Twice-1\n## 95% sure\n## Of $x^2$\n"
	links := "[a](#Step-1.1) [b](#C#) [c](#step-11-1) [d](#95%-sure) [e](#Of-x2) [f](#Of-$x^2$)"
	check(t, newFixture(t).article(markdownCell(headings+links)),
		`id="Step-1.1"><span id="step-11"></span>Step 1.1`, `id="Step-11"><span id="step-11-1"></span>Step 11`,
		`id="C++"><span id="c">`, `id="C#"><span id="c-1">`, `href="#C%23"`,
		`id="Twice-2"><span id="twice-1"></span>Twice<`, `<h2 id="Twice-1"><span id="twice-1-1"></span>Twice-1`, "!warning")
}

func TestFootnotesCrossCells(t *testing.T) {
	page := newFixture(t).article(
		markdownCell("Far[^far], near![^1] and lost[^x].\n\n[^1]: First $a$."),
		markdownCell("Again[^1]\n\n[^1]: Second.\n[^FAR]: Afar.\n[^spare]: Unused."))
	text, notes, _ := strings.Cut(page, `<ol class="footnotes">`)
	check(t, text, `Far<sup id="_mention-1">`, `near!<sup id="_mention-2">`, `Again<sup id="_mention-3">`, "[^x]", "!Afar")
	check(t, notes, `"_note-1"><p>Afar.`, `"_note-2"><p>First <span`, `"_note-3"><p>Second.`, `"_note-4"><p>Unused.`,
		"cell 1: the footnote [^x] is not defined")
}

func TestOutputs(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		data object
		want []string
	}{
		{object{"text/plain": "<b>$x$ \x1b[31m**y**"}, []string{"&lt;b&gt;$x$ <span", "**y**</span></pre>"}},
		{object{"text/latex": "$$a\n\n+b$$"}, []string{"<math", "!$$"}},
		{object{"text/markdown": "# *x*"}, []string{"<h1><em>x"}},
		{object{"application/json": object{"a": 1}}, []string{`class="number">1<`, "!warning"}},
		{object{"text/html": "$x$ <span>$</span>5 <span>$</span>6"}, []string{"<mi>x", "<span>$</span>5 <span>"}},
		{object{"text/html": "<style>td{color:#111}</style>"}, []string{`"rich output paper"><style>@scope`}},
		{object{"text/html": "<style>html, body{top:0} tbody a{top:0}\nbody > p{top:0}</style>"},
			[]string{"(.rich) {:scope, :scope{top:0} tbody a{top:0}\n:scope > p{"}},
		{object{"text/html": `<style>a{background:url('../up.png')}</style><p style="background:url(lost.png)">`},
			[]string{`url("files/`, `/up.png")`, "background:none", `"lost.png" is not shown`}},
		{object{"text/html": "<title>T</title><svg viewBox='0 0 1 1'><title>U</title><use href='#a'/></svg>"},
			[]string{"!>T<", `viewBox="0 0 1 1"`, "<title>U</title>", `href="#a"`, "!warning"}},
		{object{"text/html": `<details open><summary title="t">s</summary><ul style="margin:0"><li>x`},
			[]string{`<details open=""><summary title="t">s</summary><ul style="margin:0">`}},
		{object{"text/html": `<p style="background: url(https://example.com/a)">`}, []string{"wants https://example.com/a"}},
		{object{"application/javascript": "a()", "text/plain": "stand-in"},
			[]string{"stand-in", "cell 1: its output of type application/javascript cannot be shown"}},
	} {
		check(t, f.article(codeCell("x", shown(c.data))), c.want...)
	}
}

func TestSavedTextIsShownAsInATerminal(t *testing.T) {
	stream := func(text string) object { return object{"output_type": "stream", "name": "stdout", "text": text} }
	check(t, newFixture(t).article(codeCell("x", stream("10%\r"), stream("99%\r\nab\bc"))), "\n99%\nac</pre>", "!10%")
}

func TestAttachedSVG(t *testing.T) {
	cell := markdownCell("![](attachment:a.svg)")
	cell["attachments"] = object{"a.svg": object{"image/svg+xml": "PHN2Zy8+"}}
	check(t, fileNamed(newFixture(t).build(notebookOf(cell)), "figure.svg"), "<svg/>")
}

func TestPictures(t *testing.T) {
	wide := shown(object{"image/png": "AAEC", "text/plain": "plain"})
	wide["metadata"] = object{"image/png": object{"alt": `"A" dot`, "width": 840}}
	site := newFixture(t).build(notebookOf(codeCell("x", wide, shown(object{"image/svg+xml": `<svg width="9"></svg>`}))))
	check(t, site.Files["a.html"], `alt="&#34;A&#34; dot" width="840"`, "--least-width:672px")
	check(t, fileNamed(site, "figure.svg"), `<svg xmlns="http://www.w3.org/2000/svg" width="9">`)
}

func TestScriptsStayInTheirSandbox(t *testing.T) {
	f := newFixture(t)
	nb := notebookOf(markdownCell("![](https://example.com/a.png)"), codeCell("x", shown(object{"text/html": `
		<script src="https://example.com/lib.js"></script><img src="../up.png">
		<script>draw("http://www.w3.org/2000/svg"); fetch('https://example.org/rows')
		tiles({at: "wss://example.net/t"})</script><a href="https://example.edu">a link</a>`})))
	site := f.build(nb)
	check(t, site.Files["a.html"], `sandbox="allow-scripts"`, "!draw(", "!example.com;")
	check(t, html.UnescapeString(string(fileNamed(site, "output.html"))), "draw(", `src="data:image/png;base64,`)
	check(t, strings.Join(site.Warnings, "\n"),
		"cell 2: it wants https://example.com/lib.js", "example.org/rows", "example.net", "!w3.org", "!example.edu")

	site = f.build(nb, "https://example.com")
	check(t, site.Files["a.html"], `<img src="https://example.com/a.png"`, "data: https://example.com;")
	check(t, fileNamed(site, "output.html"), "blob: https://example.com;")
	check(t, strings.Join(site.Warnings, "\n"), "!example.com", "example.org")
}

func TestChartsCarryTheirData(t *testing.T) {
	spec := object{"title": "</script>", "layer": []object{
		{"data": object{"url": "d/e.csv"}}, {"data": object{"url": "https://example.com/a"}}, {"data": object{"url": ".env"}},
	}}
	site := newFixture(t).build(notebookOf(codeCell("x", shown(object{"application/vnd.vegalite.v5+json": spec}))))
	check(t, site.Files["a.html"], "vega.min.js", `{"format":{"type":"csv"},"values":"in d/e.csv"}`, `\u003c/script`)
	check(t, site.Files["sub/b c.html"], "!vega")
	check(t, site.Files["assets/vega-LICENSE.txt"], "University of Washington")
	check(t, strings.Join(site.Warnings, "\n"), "wants https://example.com/a", `lacks ".env"`)
}
