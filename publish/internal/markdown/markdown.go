// Package markdown reads Markdown, and finds formulas, by JupyterLab's rules.
//
// JupyterLab works in two steps, and so does this package. [HTML] shields what
// looks like a formula from Markdown, in which "*" and "_" mean something else.
// [Split] then finds the formulas in the text of the resulting HTML, as MathJax
// does. The steps differ: \$ in Markdown gives a dollar sign that can still open
// a formula, and it takes \\$ to give one that cannot.
package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.GFM, footnotes{}),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
})

// HTML converts Markdown. Formulas stay text, and HTML in the source is passed
// on as it is, so the result is not yet safe to show.
func HTML(source string) string {
	source, shielded := shield(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source))
	var markup bytes.Buffer
	_ = converter().Convert([]byte(source), &markup) // only the writer can fail
	return shielded.restore(markup.String())
}

var frontMatter = sync.OnceValue(func() *regexp.Regexp {
	// Prose between two rules must not pass for it, so each line has to look like YAML.
	const comment, key, other = `#.*\n`, `[\w-]+:.*\n`, `[ \t\r#-].*\n|\n`
	const lines = `(?:` + comment + `)*` + key + `(?:` + key + `|` + other + `)*?`
	return regexp.MustCompile(`\A---\r?\n(` + lines + `)(?:---|\.\.\.)[ \t\r]*(?:\n|\z)`)
})

// CutFrontMatter removes the YAML that may head a Markdown file, as JupyterLab's
// preview does, and returns the title in it.
func CutFrontMatter(file string) (body, title string) {
	match := frontMatter().FindStringSubmatch(file)
	if match == nil {
		return file, ""
	}
	for line := range strings.Lines(match[1]) {
		if value, ok := strings.CutPrefix(line, "title:"); ok {
			title = strings.Trim(value, " \t\r\n\"'")
		}
	}
	return file[len(match[0]):], title
}
