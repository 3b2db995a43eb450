package display

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// This file speaks version 2.1 of the ipywidgets protocol: a widget is a comm
// whose two ends keep a JSON state in step.

const (
	widgetView      = "application/vnd.jupyter.widget-view+json"
	baseModule      = "@jupyter-widgets/base"
	controlsModule  = "@jupyter-widgets/controls"
	moduleVersion   = "2.0.0"
	protocolVersion = "2.1.0"
)

type widget struct {
	state  object
	slider *slider // nil for a layout or a style
}

var (
	widgetsMu sync.Mutex
	widgets   = map[string]*widget{} // by comm identifier
)

func init() { relay.Receive = receive }

func (s *slider) goLive() {
	const reference = "IPY_MODEL_"
	layout := openWidget(nil, baseModule, "LayoutModel", baseModule, "LayoutView", object{"width": "min(100%, 40em)"})
	style := openWidget(nil, controlsModule, "SliderStyleModel", baseModule, "StyleView", object{"description_width": "initial"})
	id := openWidget(s, controlsModule, "SelectionSliderModel", controlsModule, "SelectionSliderView", object{
		"description":     s.label,
		"_options_labels": s.names,
		"index":           s.start,
		"readout":         false,
		"layout":          reference + layout,
		"style":           reference + style,
	})
	Show(Output{Data: object{
		mimePlain:  "",
		widgetView: object{"model_id": id, "version_major": 2, "version_minor": 0},
	}})
	s.liveFrame(s.start, false)
}

func openWidget(s *slider, modelModule, model, viewModule, view string, state object) (id string) {
	maps.Copy(state, object{
		"_model_module": modelModule, "_model_module_version": moduleVersion, "_model_name": model,
		"_view_module": viewModule, "_view_module_version": moduleVersion, "_view_name": view,
	})
	id = newID()
	content := encode(object{
		"comm_id":     id,
		"target_name": "jupyter.widget",
		"data":        object{"state": state, "buffer_paths": []any{}},
	})
	widgetsMu.Lock()
	widgets[id] = &widget{state, s}
	widgetsMu.Unlock()
	relay.Send(relay.Message{Type: "comm_open", Content: content, Metadata: encode(object{"version": protocolVersion})})
	return id
}

func receive(m relay.Message) {
	if s, position := updateWidget(m); s != nil {
		s.liveFrame(position, true)
	}
}

// updateWidget applies a message from the front end, and returns the slider
// that it moves, if any.
func updateWidget(m relay.Message) (moved *slider, position int) {
	var content struct {
		ID   string `json:"comm_id"`
		Data struct {
			Method string
			State  struct{ Index *int }
		}
	}
	widgetsMu.Lock()
	defer widgetsMu.Unlock()
	if json.Unmarshal(m.Content, &content) != nil || widgets[content.ID] == nil {
		return nil, 0
	}
	w, index := widgets[content.ID], content.Data.State.Index
	switch {
	case m.Type == "comm_close":
		delete(widgets, content.ID)
	case content.Data.Method == "request_state":
		state := maps.Clone(w.state)
		if w.slider != nil {
			// Only a reloaded page asks, and it has forgotten which displays
			// hold the frame, so that moving the slider would change nothing.
			state["disabled"] = true
			state["description"] = w.slider.label + " (run the cell to move it)"
		}
		send("comm_msg", object{"comm_id": content.ID, "data": object{"method": "update", "state": state, "buffer_paths": []any{}}})
	case w.slider != nil && index != nil && *index >= 0 && *index < len(w.slider.names):
		w.state["index"] = *index
		return w.slider, *index
	}
	return nil, 0
}

// liveFrame draws the caption inside the frame, so that a notebook saved after a
// move names the value that it shows.
func (s *slider) liveFrame(position int, moved bool) {
	s.frame(position, position, len(s.names), func(position int) {
		if moved {
			defer printPanic() // no cell is running that could show it
		}
		Show(s.caption(position))
		s.draw(position)
	})
}

func printPanic() {
	if r := recover(); r != nil {
		fmt.Fprintln(os.Stderr, "panic:", plain(reflect.ValueOf(r), maxTextBytes))
		panic(r)
	}
}
