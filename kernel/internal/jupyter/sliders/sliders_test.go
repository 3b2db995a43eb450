package sliders

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
)

type client struct {
	session.Frontend
	output.Area
}

func (c *client) Stream(name, text string)  { c.Print(name, text) }
func (c *client) Publish(m session.Message) { c.Apply(m.Type, m.Content) }

func TestFramesReplaceEachOtherInPlace(t *testing.T) {
	var stage Stage
	var c client
	const picture = "picture"
	// draw sends a frame in a request of its own, and returns what then shows.
	draw := func(parts ...string) string {
		front := stage.Wrap(&c)
		front.Publish(session.Message{Type: output.FrameBegin, Content: json.RawMessage(`{"Slider":"s"}`)})
		for _, part := range parts {
			if part == picture {
				front.Publish(session.Message{Type: output.Display, Content: json.RawMessage(`{"data":{"image/png":"AA==","text/plain":"picture"},"metadata":{}}`)})
			} else {
				front.Stream("stdout", part)
			}
		}
		front.Publish(session.Message{Type: output.FrameEnd, Content: json.RawMessage(`{}`)})
		var shown []string
		for _, o := range c.Outputs() {
			text, ok := o.Form("text/html")
			if !ok {
				text = o.Plain()
			}
			shown = append(shown, text)
		}
		return strings.Join(shown, "|")
	}
	check := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check(draw("a", "b\n", picture), "ab|picture")
	stage.Wrap(&c).Stream("stdout", "after")
	check(draw("c\n"), "c|after")
	check(draw("d\n", picture, "<e>\n"), `d|<div><img src="data:image/png;base64,AA==" alt="picture"></div><pre>&lt;e&gt;</pre>|after`)

	abandoned := stage.Wrap(&c)
	abandoned.Publish(session.Message{Type: output.FrameBegin, Content: json.RawMessage(`{"Slider":"s"}`)})
	stage.Wrap(&c).Stream("stdout", "wards")
	check(draw(), "afterwards")
}
