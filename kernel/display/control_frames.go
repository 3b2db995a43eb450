package display

import (
	"encoding/json"
	"fmt"
	"html"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// Controls shows a panel of controls, and under it a frame: whatever draw prints
// and displays. Draw adds the controls itself, by calling [Slide], [Choose],
// [Tick] and [Press], which return their values. It must add the same ones, in
// the same order and with the same values, every time.
//
// In JupyterLab and Voilà, using a control calls draw again. For a published
// page draw is called in advance, for up to 100 settings, so it should change
// nothing that later cells use. Elsewhere, and inside another frame, only the
// start is drawn.
func Controls(draw func(p *Panel)) {
	f := framer{id: newID(), draw: draw}
	switch mode := os.Getenv(output.SlidersVariable); {
	case relay.Send == nil || insideFrame():
		draw(&Panel{announce: showSetting})
	case mode == output.SlidersLive:
		livePanels.Store(f.id, f)
		f.frame(&Panel{}, slices.Clone)
	case mode == output.SlidersInAdvance:
		f.drawAll()
	default:
		p := &Panel{}
		defer captionAbove(p)()
		draw(p)
	}
}

func showSetting(control output.Control) {
	if caption := (output.Setting{Controls: []output.Control{control}}).Caption(); caption != "" {
		Show(caption)
	}
}

// captionAbove keeps a place for the line above a still frame. Call fill once the
// frame has declared its controls.
func captionAbove(p *Panel) (fill func()) {
	view := Live("")
	return func() {
		caption := output.Setting{Controls: p.controls()}.Caption()
		line := "<em>" + output.WakeAdvice + "</em>"
		if caption != "" {
			line = "<code>" + html.EscapeString(caption) + "</code> · " + line
		}
		view.Update(Output{Data: object{mimePlain: caption, mimeHTML: line}, Metadata: object{}})
	}
}

// A framer draws the frames of one panel.
type framer struct {
	id   string
	draw func(*Panel)
}

// livePanels holds a framer for each identifier that the kernel may ask about.
var livePanels sync.Map

func init() { relay.Receive = drawRequested }

func drawRequested(m relay.Message) {
	var setting output.Setting
	if m.Type != output.DrawFrame || json.Unmarshal(m.Content, &setting) != nil {
		return
	}
	if stored, ok := livePanels.Load(setting.Panel); ok {
		f := stored.(framer)
		draw := f.draw
		f.draw = func(p *Panel) {
			defer printPanic() // no cell is running that could show it
			draw(p)
		}
		f.frame(&Panel{requested: setting.Controls}, slices.Clone)
	}
}

func printPanic() {
	if r := recover(); r != nil {
		fmt.Fprintln(os.Stderr, "panic:", plain(reflect.ValueOf(r), maxTextBytes)+panicked.At())
		panic(r)
	}
}

// frame draws one frame, and tells the front end of the controls that offer returns.
func (f framer) frame(p *Panel, offer func([]output.Control) []output.Control) {
	send(output.FrameBegin, output.Setting{Panel: f.id, Controls: offer(p.requested)})
	returned := false
	defer func() {
		send(output.FrameEnd, output.Setting{Panel: f.id, Controls: offer(p.controls()), Returned: returned})
	}()
	f.draw(p)
	returned = true
}

// insideFrame looks at the stack, since a flag would stay set for good if an
// interrupt abandoned a blocked frame.
func insideFrame() bool {
	name := runtime.FuncForPC(reflect.ValueOf(framer.frame).Pointer()).Name()
	callers := make([]uintptr, 200)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == name || !more {
			return frame.Function == name
		}
	}
}

// drawAll draws the start first, so that it looks the same in every mode.
func (f framer) drawAll() {
	first := &Panel{}
	defer captionAbove(first)()
	f.frame(first, func(start []output.Control) []output.Control { return thin(start).offer(start) })
	kept := thin(first.declared)
	for controls := range kept.settings(first.declared) {
		if !slices.EqualFunc(controls, first.declared, samePosition) {
			f.frame(&Panel{requested: controls}, kept.offer)
		}
	}
}

func samePosition(a, b output.Control) bool { return a.Position == b.Position }
