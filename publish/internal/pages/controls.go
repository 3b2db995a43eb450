package pages

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/internal/output"
)

// panel writes controls, and a frame for every setting of them. Without a
// script the controls are disabled and the first frame shows.
func (d *draft) panel(frames output.Frames) *html.Node {
	panel := div("output slider")
	for _, c := range frames[0].Controls {
		panel.AppendChild(control(c))
	}
	stack := div("frames")
	for i, frame := range frames {
		positions := make([]string, len(frame.Controls))
		for j, c := range frame.Controls {
			positions[j] = strconv.Itoa(c.Position)
		}
		n := element(atom.Div, "class", "frame", "data-positions", strings.Join(positions, ","))
		cover := d.cover
		stack.AppendChild(d.outputs(n, frame.Outputs))
		if i > 0 {
			d.cover = cover
			setAttribute(n, "hidden", "hidden")
		}
	}
	return parent(panel, stack)
}

// control writes an input with the names of its positions in a datalist, for site.js.
func control(c output.Control) *html.Node {
	options := func(list *html.Node) *html.Node {
		for i, value := range c.Values {
			option := parent(element(atom.Option), text(value))
			if i == c.Position {
				setAttribute(option, "selected", "selected")
			}
			list.AppendChild(option)
		}
		return list
	}
	input := func(tag atom.Atom, attributes ...string) *html.Node {
		return element(tag, append(attributes, "autocomplete", "off", "disabled", "")...)
	}
	labelled := parent(element(atom.Label), parent(element(atom.Span), text(c.Label)), text(" "))
	position, value := strconv.Itoa(c.Position), c.Values[c.Position]
	row := div("control")
	switch c.Kind {
	case output.Choice:
		return parent(row, parent(labelled, options(input(atom.Select))))
	case output.TickBox:
		box := input(atom.Input, "type", "checkbox")
		if c.Position == 1 {
			setAttribute(box, "checked", "checked")
		}
		return parent(row, parent(labelled, box))
	case output.Button:
		parent(row, parent(input(atom.Button, "type", "button", "value", position), text(c.Label)))
	default:
		last := strconv.Itoa(len(c.Values) - 1)
		parent(labelled, input(atom.Input, "type", "range", "max", last, "value", position, "aria-valuetext", value))
		parent(row, labelled, parent(element(atom.Output), text(value)))
	}
	return parent(row, options(element(atom.Datalist)))
}
