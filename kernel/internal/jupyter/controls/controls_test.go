package controls

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
)

const (
	box     = boxPrefix + "p"
	picture = "picture"
)

// A page keeps outputs and the states of widgets, as a front end does.
type page struct {
	session.Frontend
	output.Area
	t      *testing.T
	panels *Panels
	states map[string]object
}

func newPage(t *testing.T, panels *Panels) *page {
	return &page{t: t, panels: panels, states: map[string]object{}}
}

func (p *page) Stream(name, text string) { p.Print(name, text) }

func (p *page) Publish(m session.Message) {
	var comm struct {
		ID   string `json:"comm_id"`
		Data struct {
			State  object
			States map[string]struct{ State object }
		}
	}
	if p.Apply(m.Type, m.Content) || json.Unmarshal(m.Content, &comm) != nil {
		return
	}
	if p.states[comm.ID] == nil {
		p.states[comm.ID] = object{}
	}
	maps.Copy(p.states[comm.ID], comm.Data.State)
	for id, widget := range comm.Data.States {
		p.states[id] = widget.State
	}
}

var setting = output.Setting{Panel: "p", Controls: []output.Control{
	{Kind: output.Slider, Label: "k", Values: []string{"1", "2"}},
	{Kind: output.TickBox, Label: "t", Values: []string{"no", "yes"}},
	{Kind: output.Button, Label: "b"},
}}

// draw sends a frame in a request of its own, and returns what the page then shows.
func (p *page) draw(parts ...string) string {
	front := p.panels.Wrap(p, "first")
	front.Publish(message(output.FrameBegin, setting))
	for _, part := range parts {
		if part == picture {
			front.Publish(message(output.Display, object{"data": object{"image/png": "AA==", "text/plain": picture}}))
		} else {
			front.Stream("stdout", part)
		}
	}
	front.Publish(message(output.FrameEnd, setting))
	var shown []string
	for _, o := range p.Outputs() {
		text, ok := o.Form("text/html")
		if !ok {
			text = o.Plain()
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, "|")
}

// tell sends a comm_msg, and returns the caption of the frame that it calls for.
func (p *page) tell(from, comm, data string) string {
	content := fmt.Appendf(nil, `{"comm_id":%q,"data":%s}`, comm, data)
	request, err := p.panels.Receive(session.Message{Type: "comm_msg", Content: content}, Client{from, p.Publish})
	var asked output.Setting
	if err != nil || request == nil || json.Unmarshal(request.Content, &asked) != nil {
		return ""
	}
	return asked.Caption()
}

func (p *page) asleep(id string) bool { return strings.Contains(fmt.Sprint(p.states[id]), wakeNotice) }

func (p *page) want(got, want any) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("got %v, want %v", got, want)
	}
}

const askForStates = `{"method":"request_states"}`

func TestFramesReplaceEachOtherInPlace(t *testing.T) {
	p := newPage(t, &Panels{})
	const above = "|k = 1, t = no|"
	p.want(p.draw("a", "b\n", picture), above+"ab|picture")
	p.Stream("stdout", "after")
	p.want(p.draw("c\n"), above+"c|after")
	p.want(p.draw("d\n", picture, "<e>\n"),
		above+`d|<div><img src="data:image/png;base64,AA==" alt="picture"></div><pre>&lt;e&gt;</pre>|after`)

	p.panels.Wrap(p, "first").Publish(message(output.FrameBegin, setting)) // and abandoned
	p.panels.Wrap(p, "first").Stream("stdout", "wards")
	p.want(p.draw(), above+"afterwards")
}

func TestEachControlMovesItsOwnSetting(t *testing.T) {
	p := newPage(t, &Panels{})
	p.draw()
	p.want(p.tell("first", box+"/0", `{"method":"update","state":{"index":1}}`), "k = 2, t = no")
	p.want(p.tell("first", box+"/1", `{"method":"update","state":{"value":true}}`), "k = 2, t = yes")
	p.want(p.tell("first", box+"/2", `{"method":"custom","content":{"event":"click"}}`), "k = 2, t = yes, b × 1")
	for _, index := range []string{"2", "-1", "null", `"x"`} {
		p.want(p.tell("first", box+"/0", `{"method":"update","state":{"index":`+index+`}}`), "")
	}
	p.want(p.tell("first", box+"/1", `{"method":"update","state":{"index":1}}`), "")

	p.tell("first", "states", askForStates) // as after a lost connection
	p.want(p.asleep(box), false)
	p.want(p.states[box+"/0"]["index"], 1.0)
}

func TestASecondPageLeavesTheFirstAlone(t *testing.T) {
	first := newPage(t, &Panels{})
	first.draw()
	second := newPage(t, first.panels)
	second.tell("second", "states", askForStates)
	second.want(second.asleep(box), true)

	first.tell("second", box, `{"method":"request_state"}`) // whose answers all pages hear
	first.want(first.asleep(box), false)
}

func TestPanelsSleepOnceTheirWorkerIsGone(t *testing.T) {
	p := newPage(t, &Panels{})
	p.draw()
	p.panels.Wrap(p, "first").Publish(session.Message{Type: output.WorkerGone})
	p.want(p.asleep(box), true)
	p.want(p.tell("first", box+"/0", `{"method":"update","state":{"index":1}}`), "")
}

func TestANewKernelPutsOldPanelsToSleep(t *testing.T) {
	p := newPage(t, &Panels{})
	p.draw()
	p.want(p.states[sharedColumn]["display"], "flex")

	saved := filepath.Join(t.TempDir(), "a.ipynb")
	file := `{"nbformat":4,"cells":[{"cell_type":"raw"},{"cell_type":"code","outputs":[{"text":[]},{"data":{"` +
		widgetView + `":{"model_id":"saved"}}}]}]}`
	if err := os.WriteFile(saved, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	p.panels = &Panels{Notebook: saved}
	p.tell("first", "states", askForStates)
	p.want(p.states[sharedColumn]["display"], "none")
	p.want(p.asleep("saved"), true)

	p.tell("unaware", box+"/0", `{"method":"update","state":{"index":1}}`)
	p.want(p.asleep(box), true)
}

func TestADashboardKeepsItsFrameInAWidget(t *testing.T) {
	p := newPage(t, &Panels{Dashboard: true})
	p.draw("one")
	p.want(p.draw("two"), "|")
	later := newPage(t, p.panels)
	later.tell("browser", "states", askForStates)
	later.want(later.asleep(box), false)
	later.want(strings.Contains(fmt.Sprint(later.states[box+"/frame"]["outputs"]), "two"), true)
}
