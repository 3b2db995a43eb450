// Package controls shows the panels of display.Controls to Jupyter clients. It is
// the only user of comms.
//
// A panel is a set of controls, shown as ipywidgets, and the frame that they
// drive. The worker only draws frames: this package makes the widgets, and turns
// what a user does to them into requests for another frame.
//
// A frame is shown in ordinary displays, which later frames update in place, so
// that it is saved with the notebook and seen by clients without widgets. Only
// the page that ran the cell can follow those updates. On any other page, and
// once the worker is gone, the panel is asleep: one line stands in for the
// controls, and says how to get them back.
package controls

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// The comm targets of ipywidgets. A client opens the second to ask for the state
// of every widget.
const (
	widgetTarget = "jupyter.widget"
	statesTarget = "jupyter.widget.control"
)

// Panels holds the panels of one kernel. The zero value is ready.
type Panels struct {
	// Notebook is the path of the kernel's notebook, if it has one.
	Notebook string
	// Dashboard says that the client is Voilà, which runs the cells before it has
	// a page, and cannot update a display. Frames then go in an Output widget.
	Dashboard bool

	mu      sync.Mutex
	panels  map[string]*panel  // by the worker's identifier
	widgets map[string]*widget // by comm
	awake   bool               // whether the shared widgets belong to a living worker
}

type panel struct {
	setting output.Setting
	// client is the session of the page that ran the cell.
	client string
	// displays is how many displays hold the frame.
	displays int
	asleep   bool
}

// A Client is the sender of a request.
type Client struct {
	// Session is that of the request's header. It lasts as long as the page.
	Session string
	// Send broadcasts a message in answer to the request.
	Send func(session.Message)
}

type commContent struct {
	ID     string `json:"comm_id"`
	Target string `json:"target_name"`
	Data   struct {
		Method string
		State  struct {
			Index *int
			Value any
		}
		Content struct{ Event string }
	}
}

// Comms returns the content of a comm_info_reply for a target, or for all.
func (ps *Panels) Comms(target string) map[string]any {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	comms := object{}
	if target == "" || target == widgetTarget {
		for _, id := range ps.known() {
			comms[id] = object{"target_name": widgetTarget}
		}
	}
	return object{"comms": comms}
}

// Receive acts on a client's comm_open, comm_msg or comm_close. If that moves a
// control, it returns the message that has the worker draw the new frame.
func (ps *Panels) Receive(m session.Message, from Client) (*session.Message, error) {
	var comm commContent
	if err := json.Unmarshal(m.Content, &comm); err != nil {
		return nil, err
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	switch {
	case m.Type == "comm_open" && comm.Target != statesTarget:
		from.Send(message("comm_close", object{"comm_id": comm.ID, "data": object{}}))
	case m.Type == "comm_close":
		delete(ps.widgets, comm.ID)
	case comm.Data.Method == "request_states":
		ps.sendStates(comm.ID, from)
	case comm.Data.Method == "request_state":
		ps.sendState(comm.ID, from)
	case m.Type == "comm_msg":
		return ps.move(comm, from), nil
	}
	return nil, nil
}

// sendStates answers on a comm that only the asking page listens to.
func (ps *Panels) sendStates(comm string, to Client) {
	states := object{}
	for _, id := range ps.known() {
		state := ps.stateFor(ps.find(id), to)
		states[id] = object{
			"model_name":           state["_model_name"],
			"model_module":         state["_model_module"],
			"model_module_version": state["_model_module_version"],
			"state":                state,
		}
	}
	data := object{"method": "update_states", "states": states, "buffer_paths": []any{}}
	to.Send(message("comm_msg", object{"comm_id": comm, "data": data}))
}

// sendState serves a page that gave up on sendStates, because a cell kept the
// kernel busy. It takes the first answer to its request. Every other page takes
// each answer, so the last must be the true state. The asking page does not listen
// to a widget until it has had all its answers, and a box is never the last that it
// asks about, since the shared widgets sort after it.
func (ps *Panels) sendState(id string, to Client) {
	w := ps.find(id)
	to.Send(update(id, ps.stateFor(w, to)))
	if ps.hiddenFrom(w, to) {
		to.Send(update(id, w.state))
	}
}

// hiddenFrom reports whether w is the box of a panel that the client cannot use.
func (ps *Panels) hiddenFrom(w *widget, client Client) bool {
	return w.boxOf != nil && !ps.Dashboard && w.boxOf.client != client.Session
}

func (ps *Panels) stateFor(w *widget, client Client) object {
	if ps.hiddenFrom(w, client) {
		return sleepingBox()
	}
	return w.state
}

// known lists every widget that a page may show.
func (ps *Panels) known() []string {
	ids := slices.AppendSeq(savedBoxes(ps.Notebook), maps.Keys(ps.widgets))
	ids = slices.AppendSeq(ids, maps.Keys(sharedStates(ps.awake)))
	slices.Sort(ids)
	return slices.Compact(ids)
}

// find takes a widget that it never opened for one that an earlier kernel left in
// the notebook's file, or on the page.
func (ps *Panels) find(id string) *widget {
	if w := ps.widgets[id]; w != nil {
		return w
	}
	if state := sharedStates(ps.awake)[id]; state != nil {
		return &widget{state: state}
	}
	return &widget{state: sleepingBox()}
}

// move applies what the user did to a control.
func (ps *Panels) move(comm commContent, from Client) *session.Message {
	w := ps.widgets[comm.ID]
	if w == nil && strings.HasPrefix(comm.ID, boxPrefix) {
		// A second page is not told of a restart, and learns of it here.
		from.Send(update(boxOf(comm.ID), sleepingBox()))
	}
	if w == nil || w.controlOf == nil || w.controlOf.asleep {
		return nil
	}
	control := &w.controlOf.setting.Controls[w.index]
	index := comm.Data.State.Index
	ticked, isBool := comm.Data.State.Value.(bool)
	switch {
	case control.Kind == output.Button && comm.Data.Content.Event == "click":
		control.Position++
	case control.Kind == output.TickBox && isBool:
		control.Position = slices.Index([]bool{false, true}, ticked)
		w.state["value"] = ticked
	case w.state["index"] != nil && index != nil && *index >= 0 && *index < len(control.Values):
		control.Position = *index
		w.state["index"] = *index
	default:
		return nil
	}
	request := message(output.DrawFrame, w.controlOf.setting)
	return &request
}

// Sleep puts every panel to sleep, for its worker is gone or about to go.
func (ps *Panels) Sleep(send func(session.Message)) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for id, w := range ps.widgets {
		if w.boxOf != nil && !w.boxOf.asleep {
			w.boxOf.asleep = true
			w.state = sleepingBox()
			send(update(id, w.state))
		}
	}
}

// object is a JSON object.
type object = map[string]any

func message(messageType string, content any) session.Message {
	return session.Message{Type: messageType, Content: wire.JSON(content)}
}
