// Package output does what a Jupyter front end does with the messages of a
// cell: it folds them into the list of outputs that a notebook stores. The
// publisher uses it for whole cells, and the kernel for the frames of sliders.
package output

import (
	"bytes"
	"encoding/json"
	"strings"
)

// The types of Output, as nbformat names them.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Error   = "error"
)

// Update is the type of the message that replaces a Display.
const Update = "update_display_data"

// A Bundle maps MIME types to the forms of one value, or to facts about them.
type Bundle = map[string]json.RawMessage

// An Output is one thing that a cell printed, displayed or failed with.
type Output struct {
	Type string

	// Name ("stdout" or "stderr") and Text belong to a Stream.
	Name, Text string

	// Data and Metadata belong to a Display or a Result.
	Data, Metadata Bundle

	// ErrorName, ErrorValue and Traceback belong to an Error.
	ErrorName, ErrorValue string
	Traceback             []string

	// Frames is set on a Display that stands for a slider drawn in advance. It
	// follows the slider's caption, and cannot be stored in a notebook.
	Frames *Frames

	displayID string
}

// Form returns one textual or base64 form of a Display or Result.
func (o *Output) Form(mimeType string) (text string, ok bool) {
	err := json.Unmarshal(o.Data[mimeType], &text)
	return text, err == nil
}

// Plain returns the text that a terminal would show.
func (o *Output) Plain() string {
	switch o.Type {
	case Stream:
		return o.Text
	case Error:
		return o.ErrorName + ": " + o.ErrorValue
	}
	text, _ := o.Form("text/plain")
	return text
}

// blank reports whether o is an emptied display, such as a finished progress bar.
func (o *Output) blank() bool { return o.displayID != "" && len(o.Data) <= 1 && o.Plain() == "" }

// An Area collects the outputs of one cell or frame. The zero value is empty.
type Area struct {
	items []*item
	// clearNext defers a clearing until there is something new to show.
	clearNext bool
	size      int
}

type item struct {
	Output
	printed []byte
}

// Size returns roughly how many bytes the area holds.
func (a *Area) Size() int { return a.size }

// Add appends an output.
func (a *Area) Add(o Output) {
	a.clearIfDue()
	a.items = append(a.items, &item{Output: o})
	a.size += sizeOf(o.Data)
}

// Print appends text to a stream.
func (a *Area) Print(name, text string) {
	a.clearIfDue()
	if n := len(a.items); n == 0 || a.items[n-1].Type != Stream || a.items[n-1].Name != name {
		a.Add(Output{Type: Stream, Name: name})
	}
	last := a.items[len(a.items)-1]
	last.printed = append(last.printed, text...)
	a.size += len(text)
}

// Apply acts on a display_data, execute_result, update_display_data or
// clear_output message. It reports false for any other, and for an update of a
// display that is not in this area.
func (a *Area) Apply(messageType string, content json.RawMessage) bool {
	var c struct {
		Data, Metadata Bundle
		Transient      struct {
			DisplayID string `json:"display_id"`
		}
		Wait bool
	}
	if json.Unmarshal(content, &c) != nil {
		return false
	}
	switch messageType {
	case Display, Result:
		a.Add(Output{Type: messageType, Data: c.Data, Metadata: c.Metadata, displayID: c.Transient.DisplayID})
		return true
	case "clear_output":
		a.clearNext = true
		if !c.Wait {
			a.clearIfDue()
		}
		return true
	case Update:
		for _, it := range a.items {
			if it.displayID != "" && it.displayID == c.Transient.DisplayID {
				a.size += sizeOf(c.Data) - sizeOf(it.Data)
				it.Data, it.Metadata = c.Data, c.Metadata
				return true
			}
		}
	}
	return false
}

func (a *Area) clearIfDue() {
	if a.clearNext {
		*a = Area{}
	}
}

// Outputs returns what the area shows. How the text arrived in pieces, and
// whether a progress bar came and went, leaves no trace in it.
func (a *Area) Outputs() []Output {
	var tidy Area
	for _, it := range a.items {
		switch {
		case it.Type == Stream:
			tidy.Print(it.Name, string(it.printed))
		case !it.blank():
			tidy.Add(it.Output)
		}
	}
	outputs := make([]Output, len(tidy.items))
	for i, it := range tidy.items {
		outputs[i] = it.Output
		outputs[i].Text = overwrite(it.printed)
	}
	return outputs
}

// Folded returns saved outputs as a front end shows them. Some programs save
// printed text in the pieces that it came in, with its carriage returns.
func Folded(saved []Output) []Output {
	var area Area
	for _, o := range saved {
		if o.Type == Stream {
			area.Print(o.Name, o.Text)
		} else {
			area.Add(o)
		}
	}
	return area.Outputs()
}

// overwrite applies carriage returns and backspaces, as a terminal does.
func overwrite(printed []byte) string {
	if !bytes.ContainsAny(printed, "\r\b") {
		return string(printed)
	}
	var text strings.Builder
	var line []rune
	column := 0
	for _, r := range string(printed) {
		switch {
		case r == '\n':
			text.WriteString(string(line) + "\n")
			line, column = line[:0], 0
		case r == '\r':
			column = 0
		case r == '\b':
			column = max(column-1, 0)
		case column < len(line):
			line[column] = r
			column++
		default:
			line = append(line, r)
			column++
		}
	}
	return text.String() + string(line)
}

func sizeOf(data Bundle) int {
	size := 100 // so that endless empty outputs count too
	for _, form := range data {
		size += len(form)
	}
	return size
}
