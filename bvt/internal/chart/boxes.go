package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

const (
	// whiskerReach is Tukey's: values further than this many box lengths from the box are drawn singly.
	whiskerReach = 1.5
	boxOpacity   = 0.3
	widestBox    = 56 // points
)

// A Box sums up a group of values.
type Box struct {
	Low, LowerQuartile, Median, UpperQuartile, High float64
	Outliers                                        []float64
}

// NewBox sums up the finite values. If there are none, its Median is NaN.
func NewBox(values []float64) Box {
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !span{}.shows(v) })
	if len(sorted) == 0 {
		none := math.NaN()
		return Box{Low: none, Median: none, High: none}
	}
	slices.Sort(sorted)
	b := Box{
		LowerQuartile: linalg.Quantile(sorted, 0.25),
		Median:        linalg.Quantile(sorted, 0.5),
		UpperQuartile: linalg.Quantile(sorted, 0.75),
	}
	reach := whiskerReach * (b.UpperQuartile - b.LowerQuartile)
	b.Low, b.High = b.LowerQuartile, b.UpperQuartile
	for _, v := range sorted {
		if v < b.LowerQuartile-reach || v > b.UpperQuartile+reach {
			b.Outliers = append(b.Outliers, v)
		} else {
			b.Low, b.High = min(b.Low, v), max(b.High, v)
		}
	}
	return b
}

// BoxLayer draws boxes at 0, 1, ...
func BoxLayer(boxes []Box) Layer {
	l := Layer{Kind: Boxes, boxes: boxes}
	for _, b := range boxes {
		ends := append([]float64{b.Low, b.High}, b.Outliers...)
		l.Y = append(l.Y, b.Median)
		l.Low = append(l.Low, slices.Min(ends))
		l.High = append(l.High, slices.Max(ends))
	}
	return l
}

// A boxPlotter draws boxes, which stand side by side as bars do.
type boxPlotter struct{ *barPlotter }

func (b boxPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	f := newFrame(c, p)
	outline := draw.LineStyle{Color: b.ink(), Width: 1}
	for i, box := range b.boxes {
		if math.IsNaN(box.Median) {
			continue
		}
		middle, width := b.position(i)
		half := min(0.42*width, widestBox/2*(p.X.Max-p.X.Min)/float64(c.Size().X))
		body := vg.Rectangle{Min: f.clamped(middle-half, box.LowerQuartile), Max: f.clamped(middle+half, box.UpperQuartile)}
		fillBox(c, faded(b.ink(), boxOpacity), body)
		c.SetLineStyle(outline)
		c.Stroke(body.Path())
		f.stroke(outline, []vg.Point{f.clamped(middle, box.Low), f.clamped(middle, box.LowerQuartile)})
		f.stroke(outline, []vg.Point{f.clamped(middle, box.UpperQuartile), f.clamped(middle, box.High)})
		f.stroke(b.lineStyle(), []vg.Point{f.place(middle-half, box.Median), f.place(middle+half, box.Median)})
		outliers := layerPlotter{Layer{X: slices.Repeat([]float64{middle}, len(box.Outliers)), Y: box.Outliers}}
		outliers.drawPoints(f, Look{Color: b.Color, Shape: Circle, Weight: 0.6, Opacity: 0.6})
	}
}
