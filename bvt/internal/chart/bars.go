package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/internal/picture"
)

// groupWidth is the share of its position that a group of bars fills.
const groupWidth = 0.76

// barGroups holds what the layers of bars in one chart must agree on.
type barGroups struct {
	counts      []int // of the bars at each position
	widestValue vg.Length
	y           span
}

// value writes a bar's height. Rounding errors such as 10⁻³¹ are not worth their
// digits, which would also crowd out the values of the other bars.
func (g *barGroups) value(height float64) string {
	if size := math.Abs(height); size > 0 && !g.y.log && size < min(1e-3, (g.y.max-g.y.min)/1000) {
		return "≈0"
	}
	return shortNumber(height)
}

type barPlotter struct {
	Layer
	groups *barGroups
	places []int // of this layer's bar in each group
}

func (g *barGroups) add(l Layer) *barPlotter {
	b := &barPlotter{l, g, slices.Clone(g.counts)}
	for i, height := range l.Y {
		if math.IsNaN(height) {
			continue
		}
		// Once one value is wider than any bar can be, none is written.
		g.counts[i]++
		if g.widestValue*vg.Length(len(g.counts)) < picture.Width*4 {
			g.widestValue = max(g.widestValue, legendStyle().Width(g.value(height)))
		}
	}
	return b
}

// position returns the middle and the width of the layer's place in group i.
func (b *barPlotter) position(i int) (middle, width float64) {
	width = groupWidth / float64(b.groups.counts[i])
	return float64(i) - groupWidth/2 + (float64(b.places[i])+0.5)*width, width
}

func (b *barPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	f := newFrame(c, p)
	fullest := slices.Max(append([]int{1}, b.groups.counts...))
	valuesFit := b.groups.widestValue < c.Size().X*vg.Length(groupWidth/(p.X.Max-p.X.Min)/float64(fullest))+1
	for i, height := range b.Y {
		if math.IsNaN(height) {
			continue
		}
		middle, width := b.position(i)
		bar := vg.Rectangle{Min: f.clamped(middle-0.48*width, 0), Max: f.clamped(middle+0.48*width, height)}
		fillBox(c, faded(b.ink(), barOpacity), bar)
		low, high := height, height
		if b.Low != nil && b.High[i] > height {
			low, high = b.Low[i], b.High[i]
			f.whisker(f.clamped(middle, low), f.clamped(middle, high))
		}
		at := f.place(middle, high)
		if height < 0 {
			at = f.place(middle, low)
			at.Y = max(c.Min.Y, at.Y-16)
		}
		if valuesFit {
			f.writeAbove(at, b.groups.value(height), Black)
		}
	}
}

func (f frame) whisker(low, high vg.Point) {
	arm := vg.Point{X: 2.5}
	for _, line := range [][]vg.Point{{low, high}, {low.Sub(arm), low.Add(arm)}, {high.Sub(arm), high.Add(arm)}} {
		f.stroke(draw.LineStyle{Color: Black, Width: 0.9}, line)
	}
}
