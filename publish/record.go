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

// maxCellBytes bounds the outputs of one cell, with the frames of its controls.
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

	frames      output.FrameReader
	panels      map[string]*output.Frames
	framesBytes int

	flooded bool
	stop    func()
}

// begin starts on a cell, and calls stop if it writes too much.
func (r *recorder) begin(cell *notebook.Cell, stop func()) *cellRecorder {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := &cellRecorder{recorder: r, cell: cell, stop: stop, panels: map[string]*output.Frames{}}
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
	if c.frames.Area != nil {
		area, elsewhere = c.frames.Area, c.framesBytes+c.area.Size()
	}
	if c.flooded {
		return
	}
	add(area)
	c.flooded = elsewhere+area.Size() > maxCellBytes
	if c.flooded {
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
		frame, isMark := c.frames.Read(m.Type, m.Content)
		switch {
		case frame != nil:
			c.addFrame(frame)
			c.framesBytes += area.Size()
		case isMark:
		case !area.Apply(m.Type, m.Content) && m.Type == output.Update:
			for i := len(c.cells) - 1; i >= 0; i-- {
				if c.cells[i].area.Apply(m.Type, m.Content) {
					return
				}
			}
		}
	})
}

// addFrame files a frame under its panel.
func (c *cellRecorder) addFrame(frame *output.Frame) {
	frames := c.panels[frame.Panel]
	if frames == nil {
		frames = &output.Frames{}
		c.panels[frame.Panel] = frames
		c.area.Add(output.Output{Type: output.Display, Frames: frames})
	}
	*frames = append(*frames, *frame)
}

// end records how the cell ended. It reports whether the cell wrote too much, and
// the setting of any panel whose frame it did not finish.
func (c *cellRecorder) end(failure *session.Error) (flooded bool, setting string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if frame := c.frames.End(); frame != nil {
		c.addFrame(frame)
	}
	if failure != nil {
		c.area.Add(output.Output{
			Type: output.Error, ErrorName: failure.Name, ErrorValue: failure.Value, Traceback: failure.Traceback,
		})
	}
	if last := c.frames.Setting; !last.Returned {
		setting = last.Caption()
	}
	return c.flooded, setting
}
