package output

import (
	"encoding/json"
	"fmt"
	"strings"
)

// SlidersVariable names the environment variable that tells cells what their
// front end can do with controls. Where it is unset, a panel of controls shows
// its first frame like any other output.
const SlidersVariable = "BVTLAB_SLIDERS"

// The values of SlidersVariable.
const (
	// SlidersLive asks for the first frame, and another on each DrawFrame.
	SlidersLive = "live"
	// SlidersInAdvance asks for every frame at once.
	SlidersInAdvance = "frames"
)

// WakeAdvice stands in for controls that cannot be used.
const WakeAdvice = "Run this cell, after those above it, to get its controls."

// These messages are our own, and never reach a Jupyter client.
const (
	// FrameBegin and FrameEnd enclose what a panel's function prints and
	// displays, and each holds a Setting. The worker cannot collect a frame
	// itself, as its printing goes straight to the kernel.
	FrameBegin = "frame_begin"
	FrameEnd   = "frame_end"
	// DrawFrame asks the worker for the frame of a Setting.
	DrawFrame = "draw_frame"
	// WorkerGone says that no panel so far can draw another frame.
	WorkerGone = "worker_gone"
)

// A ControlKind says how a Control looks.
type ControlKind string

// The kinds of Control.
const (
	Slider ControlKind = "slider"
	Choice ControlKind = "choice"
	// A TickBox is clear at position 0, and ticked at 1.
	TickBox ControlKind = "tick box"
	// A Button's position is the number of presses. On a published page it has
	// a few Values, and returns to the first after the last.
	Button ControlKind = "button"
)

// A Control is one input of a panel.
type Control struct {
	Kind  ControlKind
	Label string
	// Values names each position that the control can take.
	Values []string
	// Position is where it stands.
	Position int
}

// A Setting is where all the controls of one panel stand. A panel learns its
// controls by drawing its first frame, whose FrameBegin therefore has none.
type Setting struct {
	Panel    string
	Controls []Control
	// Returned is true in a FrameEnd, unless the function panicked or was stopped.
	Returned bool
}

// Caption returns text such as "degree = 3, n = 20".
func (s Setting) Caption() string {
	var parts []string
	for _, c := range s.Controls {
		switch {
		case c.Kind != Button:
			parts = append(parts, c.Label+" = "+c.Values[c.Position])
		case c.Position > 0:
			parts = append(parts, fmt.Sprint(c.Label, " × ", c.Position))
		}
	}
	return strings.Join(parts, ", ")
}

// A Frame is what a panel shows at one Setting.
type Frame struct {
	Setting
	Outputs []Output
}

// Frames is a panel drawn in advance, with a Frame for every combination of
// positions. The first is the one to start at, and the rest are in no set order.
type Frames []Frame

// A FrameReader picks the frames out of the messages of one cell. The zero
// value is ready.
type FrameReader struct {
	// Area takes the cell's outputs during a frame, and is nil between frames.
	Area *Area
	// Setting is that of the latest frame, finished or not.
	Setting Setting
}

// Read acts on a FrameBegin or FrameEnd message, and reports whether it was
// one. It returns the frame that a FrameEnd completes, if it saw its beginning.
func (r *FrameReader) Read(messageType string, content json.RawMessage) (completed *Frame, ok bool) {
	var setting Setting
	if messageType != FrameBegin && messageType != FrameEnd || json.Unmarshal(content, &setting) != nil {
		return nil, false
	}
	r.Setting = setting
	if messageType == FrameBegin {
		r.Area = &Area{}
		return nil, true
	}
	return r.End(), true
}

// End completes the frame in hand, and returns nil if there is none.
func (r *FrameReader) End() *Frame {
	if r.Area == nil {
		return nil
	}
	frame := &Frame{Setting: r.Setting, Outputs: r.Area.Outputs()}
	r.Area = nil
	return frame
}
