package pages

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/internal/highlight"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

func removesSource(cell *notebook.Cell) bool {
	return cell.HasTag("remove-cell") || cell.HasTag("remove-input")
}

func removesOutputs(cell *notebook.Cell) bool {
	return cell.HasTag("remove-cell") || cell.HasTag("remove-output")
}

// cell appends a cell to the page.
func (d *draft) cell(cell *notebook.Cell) {
	var source, outputs *html.Node
	if !removesSource(cell) && strings.TrimSpace(cell.Source) != "" {
		switch cell.Type {
		case notebook.Markdown:
			d.proseCell(cell)
			return
		case notebook.Raw:
			source = printed("raw", cell.Source)
		default:
			source = codeBlock(cell.Source, "go")
		}
	}
	if !removesOutputs(cell) && len(cell.Outputs) > 0 {
		outputs = d.outputs(element(atom.Div), output.Folded(cell.Outputs))
		if caption := cell.Caption(); caption != "" {
			outputs = parent(element(atom.Figure), outputs, moveChildren(element(atom.Figcaption), d.prose(caption, nil)))
		}
	}
	if source == nil && outputs == nil {
		return
	}
	sourceCollapsed, outputsCollapsed := cell.Collapsed()
	whole := div("cell",
		foldedIf(sourceCollapsed || cell.HasTag("hide-input"), "Code", source),
		foldedIf(outputsCollapsed || cell.HasTag("hide-output"), "Output", outputs))
	parent(d.root, foldedIf(cell.HasTag("hide-cell"), "Code and output", whole), text("\n"))
}

func (d *draft) proseCell(cell *notebook.Cell) {
	prose := d.prose(cell.Source, cell)
	if collapsed, _ := cell.Collapsed(); collapsed || cell.HasTag("hide-cell") || cell.HasTag("hide-input") {
		d.root.AppendChild(foldedIf(true, "More", prose))
	} else {
		moveChildren(d.root, prose)
	}
}

func foldedIf(folds bool, summary string, content *html.Node) *html.Node {
	if !folds || content == nil {
		return content
	}
	return parent(element(atom.Details, "class", "fold"), parent(element(atom.Summary), text(summary)), content)
}

// codeBlock returns source as a block that site.js gives a copy button.
func codeBlock(source, language string) *html.Node {
	source = strings.TrimRight(strings.ReplaceAll(source, "\r", ""), "\n")
	return raw(`<div class="code"><pre><code>`+highlight.Code(source, language)+"</code></pre></div>", source+"\n")
}

// printed returns text as a terminal shows it, or nil if there is none.
func printed(class, text string) *html.Node {
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return nil
	}
	// A parser drops one newline after the tag, which must not be the text's own.
	markup := `<pre class="` + class + `">` + "\n" + highlight.Terminal(text) + "</pre>"
	return raw(markup, output.StripEscapes(text[:min(len(text), maxSearchedOutput)])+"\n")
}
