package controls

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/session"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// This file speaks version 2.1 of the ipywidgets protocol: a widget is a comm
// whose two ends keep a JSON state in step.

const (
	protocolVersion = "2.1.0"
	widgetView      = "application/vnd.jupyter.widget-view+json"

	baseModule     = "@jupyter-widgets/base"
	controlsModule = "@jupyter-widgets/controls"
	outputModule   = "@jupyter-widgets/output"
)

// A panel's box has the identifier boxPrefix + the panel's, and its parts add
// "/" and a name to that.
const boxPrefix = "bvtlab-panel-"

// All panels share these widgets, and every kernel gives them the same
// identifiers. That is how a new kernel puts to sleep the panels that its
// predecessor left on the page, which it has never heard of: it hides
// sharedColumn and fills in sharedNotice. Its own first panel opens them anew,
// and the old panels keep the old ones.
const (
	sharedColumn = "bvtlab-shared-column"
	sharedNotice = "bvtlab-shared-notice"

	wakeNotice   = "bvtlab-shared-wake"
	wideLayout   = "bvtlab-shared-wide"
	narrowLayout = "bvtlab-shared-narrow"
	wholeLabel   = "bvtlab-shared-label"
)

type widget struct {
	state object
	// boxOf is set on the box that holds a panel's controls.
	boxOf *panel
	// controlOf is set on the widget of the panel's control number index.
	controlOf *panel
	index     int
}

func boxOf(part string) string {
	box, _, _ := strings.Cut(part, "/")
	return box
}

func reference(id string) string { return "IPY_MODEL_" + id }

// model completes the state of a widget, such as a "Button" of controlsModule.
func model(module, name string, state object) object {
	version := "2.0.0"
	if module == outputModule {
		version = "1.0.0"
	}
	maps.Copy(state, object{
		"_model_module": module, "_model_module_version": version, "_model_name": name + "Model",
		"_view_module": module, "_view_module_version": version, "_view_name": name + "View",
	})
	return state
}

func sharedStates(awake bool) map[string]object {
	const advice = "<em>" + output.WakeAdvice + "</em>"
	display, notice := "none", advice
	if awake {
		display, notice = "flex", ""
	}
	label := model(controlsModule, "SliderStyle", object{"description_width": "initial"})
	label["_view_module"], label["_view_name"] = baseModule, "StyleView"
	return map[string]object{
		sharedColumn: model(baseModule, "Layout", object{"display": display, "width": "min(100%, 40em)"}),
		sharedNotice: model(controlsModule, "HTML", object{"value": notice}),
		wakeNotice:   model(controlsModule, "HTML", object{"value": advice}),
		wideLayout:   model(baseModule, "Layout", object{"width": "auto", "padding": "0 10px 0 0"}), // room for the handle
		narrowLayout: model(baseModule, "Layout", object{"width": "fit-content"}),
		wholeLabel:   label,
	}
}

func sleepingBox() object {
	return model(controlsModule, "VBox", object{"children": []string{reference(wakeNotice)}})
}

func controlState(c output.Control) object {
	state := object{"description": c.Label, "layout": reference(narrowLayout)}
	switch c.Kind {
	case output.Button:
		return model(controlsModule, "Button", state)
	case output.TickBox:
		maps.Copy(state, object{"value": c.Position == 1, "indent": false})
		return model(controlsModule, "Checkbox", state)
	}
	maps.Copy(state, object{"_options_labels": c.Values, "index": c.Position, "style": reference(wholeLabel)})
	if c.Kind == output.Choice {
		return model(controlsModule, "Dropdown", state)
	}
	// The frame's caption gives the value, as it must in a saved notebook.
	maps.Copy(state, object{"layout": reference(wideLayout), "readout": false})
	return model(controlsModule, "SelectionSlider", state)
}

// open makes the widgets of a new panel, and displays them.
func (ps *Panels) open(p *panel, send func(session.Message)) {
	if !ps.awake {
		ps.awake = true
		shared := sharedStates(true)
		for _, id := range slices.Sorted(maps.Keys(shared)) {
			ps.add(id, &widget{state: shared[id]}, send)
		}
	}
	box := boxPrefix + p.setting.Panel
	var parts []string
	for i, control := range p.setting.Controls {
		id := fmt.Sprint(box, "/", i)
		ps.add(id, &widget{state: controlState(control), controlOf: p, index: i}, send)
		parts = append(parts, reference(id))
	}
	column := object{"children": parts, "layout": reference(sharedColumn)}
	ps.add(box+"/column", &widget{state: model(controlsModule, "VBox", column)}, send)
	whole := object{"children": []string{reference(box + "/column"), reference(sharedNotice)}}
	ps.add(box, &widget{state: model(controlsModule, "VBox", whole), boxOf: p}, send)
	send(view(box))
}

func (ps *Panels) add(id string, w *widget, send func(session.Message)) {
	if ps.widgets == nil {
		ps.widgets = map[string]*widget{}
	}
	ps.widgets[id] = w
	opening := message("comm_open", object{
		"comm_id":     id,
		"target_name": widgetTarget,
		"data":        object{"state": w.state, "buffer_paths": []any{}},
	})
	opening.Metadata = wire.JSON(object{"version": protocolVersion})
	send(opening)
}

func view(id string) session.Message {
	data := object{"text/plain": "", widgetView: object{"model_id": id, "version_major": 2, "version_minor": 0}}
	return message(output.Display, object{"data": data, "metadata": object{}})
}

func update(id string, state object) session.Message {
	data := object{"method": "update", "state": state, "buffer_paths": []any{}}
	return message("comm_msg", object{"comm_id": id, "data": data})
}

// savedBoxes lists the panels that a notebook's file shows. A page that opens
// the file looks for each, and would show an error if the kernel did not know it.
func savedBoxes(path string) (boxes []string) {
	saved, err := notebook.Read(path)
	if err != nil {
		return nil // a console has no file, and its page shows nothing saved
	}
	for _, cell := range saved.Cells {
		for _, o := range cell.Outputs {
			var view struct {
				ID string `json:"model_id"`
			}
			if json.Unmarshal(o.Data[widgetView], &view) == nil {
				boxes = append(boxes, view.ID)
			}
		}
	}
	return boxes
}
