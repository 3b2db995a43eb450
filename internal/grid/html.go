package grid

import (
	"html"
	"strings"
)

// JupyterLab's export to HTML passes outputs through nbconvert's sanitiser. It
// drops every attribute but class and id, and turns a tag that it does not allow
// into visible text. It allows div, span, pre, code, strong, em, ul, ol, li,
// table, tr and td, but not p, th, thead or tbody.

// Literal wraps HTML so that MathJax does not read its dollar signs as formulas.
func Literal(markup string) string {
	return `<div class="tex2jax_ignore mathjax_ignore">` + markup + "</div>"
}

// HideStrayTags wraps HTML that needs a tag which nbconvert's sanitiser turns into
// text. Even a bare table does, since the sanitiser's own parser adds a tbody.
// The class makes text transparent in the exported page, except that in a table,
// pre or code; everywhere else the style undoes the class.
func HideStrayTags(markup string) string {
	return `<div class="jp-ToolbarButton" style="color:inherit">` + markup + "</div>"
}

// HTML returns the grid as a table, in which all text stays text.
func (g Grid) HTML() string {
	var b strings.Builder
	if g.Caption != "" {
		b.WriteString("<div><strong>" + html.EscapeString(g.Caption) + "</strong></div>")
	}
	if columns := g.layout(); len(columns) > 0 {
		b.WriteString(HideStrayTags(table(columns)))
	}
	for _, note := range g.Notes {
		b.WriteString("<div>" + html.EscapeString(note) + "</div>")
	}
	return Literal(b.String())
}

func table(columns []column) string {
	var b strings.Builder
	b.WriteString("<table>")
	for i := range columns[0].texts {
		b.WriteString("<tr>")
		for _, c := range columns {
			side := "right"
			if c.left {
				side = "left"
			}
			role, text := "", html.EscapeString(c.texts[i])
			if i == 0 {
				role, text = ` role="columnheader"`, "<strong>"+text+"</strong>"
			}
			b.WriteString("<td" + role + ` style="text-align:` + side + `">` + text + "</td>")
		}
		b.WriteString("</tr>")
	}
	b.WriteString("</table>")
	return b.String()
}
