package pages

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/internal/sanitize"
)

// A picture wider than wideFigure CSS pixels has panels side by side. It is shown
// at leastScale or more, and scrolls, since its labels would be too small to read.
const (
	wideFigure = 700
	leastScale = 0.8
)

// outputs appends them to n, and returns n.
func (d *draft) outputs(n *html.Node, outputs []output.Output) *html.Node {
	for i, o := range outputs {
		// The controls of a panel replace the caption before it.
		if i+1 == len(outputs) || outputs[i+1].Frames == nil {
			parent(n, d.output(o))
		}
	}
	return n
}

func (d *draft) output(o output.Output) *html.Node {
	switch {
	case o.Frames != nil:
		return d.panel(*o.Frames)
	case o.Type == output.Error && len(o.Traceback) > 0:
		return printed("output error", strings.Join(o.Traceback, "\n"))
	case o.Type == output.Error:
		return printed("output error", o.Plain())
	case o.Name == "stderr":
		return printed("output stderr", o.Text)
	}
	if n := d.richForm(o); n != nil {
		addClass(n, "output")
		return n
	}
	for _, mimeType := range slices.Sorted(maps.Keys(o.Data)) {
		if form, _ := o.Form(mimeType); mimeType != "text/plain" && (form != "" || o.Data[mimeType][0] != '"') {
			d.warn("its output of type %s cannot be shown, so the page has only its plain text", mimeType)
		}
	}
	return printed("output", o.Plain())
}

// richForm shows the form that JupyterLab would pick, or returns nil if there
// is only plain text.
func (d *draft) richForm(o output.Output) *html.Node {
	p := &piece{draft: d}
	if markup, _ := o.Form("text/html"); strings.TrimSpace(markup) != "" {
		return p.htmlOutput(markup)
	}
	if chart := d.chart(o); chart != nil {
		return chart
	}
	if source, ok := o.Form("text/markdown"); ok {
		return p.markdown(source)
	}
	if source, ok := o.Form("text/latex"); ok {
		return p.rewrite(sanitize.Result{Markup: html.EscapeString(source)})
	}
	if picture, ok := o.Picture(); ok {
		return d.figure(picture)
	}
	var indented bytes.Buffer
	if json.Indent(&indented, o.Data["application/json"], "", "  ") == nil {
		return parent(element(atom.Div), codeBlock(indented.String(), "json"))
	}
	return nil
}

func (p *piece) htmlOutput(markup string) *html.Node {
	clean := sanitize.HTML(markup)
	if clean.Scripted {
		return parent(element(atom.Div), p.sandbox(markup))
	}
	n := p.rewrite(clean)
	p.htmlOutputs = append(p.htmlOutputs, n)
	addClass(n, "rich")
	return n
}

func (d *draft) figure(picture output.Picture) *html.Node {
	name := d.storePicture(picture)
	if d.cover == "" {
		d.cover = name
	}
	figure := parent(element(atom.Figure), raw(picture.Element(d.href(name)), picture.Alt+"\n"))
	if picture.Width > wideFigure {
		setAttribute(figure, "style", fmt.Sprintf("--least-width:%.0fpx", leastScale*min(picture.Width, 1000)))
	}
	return figure
}

func (a *article) storePicture(picture output.Picture) string {
	extension := strings.TrimSuffix(strings.TrimPrefix(picture.MIMEType, "image/"), "+xml")
	return a.store("figure."+extension, picture.Bytes)
}
