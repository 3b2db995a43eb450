package chart

import (
	"image/color"

	"github.com/bvtlab/bvtlab/internal/picture"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A TreeNode is a box of two lines, with its branches to the right.
type TreeNode struct {
	Heading, Detail string
	After           string // written where the branches would be
	Color           color.NRGBA
	Strength        float64 // of the colour, from 0 to 1
	Branches        []TreeNode
}

// These are in points, at the tree's own size.
const (
	nodeText    = 9
	nodePadding = 5
	nodeHeight  = 27
	nodeRow     = 32 // from one leaf to the next
	nodeGap     = 16 // from one level to the next
	widestNode  = 250
)

// Chart returns the tree on hidden axes. It shrinks if its room is less than its Size.
func (n TreeNode) Chart() Chart {
	unit := Axis{Fixed: true, Max: 1}
	return Chart{X: unit, Y: unit, Edits: []func(*plot.Plot){func(p *plot.Plot) {
		p.HideAxes()
		p.Add(treePlotter{n})
	}}}
}

// Size returns the width and height, in pixels, of a figure that fits the tree and a title.
func (n TreeNode) Size() (width, height int) {
	size := n.extent(n.columns(nil, 0))
	return int(max((size.X+30)/picture.Pixel, 400)), int((size.Y + 50) / picture.Pixel)
}

func (n TreeNode) extent(columns []vg.Length) vg.Point {
	size := vg.Point{X: -nodeGap, Y: vg.Length(n.leaves()) * nodeRow}
	for _, width := range columns {
		size.X += width + nodeGap
	}
	return size
}

func (n TreeNode) leaves() (count int) {
	for _, b := range n.Branches {
		count += b.leaves()
	}
	return max(count, 1)
}

// columns widens the columns, from the given level on, to fit the tree.
func (n TreeNode) columns(widths []vg.Length, level int) []vg.Length {
	widen := func(level int, width vg.Length) {
		if level == len(widths) {
			widths = append(widths, 0)
		}
		widths[level] = max(widths[level], min(width, widestNode))
	}
	widen(level, max(titleStyle(nodeText).Width(n.Heading), textStyle(nodeText).Width(n.Detail))+2*nodePadding+1)
	if n.After != "" {
		widen(level+1, textStyle(nodeText).Width(n.After)-nodeGap/2)
	}
	for _, b := range n.Branches {
		widths = b.columns(widths, level+1)
	}
	return widths
}

type treePlotter struct{ root TreeNode }

func (t treePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	columns := t.root.columns(nil, 0)
	size := t.root.extent(columns)
	scale := min(1, c.Size().X/size.X, c.Size().Y/size.Y)
	c.Push()
	defer c.Pop()
	c.Translate(c.Center())
	c.Scale(float64(scale), float64(scale))
	t.root.draw(c, columns, vg.Point{X: -size.X / 2, Y: size.Y / 2})
}

// draw draws the tree below and to the right of corner, and returns the middle of its root's
// left side.
func (n TreeNode) draw(c draw.Canvas, columns []vg.Length, corner vg.Point) vg.Point {
	right, next := corner.X+columns[0], vg.Point{X: corner.X + columns[0] + nodeGap, Y: corner.Y}
	middle := corner.Y - nodeRow/2
	var ends []vg.Point
	for _, b := range n.Branches {
		ends = append(ends, b.draw(c, columns[1:], next))
		next.Y -= vg.Length(b.leaves()) * nodeRow
		middle = (ends[0].Y + ends[len(ends)-1].Y) / 2
	}
	line := draw.LineStyle{Color: axisColor, Width: 0.75}
	for _, end := range ends {
		fork := right + nodeGap/2
		c.StrokeLines(line, []vg.Point{{X: right, Y: middle}, {X: fork, Y: middle}, {X: fork, Y: end.Y}, end})
	}

	box := vg.Rectangle{Min: vg.Point{X: corner.X, Y: middle - nodeHeight/2}}
	box.Max = vg.Point{X: right, Y: box.Min.Y + nodeHeight}
	fillBox(c, mixed(white, n.Color, 0.06+0.42*n.Strength), box)
	c.SetLineStyle(line)
	c.Stroke(box.Path())
	write := func(s string, style text.Style, x, y vg.Length) {
		style.XAlign, style.YAlign = text.XLeft, text.YCenter
		c.FillText(style, vg.Point{X: x, Y: y}, shorten(s, style, widestNode-2*nodePadding))
	}
	write(n.Heading, titleStyle(nodeText), corner.X+nodePadding, middle+6.7)
	write(n.Detail, textStyle(nodeText), corner.X+nodePadding, middle-4.8)
	write(n.After, textStyle(nodeText), right+nodePadding, middle)
	return vg.Point{X: corner.X, Y: middle}
}
