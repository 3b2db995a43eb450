package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// More refits than these, or more coefficients, only thicken the same cloud.
const (
	shownCurves     = 200
	shownBoundaries = 20
	shownWeights    = 100
)

func (f *Fitted) usable() bool { return f != nil && f.Model != nil && f.Data.Check() == nil }

// FitLine draws a fit as the layer "fit": its curve along one feature, or its
// boundary between classes on two. A wild fit runs off the figure rather than
// squashing the data.
func FitLine(fit *Fitted, styles ...Style) Figure {
	switch {
	case !fit.usable():
		return failedFigure("the fit is nil or incomplete")
	case !fit.Data.drawable():
		return failedFigure("%s has %d features; a fit can be drawn if it has one, or two and classes", fit.Name, fit.Data.Width())
	}
	l := fit.Data.modelLayer(fit.Model.Predict)
	l.Key, l.Minor = "fit", l.Kind == chart.Line
	return fit.Data.axes(styled(l, styles))
}

// Regions is [FitLine] for classes on two features, with the plane shaded by
// the class that the fit predicts. The styles apply to the boundary.
func Regions(fit *Fitted, styles ...Style) Figure {
	if fit.usable() && !fit.Data.onPlane() {
		return failedFigure("regions need classes and two features")
	}
	return FitLine(fit, Thin).Style(styles...).each(func(c *chart.Chart) { c.Layers[0].Kind = chart.Regions })
}

// Residuals draws the rows of data, each joined to the fit's prediction for it.
// With several features, it draws each residual against its prediction.
func Residuals(fit *Fitted, data Dataset, styles ...Style) Figure {
	if err := data.Check(); err != nil {
		return Figure{err: err}
	}
	switch {
	case !fit.usable():
		return failedFigure("the fit is nil or incomplete")
	case data.Classes != nil:
		return failedFigure("classes have no residuals")
	case data.Width() != fit.Data.Width():
		return failedFigure("the fit has %s, but the data has %d", counted(fit.Data.Width(), "feature"), data.Width())
	}
	predictions, err := fit.PredictAll(data.X)
	if err != nil {
		return Figure{err: err}
	}
	if data.Width() == 1 {
		return data.axes(styled(chart.Layer{Kind: chart.Sticks, Key: "residuals", X: data.Column(0), Y: slices.Clone(data.Y), Low: predictions}, styles))
	}
	residuals := make([]float64, data.Len())
	for i, y := range data.Y {
		residuals[i] = y - predictions[i]
	}
	return Plot(Points(predictions, residuals, styles...), HLine(0)).XLabel("predicted " + data.TargetName()).YLabel("residual")
}

// Figure draws the layers "data", "fit" and, if it is known, "truth". With more
// features than can be drawn, it compares the predictions with the targets.
func (f *Fitted) Figure() Figure {
	if !f.usable() {
		return FitLine(f)
	}
	d := f.Data
	switch {
	case !d.drawable():
		return f.agreement().Title(f.Name)
	case d.onPlane():
		return Plot(d, Regions(f, Label("fit")), d.truthFigure()).Title(f.Name)
	case d.Classes != nil:
		return Plot(d, FitLine(f, Black, Label("fit")), d.truthFigure()).Title(f.Name)
	}
	return Plot(d.background("data"), d.truthFigure(), FitLine(f, Label("fit"))).Title(f.Name)
}

func (f *Fitted) agreement() Figure {
	d := f.Data
	predictions, err := f.PredictAll(d.X)
	if err != nil {
		return Figure{err: err}
	}
	if d.Classes == nil {
		return Plot(Points(predictions, d.Y, Label("training rows")), Func(func(x float64) float64 { return x }, Black, Dashed, Thin, Label("perfect prediction"))).
			XLabel("predicted " + d.TargetName()).YLabel(d.TargetName())
	}
	right, wrong := make([]int, len(d.Classes)), make([]int, len(d.Classes))
	for i, y := range d.Y {
		if predictions[i] == y {
			right[int(y)]++
		} else {
			wrong[int(y)]++
		}
	}
	return Plot(Bars(d.Classes, right, Label("predicted correctly")), Bars(d.Classes, wrong, Label("predicted wrongly"))).
		XLabel(d.TargetName()).YLabel("training rows")
}

const scaledWeight = "weight × standard deviation"

// Figure draws a bar for each scaled weight.
func (c Coefficients) Figure() Figure {
	if len(c.ByClass) == 0 && len(c.Scaled) == 0 {
		return failedFigure("the learner has no weights")
	}
	if len(c.ByClass) == 0 {
		return Bars(c.Terms, c.Scaled).XLabel("term").YLabel(scaledWeight)
	}
	var classes []Drawable
	for class, weights := range c.ByClass {
		classes = append(classes, weights.Figure().Style(Label(fmt.Sprint("class ", class))))
	}
	return Plot(classes...)
}

// Figure draws the layers "fits" (the first 200 curves or 20 boundaries),
// "mean" (of all the fits; for classes, their vote) and "truth" if it is known.
// With more features than can be drawn, it sets each against the mean.
func (r *Refits) Figure() Figure {
	if r == nil || len(r.Fits) == 0 || slices.ContainsFunc(r.Fits, func(f *Fitted) bool { return f == nil || f.Model == nil }) {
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
	label := counted(len(r.Fits), "fit")
	if len(fits) < len(r.Fits) {
		label = fmt.Sprintf("%d of %s", len(fits), label)
	}
	var layers []chart.Layer
	for _, fit := range fits {
		l := namedLayer("fits", d.modelLayer(fit.Model.Predict), Blue, Faint, Label(label))
		l.Minor, l.Opacity = true, max(0.13, min(0.7, 1.8/math.Sqrt(float64(len(fits)))))
		layers = append(layers, l)
	}
	mean := namedLayer("mean", d.modelLayer(r.consensus), Black, Label(meanLabel))
	mean.Minor, mean.Weight = true, 1.25
	return Plot(d.axes(append(layers, mean)...), d.truthFigure()).Title(r.Name)
}

// consensus returns the mean prediction at x, or the most frequent class.
func (r *Refits) consensus(x []float64) float64 {
	votes, sum := make([]int, len(r.Fits[0].Data.Classes)), 0.0
	for _, fit := range r.Fits {
		prediction := fit.Model.Predict(x)
		if sum += prediction; !isClass(prediction, len(votes)) {
			continue
		}
		if votes[int(prediction)]++; 2*votes[int(prediction)] > len(r.Fits) {
			break
		}
	}
	if len(votes) > 0 {
		return float64(slices.Index(votes, slices.Max(votes)))
	}
	return sum / float64(len(r.Fits))
}

func (r *Refits) spread() Figure {
	against, label := r.Truth, "truth"
	if against == nil {
		against, label = r.Mean, "mean prediction"
	}
	var x, y []float64
	shown := r.Predictions[:min(len(r.Predictions), shownBoundaries)]
	for _, predictions := range shown {
		x, y = append(x, against...), append(y, predictions...)
	}
	return Plot(
		Points(x, y, Blue, Label(counted(len(shown), "fit"))),
		Points(against, r.Mean, Black, Label("mean fit")),
		Func(func(x float64) float64 { return x }, Red, Dashed, Label("prediction = "+label)),
	).XLabel(label).YLabel("prediction")
}

// Figure draws each scaled weight against the setting, as a layer named after
// its term. The six largest have colours, and the rest are the grey "others".
func (p *Path) Figure() Figure { return p.Highlight() }

// Highlight is [Path.Figure] with colours for the named terms.
func (p *Path) Highlight(terms ...string) Figure {
	if p == nil || len(p.Steps) == 0 || len(p.Steps) != len(p.Setting.Values) {
		return failedFigure("the path is nil or incomplete")
	}
	weights, peaks := newRows(len(p.Terms), len(p.Steps)), make([]float64, len(p.Terms))
	for i, step := range p.Steps {
		if step == nil || len(step.Scaled) != len(p.Terms) {
			return failedFigure("step %d of the path lacks one weight for each term", i)
		}
		for j, w := range step.Scaled {
			weights[j][i], peaks[j] = w, max(peaks[j], math.Abs(w))
		}
	}
	order := indexesWhere(len(p.Terms), func(int) bool { return true })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(peaks[b], peaks[a]) })
	if len(terms) == 0 {
		terms = pick(p.Terms, slices.Sorted(slices.Values(order[:min(len(order), len(chart.Cycle))])))
	}
	var layers []chart.Layer
	for _, term := range terms {
		j := slices.Index(p.Terms, term)
		if j < 0 {
			return failedFigure("the path has no term %q; the terms are %s", term, quotedList(p.Terms))
		}
		layers = append(layers, namedLayer(term, p.Setting.line(weights[j], nil)))
	}
	others := slices.DeleteFunc(order, func(j int) bool { return slices.Contains(terms, p.Terms[j]) })
	label := counted(len(others), "other")
	if len(others) > shownWeights {
		others, label = others[:shownWeights], fmt.Sprintf("largest %d of %s", shownWeights, label)
	}
	for _, j := range others {
		l := namedLayer("others", p.Setting.line(weights[j], nil), Grey, Thin, Label(label))
		l.Opacity = 0.55
		layers = append(layers, l)
	}
	return p.Setting.figure(scaledWeight, layers...).Title(p.Name)
}
