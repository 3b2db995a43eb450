package bvt

import (
	"fmt"
	"math"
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

// onPlane reports whether both axes of the dataset's figures are features.
func (d Dataset) onPlane() bool { return d.Classes != nil && d.Width() > 1 }

func (d Dataset) axes(layers ...chart.Layer) Figure {
	if d.onPlane() {
		return newFigure(d.FeatureName(0), d.FeatureName(1), layers...)
	}
	return newFigure(d.FeatureName(0), d.TargetName(), layers...).each(func(c *chart.Chart) { c.Y.Names = d.Classes })
}

// drawable reports whether a model of the dataset can be drawn whole.
func (d Dataset) drawable() bool { return d.Width() == 1 || d.Width() == 2 && d.onPlane() }

// modelLayer draws predictions over the data's range: as a line or, on a plane,
// as the boundary between classes.
func (d Dataset) modelLayer(predict func(x []float64) float64) chart.Layer {
	if !d.onPlane() {
		return chart.Layer{Kind: chart.Line, X: d.ends(0), Func: atEach(alongLine(predict))}
	}
	return chart.Layer{Kind: chart.Boundary, X: d.ends(0), Y: d.ends(1), Classify: acrossPlane(predict)}
}

func alongLine(predict func(x []float64) float64) func(float64) float64 {
	return func(x float64) float64 { return predict([]float64{x}) }
}

func acrossPlane(predict func(x []float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 { return predict([]float64{x, y}) }
}

// ends returns the least and greatest value of feature j.
func (d Dataset) ends(j int) []float64 {
	column := d.Column(j)
	if len(column) == 0 {
		return []float64{math.NaN(), math.NaN()}
	}
	return []float64{slices.Min(column), slices.Max(column)}
}

func truthLayer(l chart.Layer) chart.Layer { return namedLayer("truth", l, Red, Dashed) }

// truthFigure draws the truth behind a dataset, if it is known and can be drawn.
func (d Dataset) truthFigure() Figure {
	if d.Truth == nil || !d.drawable() {
		return Figure{}
	}
	return d.axes(truthLayer(d.modelLayer(d.Truth)))
}

// background draws the rows behind a fit.
func (d Dataset) background(label string) Figure {
	if d.Classes != nil {
		return Scatter(d)
	}
	return Scatter(d, Grey, Label(label))
}

// Figure returns [Scatter] of the dataset, as the layer "data".
func (d Dataset) Figure() Figure { return Scatter(d) }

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
