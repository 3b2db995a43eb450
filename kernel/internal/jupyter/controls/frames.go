package controls

import (
	"fmt"
	"html"
	"strings"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// maxFrameBytes bounds what is kept of a frame that prints without end.
const maxFrameBytes = 16 << 20

// Wrap returns the Frontend for one request from a client's session. It passes
// to front everything but frames, which it turns into widgets and displays.
func (ps *Panels) Wrap(front session.Frontend, client string) session.Frontend {
	return &framing{Frontend: front, panels: ps, client: client}
}

type framing struct {
	session.Frontend
	panels *Panels
	client string
	frames output.FrameReader
}

func (f *framing) Stream(name, text string) {
	if area := f.frames.Area; area == nil {
		f.Frontend.Stream(name, text)
	} else if area.Size() < maxFrameBytes {
		area.Print(name, text)
	}
}

func (f *framing) Publish(m session.Message) {
	frame, isMark := f.frames.Read(m.Type, m.Content)
	switch area := f.frames.Area; {
	case frame != nil:
		f.panels.show(frame, f.client, f.Frontend.Publish)
	case isMark:
	case m.Type == output.WorkerGone:
		f.frames = output.FrameReader{}
		f.panels.Sleep(f.Frontend.Publish)
	case area != nil && m.Type == output.Display && area.Size() >= maxFrameBytes:
	case area == nil || !area.Apply(m.Type, m.Content):
		f.Frontend.Publish(m)
	}
}

// show puts a frame under its panel, which the first frame opens.
func (ps *Panels) show(frame *output.Frame, client string, send func(session.Message)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	// The caption is part of the frame, so that a saved notebook names what it shows.
	outputs := append([]output.Output{{Type: output.Stream, Text: frame.Caption()}}, frame.Outputs...)
	p, known := ps.panels[frame.Panel]
	if !known {
		p = &panel{setting: frame.Setting, client: client, displays: max(len(outputs), 2)}
		if ps.panels == nil {
			ps.panels = map[string]*panel{}
		}
		ps.panels[frame.Panel] = p
		ps.open(p, send)
	}
	switch {
	case ps.Dashboard:
		ps.showInWidget(boxPrefix+frame.Panel+"/frame", outputs, send)
	case known:
		p.showInDisplays(output.Update, outputs, send)
	default:
		p.showInDisplays(output.Display, outputs, send)
	}
}

func (p *panel) showInDisplays(messageType string, outputs []output.Output, send func(session.Message)) {
	for i := range p.displays {
		held := outputs[min(i, len(outputs)):]
		if i < p.displays-1 {
			held = held[:min(1, len(held))]
		}
		content := displayOf(held...)
		content["transient"] = object{"display_id": fmt.Sprintf("%s-%d", p.setting.Panel, i)}
		send(message(messageType, content))
	}
}

func (ps *Panels) showInWidget(id string, outputs []output.Output, send func(session.Message)) {
	stored := make([]object, len(outputs))
	for i, o := range outputs {
		stored[i] = displayOf(o)
		stored[i]["output_type"] = output.Display
	}
	if w := ps.widgets[id]; w != nil {
		w.state["outputs"] = stored
		send(update(id, object{"outputs": stored}))
		return
	}
	ps.add(id, &widget{state: model(outputModule, "Output", object{"outputs": stored})}, send)
	send(view(id))
}

// displayOf returns the data and metadata of one display that holds outputs.
func displayOf(outputs ...output.Output) object {
	content := object{"data": object{"text/plain": ""}, "metadata": object{}}
	switch {
	case len(outputs) == 0:
	case len(outputs) > 1:
		content["data"] = merged(outputs)
	case outputs[0].Type == output.Stream:
		content["data"] = object{"text/plain": strings.TrimSuffix(outputs[0].Text, "\n")}
	default:
		content["data"], content["metadata"] = outputs[0].Data, outputs[0].Metadata
	}
	return content
}

// merged fits several outputs in the last display, for a frame that has more of
// them than the first one had.
func merged(outputs []output.Output) map[string]string {
	var markup, text strings.Builder
	for _, o := range outputs {
		plain := strings.TrimSuffix(o.Plain(), "\n")
		text.WriteString(plain + "\n")
		if form, ok := o.Form("text/html"); ok {
			markup.WriteString(form)
		} else if picture, ok := o.Picture(); ok {
			markup.WriteString("<div>" + picture.Element(picture.DataURL()) + "</div>")
		} else {
			markup.WriteString("<pre>" + html.EscapeString(plain) + "</pre>")
		}
	}
	return map[string]string{"text/html": markup.String(), "text/plain": text.String()}
}
