package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/internal/picture"
)

// Plot returns a new gonum plot of the figure, to change, show or save like any
// other. For panels, use [Figure.Edit].
func (f Figure) Plot() (*plot.Plot, error) {
	switch {
	case f.err != nil:
		return nil, f.err
	case len(f.charts) != 1:
		return nil, fmt.Errorf("bvt: a figure of %s is not one plot; use Edit to change each",
			counted(len(f.charts), "panel"))
	}
	size := f.picture()
	var p *plot.Plot
	err := panicked.Guard(func() (err error) {
		p, err = f.charts[0].Plot(size.Width, size.Height)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("bvt: %w", err)
	}
	return p, nil
}

// Save writes the figure to a file whose name ends in .svg, .png or .pdf.
func (f Figure) Save(path string) error {
	return f.drawn(func(p picture.Picture) error { return p.Save(path) })
}

// Err draws the figure, and returns what prevents that, if anything.
func (f Figure) Err() error {
	_, _, err := f.bundle()
	return err
}

// MIMEBundle returns the figure as Jupyter display data: SVG, or PNG if it has
// very many marks. A figure that cannot be drawn gives the reason as text.
func (f Figure) MIMEBundle() (data, metadata map[string]any) {
	data, metadata, err := f.bundle()
	if err != nil {
		return map[string]any{"text/plain": err.Error()}, panicked.Metadata(err)
	}
	return data, metadata
}

func (f Figure) bundle() (data, metadata map[string]any, err error) {
	err = f.drawn(func(p picture.Picture) (err error) {
		data, metadata, err = p.Bundle()
		return err
	})
	return data, metadata, err
}

func (f Figure) drawn(use func(picture.Picture) error) error {
	switch {
	case f.err != nil:
		return f.err
	case len(f.charts) == 0:
		return errors.New("bvt: the figure is empty")
	}
	if err := use(f.picture()); err != nil {
		return fmt.Errorf("bvt: %w", err)
	}
	return nil
}

func (f Figure) picture() picture.Picture {
	n := len(f.charts)
	columns := min(n, 3)
	if f.columns > 0 {
		columns = min(n, f.columns)
	} else if n == 4 {
		columns = 2
	}
	width, height := 640, 400
	if n == 1 {
		width, height = max(width, f.charts[0].X.RoomForNames()), max(height, f.charts[0].Y.RoomForNames())
	}
	if n > 1 {
		rows := (n + columns - 1) / columns
		width, height = max(min(columns, 2)*120+520, columns*280), 280*rows+40
		if f.heading != "" {
			height += 26
		}
	}
	return picture.Picture{
		Width:  vg.Length(cmp.Or(f.width, width)) * picture.Pixel,
		Height: vg.Length(cmp.Or(f.height, min(height, 4000))) * picture.Pixel,
		Alt:    f.String(),
		Paint:  chart.Page{Title: f.heading, Charts: f.charts, Columns: columns, FreeAxes: f.freeAxes}.Paint,
	}
}

// String describes the figure in words.
func (f Figure) String() string {
	switch {
	case f.err != nil:
		return f.err.Error()
	case f.alt != "":
		return f.alt
	case len(f.charts) == 1:
		return "Figure" + describeChart(f.charts[0])
	}
	description := "Figure of " + counted(len(f.charts), "panel") + strings.TrimSuffix(": "+f.heading, ": ") + "."
	for i, c := range f.charts {
		description += fmt.Sprintf(" Panel %d%s", i+1, describeChart(c))
	}
	return description
}

func describeChart(c chart.Chart) string {
	var description string
	if c.Title != "" {
		description = ` "` + c.Title + `"`
	}
	if c.X.Label != "" && c.Y.Label != "" {
		description += " of " + c.Y.Label + " against " + c.X.Label
	} else if c.X.Label+c.Y.Label != "" {
		description += " of " + c.X.Label + c.Y.Label
	}
	var labels []string
	for _, l := range c.Layers {
		if l.Label != "" && len(labels) < 12 && !slices.Contains(labels, l.Label) {
			labels = append(labels, l.Label)
		}
	}
	if labels != nil {
		description += ", showing " + strings.Join(labels, "; ")
	}
	return grid.OneLine(description, 1000) + "."
}

// shown returns the display data of a result: its figure, with its own text.
func shown(result interface {
	Drawable
	fmt.Stringer
}) (data, metadata map[string]any) {
	data, metadata, err := figureOf(result).bundle()
	if err != nil {
		return map[string]any{"text/plain": result.String() + "\n" + err.Error()}, panicked.Metadata(err)
	}
	data["text/plain"] = result.String()
	return data, metadata
}
