package display

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/bvtlab/bvtlab/internal/output"
)

// A Panel collects the controls of one figure. [Controls] makes it.
type Panel struct {
	// requested says where the controls stand. It is nil in the first frame,
	// where each stands at its start.
	requested []output.Control
	declared  []output.Control
	// announce, if set, is told of each control as it is declared.
	announce func(output.Control)
}

// Slide adds a slider over values to the panel, and returns the value that it
// is set to. A number need not be among the values to be the start: the nearest
// is taken. Slide panics if there are no values, or start is not one of them.
func Slide[T any](p *Panel, label string, values []T, start T) T {
	return values[p.declare(controlOver(output.Slider, label, values, start))]
}

// Choose is like [Slide], with a drop-down list in place of the slider.
func Choose[T any](p *Panel, label string, values []T, start T) T {
	return values[p.declare(controlOver(output.Choice, label, values, start))]
}

// Tick adds a tick box to the panel, and reports whether it is ticked.
func Tick(p *Panel, label string, start bool) bool {
	control := output.Control{Kind: output.TickBox, Label: label, Values: []string{"no", "yes"}}
	if start {
		control.Position = 1
	}
	return p.declare(control) == 1
}

// Press adds a button to the panel, and returns how often it has been pressed.
// Add that to a seed, and each press draws a new sample. On a published page the
// count returns to 0 after 3.
func Press(p *Panel, label string) int {
	return p.declare(output.Control{Kind: output.Button, Label: label, Values: []string{"0", "1", "2", "3"}})
}

// Slider is [Controls] with a single slider, whose value it passes to draw.
func Slider[T any](label string, values []T, start T, draw func(T)) {
	values = slices.Clone(values)
	control := controlOver(output.Slider, label, values, start) // once, since draw may change what values point to
	Controls(func(p *Panel) { draw(values[p.declare(control)]) })
}

func controlOver[T any](kind output.ControlKind, label string, values []T, start T) output.Control {
	if len(values) == 0 || len(values) > maxControlValues {
		panic(fmt.Errorf("display: the %s %q has %d values, and needs 1 to %d", kind, label, len(values), maxControlValues))
	}
	at := position(values, start)
	if at < 0 {
		name := plain(reflect.ValueOf(start), maxCellBytes)
		panic(fmt.Errorf("display: the start of %q, %s, is not one of its values", label, name))
	}
	return output.Control{Kind: kind, Label: label, Values: names(values), Position: at}
}

// declare adds a control at its start, and returns its position in this frame.
func (p *Panel) declare(control output.Control) int {
	if p.requested != nil {
		next := len(p.declared)
		if next == len(p.requested) || !sameControl(control, p.requested[next]) {
			panic(fmt.Errorf("display.Controls: the %s %q is new, out of order, or has other values: "+
				"every frame must have the controls of the first; if another cell changed them, run this one again",
				control.Kind, control.Label))
		}
		control.Position = p.requested[next].Position
	}
	p.declared = append(p.declared, control)
	if p.announce != nil {
		p.announce(control)
	}
	return control.Position
}

// sameControl compares the values too, since the front end goes on showing those of the first frame.
func sameControl(a, b output.Control) bool {
	return a.Kind == b.Kind && a.Label == b.Label && slices.Equal(a.Values, b.Values)
}

// controls returns all of the panel's controls, even if this frame did not
// reach them all.
func (p *Panel) controls() []output.Control {
	if p.requested != nil {
		return p.requested
	}
	return p.declared
}
