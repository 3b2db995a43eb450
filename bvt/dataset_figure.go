package bvt

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// Figure returns [Scatter] of the dataset, as the layer "data".
func (d Dataset) Figure() Figure { return Scatter(d) }

// onPlane reports whether both axes of the dataset's figures are features.
func (d Dataset) onPlane() bool { return d.Classes != nil && d.Width() > 1 }

// drawable reports whether a model of the dataset can be drawn whole.
func (d Dataset) drawable() bool { return d.Width() == 1 || d.Width() == 2 && d.onPlane() }

func (d Dataset) axes(layers ...chart.Layer) Figure {
	if d.onPlane() {
		return newFigure(d.FeatureName(0), d.FeatureName(1), layers...)
	}
	return newFigure(d.FeatureName(0), d.TargetName(), layers...).each(func(c *chart.Chart) { c.Y.Names = d.Classes })
}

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
