package chart

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/internal/picture"
)

const panelGap = 12

// A Page is charts in rows and columns.
type Page struct {
	Title    string
	Charts   []Chart
	Columns  int
	FreeAxes bool // even if the charts' axes are alike
}

// Paint draws the page.
func (g Page) Paint(c draw.Canvas) error {
	panels, err := g.build()
	if err != nil {
		return err
	}
	c = picture.Inset(c)
	if g.Title != "" {
		style := titleStyle(12.5)
		title := wrap(g.Title, style, c.Size().X)
		c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y}, title)
		c.Max.Y -= style.Height(title) + 7
	}
	if len(panels) > 1 {
		rows := shared(panels).rows(c.Size().X)
		rows.draw(c, vg.Point{X: c.Center().X, Y: c.Max.Y})
		c.Max.Y -= rows.height()
	}
	return g.paintPanels(c, panels)
}

func alike(a, b Axis) bool {
	return a.Label == b.Label && a.Scale == b.Scale && a.Errors == b.Errors && slices.Equal(a.Names, b.Names) &&
		a.Fixed == b.Fixed && a.Min == b.Min && a.Max == b.Max
}

// build gives one range to charts that have the same quantities on both axes.
func (g Page) build() ([]*built, error) {
	panels := make([]*built, len(g.Charts))
	for i, c := range g.Charts {
		if panels[i] != nil {
			continue
		}
		members, charts := []int{i}, []Chart{c}
		for j, other := range g.Charts {
			if j > i && !g.FreeAxes && c.Y.Label != "" && alike(c.X, other.X) && alike(c.Y, other.Y) {
				members, charts = append(members, j), append(charts, other)
			}
		}
		group, err := build(charts)
		if err != nil {
			return nil, err
		}
		for k, j := range members {
			panels[j] = group[k]
		}
	}
	return panels, nil
}

// paintPanels lines up the data areas along each row and column.
func (g Page) paintPanels(c draw.Canvas, panels []*built) error {
	tiles := draw.Tiles{Cols: g.Columns, Rows: (len(panels) + g.Columns - 1) / g.Columns, PadX: panelGap, PadY: panelGap}
	plots, areas := make([]*plot.Plot, len(panels)), make([]vg.Rectangle, len(panels))
	common := func(i int) (area vg.Rectangle) {
		area = areas[i]
		for j, other := range areas {
			if j%g.Columns == i%g.Columns {
				area.Min.X, area.Max.X = max(area.Min.X, other.Min.X), min(area.Max.X, other.Max.X)
			}
			if j/g.Columns == i/g.Columns {
				area.Min.Y, area.Max.Y = max(area.Min.Y, other.Min.Y), min(area.Max.Y, other.Max.Y)
			}
		}
		return area
	}
	for i, b := range panels {
		tile := tiles.At(c, i%g.Columns, i/g.Columns)
		p, err := b.plot(tile.Size().X, tile.Size().Y)
		if err != nil {
			return err
		}
		if len(panels) == 1 {
			return picture.Draw(p, tile)
		}
		data, err := dataArea(p, tile)
		if err != nil {
			return err
		}
		plots[i], areas[i] = p, data.Rectangle
	}
	for i, p := range plots {
		own, area := areas[i], common(i)
		p.Title.Padding += own.Max.Y - area.Max.Y
		tile := tiles.At(c, i%g.Columns, i/g.Columns)
		tile = draw.Crop(tile, area.Min.X-own.Min.X, area.Max.X-own.Max.X, area.Min.Y-own.Min.Y, 0)
		if p.Title.Text == "" {
			tile.Max.Y += area.Max.Y - own.Max.Y
		}
		if err := picture.Draw(p, tile); err != nil {
			return err
		}
	}
	return nil
}
