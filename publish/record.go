package publish

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/session"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

// maxCellBytes bounds the outputs of one cell, with the frames of its sliders.
const maxCellBytes = 64 << 20

// A recorder collects the outputs of a notebook. They are saved only at the
// end, since a later cell can still update a display of an earlier one.
type recorder struct {
	mu    sync.Mutex
	cells []*cellRecorder
}

// A cellRecorder is the session.Frontend of one cell.
type cellRecorder struct {
	*recorder
	cell *notebook.Cell
	area output.Area

	// frame takes the place of area while a slider draws.
	frame       *output.Area
	header      output.FrameHeader
	footer      output.FrameFooter
	sliders     map[string]*output.Frames
	framesBytes int

	flooded bool
	stop    func()
}

// begin starts on a cell, and calls stop if it writes too much.
func (r *recorder) begin(cell *notebook.Cell, stop func()) *cellRecorder {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := &cellRecorder{recorder: r, cell: cell, stop: stop, sliders: map[string]*output.Frames{}}
	r.cells = append(r.cells, c)
	return c
}

func (r *recorder) save() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.cells {
		c.cell.Outputs = c.area.Outputs()
	}
}

// write lets add change the area in use, unless the cell has written too much.
func (c *cellRecorder) write(add func(*output.Area)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	area, elsewhere := &c.area, c.framesBytes
	if c.frame != nil {
		area, elsewhere = c.frame, c.framesBytes+c.area.Size()
	}
	if c.flooded {
		return
	}
	add(area)
	if c.flooded = elsewhere+area.Size() > maxCellBytes; c.flooded {
		c.stop()
	}
}

func (c *cellRecorder) Stream(name, text string) {
	c.write(func(area *output.Area) { area.Print(name, text) })
}

// Page shows help under the cell, as JupyterLab does.
func (c *cellRecorder) Page(text string) {
	form, _ := json.Marshal(text) // a string always encodes
	c.write(func(area *output.Area) {
		area.Add(output.Output{Type: output.Display, Data: output.Bundle{"text/plain": form}})
	})
}

func (c *cellRecorder) Input(context.Context) (string, error) { return "", io.EOF }

func (c *cellRecorder) Publish(m session.Message) {
	c.write(func(area *output.Area) {
		switch {
		case m.Type == output.FrameBegin && json.Unmarshal(m.Content, &c.header) == nil:
			c.frame, c.footer = &output.Area{}, output.FrameFooter{}
		case m.Type == output.FrameEnd && json.Unmarshal(m.Content, &c.footer) == nil:
			c.endFrame()
		case !area.Apply(m.Type, m.Content) && m.Type == output.Update:
			for i := len(c.cells) - 1; i >= 0; i-- {
				if c.cells[i].area.Apply(m.Type, m.Content) {
					return
				}
			}
		}
	})
}

// endFrame files a frame under its slider. The first to arrive is the start.
func (c *cellRecorder) endFrame() {
	if c.frame == nil {
		return
	}
	h := c.header
	frames := c.sliders[h.Slider]
	if frames == nil {
		frames = &output.Frames{Label: h.Label, Start: h.Index, Values: make([]string, h.Count), Outputs: make([][]output.Output, h.Count)}
		c.sliders[h.Slider] = frames
		c.area.Add(output.Output{Type: output.Display, Frames: frames})
	}
	frames.Values[h.Index], frames.Outputs[h.Index] = h.Value, c.frame.Outputs()
	c.framesBytes += c.frame.Size()
	c.frame = nil
}

// end records how the cell ended. It reports whether the cell wrote too much, and
// the setting of any slider whose frame it did not finish.
func (c *cellRecorder) end(failure *session.Error) (flooded bool, setting string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endFrame()
	if failure != nil {
		c.area.Add(output.Output{Type: output.Error, ErrorName: failure.Name, ErrorValue: failure.Value, Traceback: failure.Traceback})
	}
	if c.header.Slider != "" && !c.footer.Returned {
		setting = c.header.Label + " = " + c.header.Value
	}
	return c.flooded, setting
}
