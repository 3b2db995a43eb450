package bvt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// Figure draws the layers "fits" (the first 200 curves or 20 boundaries),
// "mean" (of all the fits; for classes, their vote) and "truth" if it is known.
// With more features than can be drawn, it sets each against the mean.
func (r *Refits) Figure() Figure {
	hollow := func(f *Fitted) bool { return f == nil || f.Model == nil }
	if r == nil || len(r.Fits) == 0 || slices.ContainsFunc(r.Fits, hollow) {
		return failedFigure("there are no fits; Decompose keeps them only with KeepFits")
	}
	d := r.Fits[0].Data
	if !d.drawable() {
		return r.spread().Title(r.Name)
	}
	d.X = slices.Concat(d.X, r.X) // for its range alone
	fits, meanLabel := r.Fits[:min(len(r.Fits), shownCurves)], "mean fit"
	if d.Classes != nil {
		fits, meanLabel = fits[:min(len(fits), shownBoundaries)], "majority vote"
	}
	label := someOf(len(fits), len(r.Fits), "fit")
	var layers []chart.Layer
	for _, fit := range fits {
		l := namedLayer("fits", fit.layer(d), Blue, Faint, Label(label))
		l.Minor, l.Opacity = true, max(0.13, min(0.7, 1.8/math.Sqrt(float64(len(fits)))))
		layers = append(layers, l)
	}
	mean := namedLayer("mean", d.modelLayer(r.vote), Black, Label(meanLabel))
	mean.Minor, mean.Weight = true, 1.25
	if d.Classes == nil {
		mean.Func = r.meanAlong
	}
	return Plot(d.axes(append(layers, mean)...), d.truthFigure()).Title(r.Name)
}

func (r *Refits) meanAlong(x []float64) []float64 {
	mean := make([]float64, len(x))
	for _, fit := range r.Fits {
		floats.AddScaled(mean, 1/float64(len(r.Fits)), fit.along(x))
	}
	return mean
}

// vote returns the class that the most fits predict at x.
func (r *Refits) vote(x []float64) float64 {
	votes := make([]int, len(r.Fits[0].Data.Classes))
	for _, fit := range r.Fits {
		if class := fit.Model.Predict(x); isClass(class, len(votes)) {
			votes[int(class)]++
			if 2*votes[int(class)] > len(r.Fits) {
				return class
			}
		}
	}
	return float64(slices.Index(votes, slices.Max(votes)))
}

func (r *Refits) spread() Figure {
	against, label := r.Truth, "truth"
	if against == nil {
		against, label = r.Mean, "mean prediction"
	}
	var x, y []float64
	shown := r.Predictions[:min(len(r.Predictions), 1+shownPredictions/(1+len(against)))]
	for _, predictions := range shown {
		x, y = append(x, against...), append(y, predictions...)
	}
	f := Points(x, y, Blue, Label(someOf(len(shown), len(r.Predictions), "fit"))).XLabel(label).YLabel("prediction")
	if r.Truth == nil {
		return Plot(f, Func(identity, Black, Label("mean fit")))
	}
	return Plot(f, Points(r.Truth, r.Mean, Black, Label("mean fit")), Func(identity, Red, Dashed, Label("truth")))
}
