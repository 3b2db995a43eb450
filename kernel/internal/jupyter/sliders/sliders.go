// Package sliders shows the frames of live sliders to a Jupyter client.
//
// A frame could live inside an ipywidgets Output widget, but would then be
// missing from every client without widgets and from the saved notebook. So
// each output of a slider's first frame becomes an ordinary display, called a
// slot, and later frames update those displays in place.
package sliders

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// maxFrameBytes bounds what is kept of a frame that prints without end.
const maxFrameBytes = 16 << 20

// A Stage remembers the slots of one kernel's sliders. The zero value is ready.
type Stage struct {
	slots sync.Map // slider identifier to number of slots
}

// Wrap returns the Frontend for one request. It passes to front everything but
// frames, which it turns into displays.
func (s *Stage) Wrap(front session.Frontend) session.Frontend {
	return &framing{Frontend: front, stage: s}
}

type framing struct {
	session.Frontend
	stage  *Stage
	slider string
	frame  *output.Area // nil between frames
}

func (f *framing) Stream(name, text string) {
	if f.frame == nil {
		f.Frontend.Stream(name, text)
	} else if f.frame.Size() < maxFrameBytes {
		f.frame.Print(name, text)
	}
}

func (f *framing) Publish(m session.Message) {
	switch {
	case m.Type == output.FrameBegin:
		var header output.FrameHeader
		if json.Unmarshal(m.Content, &header) == nil {
			f.slider, f.frame = header.Slider, &output.Area{}
		}
	case m.Type == output.FrameEnd:
		// There is no frame if the request that began it was abandoned.
		if f.frame != nil {
			f.show(f.frame.Outputs())
			f.frame = nil
		}
	case f.frame != nil && m.Type == output.Display && f.frame.Size() >= maxFrameBytes:
	case f.frame == nil || !f.frame.Apply(m.Type, m.Content):
		f.Frontend.Publish(m)
	}
}

// show puts outputs in the slider's slots, making them for its first frame.
func (f *framing) show(outputs []output.Output) {
	messageType := output.Display
	known, ok := f.stage.slots.LoadOrStore(f.slider, max(len(outputs), 1))
	if ok {
		messageType = output.Update
	}
	slots := known.(int)
	for slot := range slots {
		var data, metadata any = map[string]string{"text/plain": ""}, struct{}{}
		switch rest := outputs[min(slot, len(outputs)):]; {
		case len(rest) == 0:
		case slot == slots-1 && len(rest) > 1:
			data = merged(rest)
		case rest[0].Type == output.Stream:
			data = map[string]string{"text/plain": strings.TrimSuffix(rest[0].Text, "\n")}
		default:
			data, metadata = rest[0].Data, rest[0].Metadata
		}
		content, _ := json.Marshal(map[string]any{ // it was all JSON a moment ago
			"data":      data,
			"metadata":  metadata,
			"transient": map[string]string{"display_id": fmt.Sprintf("%s-%d", f.slider, slot)},
		})
		f.Frontend.Publish(session.Message{Type: messageType, Content: content})
	}
}

// merged fits several outputs in the last slot, for a frame that has more of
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
