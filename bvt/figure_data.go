package bvt

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// Scatter draws the rows of a dataset: the target against the first feature or,
// for classes, the first two features with a colour and shape for each class.
func Scatter(d Dataset, styles ...Style) Figure {
	if err := d.Check(); err != nil {
		return Figure{err: err}
	}
	if d.Classes == nil {
		return d.axes(styled(chart.Layer{Kind: chart.Points, Key: "data", X: d.Column(0), Y: slices.Clone(d.Y)}, styles))
	}
	layers := make([]chart.Layer, len(d.Classes))
	for i, row := range d.X {
		l, y := &layers[int(d.Y[i])], d.Y[i]
		if d.onPlane() {
			y = row[1]
		}
		l.X, l.Y = append(l.X, row[0]), append(l.Y, y)
	}
	for class := range layers {
		l := &layers[class]
		l.Kind, l.Key, l.Label, l.Color = chart.Points, "data", d.Classes[class], chart.Cycle[class%len(chart.Cycle)]
		if _, err := strconv.Atoi(l.Label); err == nil {
			l.Label = "class " + l.Label
		}
		l.Hollow = class/len(chart.Cycle)%2 == 1
		*l = styled(*l, styles)
	}
	return d.axes(layers...)
}

func truthLayer(l chart.Layer) chart.Layer { return namedLayer("truth", l, Red, Dashed) }

// Figure draws the layer "truth": the true curve of one feature, the chance of
// class 1 along one feature, or the best boundary between classes on two.
func (w World) Figure() Figure {
	ends := []float64{w.Min, w.Max}
	if w.Min == 0 && w.Max == 0 {
		ends = []float64{-3, 3}
	}
	if w.Draw != nil {
		ends = nil
	}
	curve := func(label string, f func(float64) float64) Figure {
		return newFigure("x", label, truthLayer(chart.Layer{Kind: chart.Line, X: ends, Func: atEach(f)}))
	}
	switch {
	case w.Features <= 1 && w.Truth != nil:
		return curve("y", w.Truth)
	case w.Features <= 1 && w.Surface != nil:
		return curve("y", alongLine(w.Surface))
	case w.Features <= 1 && w.Chance != nil:
		return curve("chance of class 1", alongLine(w.Chance))
	case w.Features == 2 && (w.Chance != nil || w.Chances != nil):
		boundary := chart.Layer{Kind: chart.Boundary, X: ends, Y: ends, Classify: acrossPlane(w.likeliestClass)}
		return newFigure("x1", "x2", truthLayer(boundary))
	}
	return failedFigure("a world can be drawn if it has one feature, or two features and classes")
}

func (w World) likeliestClass(x []float64) float64 {
	if w.Chance == nil {
		chances := w.Chances(x)
		return float64(slices.Index(chances, slices.Max(chances)))
	}
	if w.Chance(x) > 0.5 {
		return 1
	}
	return 0
}

// Figure draws the layers "data" and, if it is known, "truth".
func (p Population) Figure() Figure {
	return Plot(p.Data.background("population"), p.Data.truthFigure())
}

// Figure draws the layers "sample 1", "sample 2" and so on, as blue circles,
// orange triangles, green squares and so on, and "truth" if it is known.
// Samples of classes get a panel each.
func (s Samples) Figure() Figure {
	if len(s) == 0 {
		return failedFigure("there are no samples")
	}
	names := make([]string, len(s))
	for i := range s {
		names[i] = fmt.Sprint("sample ", i+1)
	}
	return datasetsFigure(s, names)
}

// Figure draws the layers "training", "test", "validation" if it has rows, and
// "truth" if it is known. Subsets of classes get a panel each.
func (s Subsets) Figure() Figure {
	if s.Validation.Len() == 0 {
		return datasetsFigure([]Dataset{s.Train, s.Test}, []string{"training", "test"})
	}
	return datasetsFigure([]Dataset{s.Train, s.Validation, s.Test}, []string{"training", "validation", "test"})
}

func datasetsFigure(sets []Dataset, names []string) Figure {
	var parts []Drawable
	for i, d := range sets {
		switch {
		case d.Classes != nil && i < len(chart.Cycle):
			parts = append(parts, Plot(d, d.truthFigure()).Title(fmt.Sprintf("%s (%s)", names[i], counted(d.Len(), "row"))))
		case d.Classes != nil:
		case len(sets) > len(chart.Cycle):
			parts = append(parts, Scatter(d, Blue, Faint, Label(counted(len(sets), "sample"))))
		default:
			parts = append(parts, Scatter(d, Label(names[i])))
		}
	}
	if sets[0].Classes != nil {
		return Panels(parts...)
	}
	return Plot(append(parts, sets[0].truthFigure())...)
}
