package pages

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// The tags that keep parts of a cell off the page.
const (
	removeCell   = "remove-cell"
	removeInput  = "remove-input"
	removeOutput = "remove-output"
)

func hidesSource(cell *notebook.Cell) bool {
	return cell.HasTag(removeCell) || cell.HasTag(removeInput)
}

func hidesOutputs(cell *notebook.Cell) bool {
	return cell.HasTag(removeCell) || cell.HasTag(removeOutput)
}

func (p *Page) cellHTML(cell *notebook.Cell) string {
	var source, outputs string
	if !hidesSource(cell) && strings.TrimSpace(cell.Source) != "" {
		switch cell.Type {
		case notebook.Markdown:
			return p.markdown(cell.Source, cell) + "\n"
		case notebook.Raw:
			source = preformatted("raw", cell.Source)
		default:
			source = codeBlock(cell.Source, true)
		}
	}
	if !hidesOutputs(cell) {
		outputs = p.outputsHTML(cell.Outputs)
	}
	if source+outputs == "" {
		return ""
	}
	return `<div class="cell">` + source + outputs + "</div>\n"
}

func (p *Page) outputsHTML(outputs []output.Output) string {
	var b strings.Builder
	for i, o := range outputs {
		// A slider's own readout replaces the caption before it.
		if i+1 == len(outputs) || outputs[i+1].Frames == nil {
			b.WriteString(p.outputHTML(o))
		}
	}
	return b.String()
}

func (p *Page) outputHTML(o output.Output) string {
	switch {
	case o.Frames != nil:
		return p.sliderHTML(o.Frames)
	case o.Type == output.Error && len(o.Traceback) > 0:
		return preformatted("output error", strings.Join(o.Traceback, "\n"))
	case o.Type == output.Error:
		return preformatted("output error", o.Plain())
	case o.Name == "stderr":
		return preformatted("output stderr", o.Text)
	}
	if markup, ok := o.Form("text/html"); ok {
		// What only a script would have drawn is better shown in another form.
		if cleaned := (&piece{Page: p}).rewrite(markup); strings.TrimSpace(cleaned) != "" {
			return `<div class="output rich">` + cleaned + "</div>"
		}
	}
	text, ok := o.Form("text/markdown")
	if !ok {
		// In Markdown a blank line would end the formula.
		text, ok = o.Form("text/latex")
		text = strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
	}
	if ok {
		return `<div class="output">` + p.markdown(text, nil) + "</div>"
	}
	if picture, ok := o.Picture(); ok {
		src := p.storePicture(picture)
		if p.Cover == "" {
			p.Cover = src
		}
		return `<figure class="output">` + picture.Element(src) + "</figure>"
	}
	return preformatted("output", o.Plain())
}

func (p *Page) storePicture(picture output.Picture) string {
	extension := strings.TrimSuffix(strings.TrimPrefix(picture.MIMEType, "image/"), "+xml")
	return p.site.store("figure."+extension, picture.Bytes)
}

// sliderHTML writes every frame. Without a script, the start frame shows.
func (p *Page) sliderHTML(all *output.Frames) string {
	if len((*all)[0].Controls) == 0 {
		return p.outputsHTML((*all)[0].Outputs)
	}
	frames := (*all)[0].Controls[0]
	byPosition := make([][]output.Output, len(frames.Values))
	for _, frame := range slices.Backward(*all) {
		byPosition[frame.Controls[0].Position] = frame.Outputs
	}
	var b strings.Builder
	start := html.EscapeString(frames.Values[frames.Position])
	fmt.Fprintf(&b, `<div class="output slider"><div class="control"><label><span>%s</span> `+
		`<input type="range" min="0" max="%d" value="%d" aria-valuetext="%s" autocomplete="off" disabled></label> <output>%[4]s</output></div><div class="frames">`,
		html.EscapeString(frames.Label), len(frames.Values)-1, frames.Position, start)
	for i, outputs := range byPosition {
		cover, hidden := p.Cover, " hidden"
		content := p.outputsHTML(outputs)
		if i == frames.Position {
			hidden = ""
		} else {
			p.Cover = cover
		}
		fmt.Fprintf(&b, `<div class="frame" data-value="%s"%s>%s</div>`, html.EscapeString(frames.Values[i]), hidden, content)
	}
	return b.String() + "</div></div>"
}

func preformatted(class, text string) string {
	text = strings.TrimRight(output.StripEscapes(text), "\n")
	if text == "" {
		return ""
	}
	// A parser drops one newline after the tag, which must not be the text's own.
	return `<pre class="` + class + `">` + "\n" + html.EscapeString(text) + "</pre>"
}

// forDownload returns the notebook without what its tags keep off the page,
// except code, without which it would not run.
func forDownload(nb *notebook.Notebook) ([]byte, error) {
	nb.Cells = slices.DeleteFunc(nb.Cells, func(cell *notebook.Cell) bool {
		return cell.Type != notebook.Code && hidesSource(cell)
	})
	for _, cell := range nb.Cells {
		var kept []output.Output
		for _, o := range cell.Outputs {
			switch {
			case hidesOutputs(cell):
			case o.Frames != nil:
				kept = append(kept, (*o.Frames)[0].Outputs...)
			default:
				kept = append(kept, o)
			}
		}
		cell.Outputs = kept
	}
	return nb.Marshal()
}
