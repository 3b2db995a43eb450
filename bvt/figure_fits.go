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
	shownCurves      = 200
	shownBoundaries  = 20
	shownPredictions = 2000
	shownWeights     = 100
)

// someOf writes "20 of 100 fits", or "100 fits" if all are shown.
func someOf(shown, all int, noun string) string {
	if shown == all {
		return counted(all, noun)
	}
	return fmt.Sprintf("%d of %s", shown, counted(all, noun))
}

func (f *Fitted) usable() bool { return f != nil && f.Model != nil && f.Data.Check() == nil }

// layer draws the fit over the range of some data.
func (f *Fitted) layer(over Dataset) chart.Layer {
	l := over.modelLayer(f.Model.Predict)
	if l.Func != nil {
		l.Func = f.along
	}
	return l
}

// along predicts from one feature, all at once unless some prediction fails.
func (f *Fitted) along(x []float64) []float64 {
	rows := asRows(x, len(x), 1)
	if y, err := f.PredictAll(rows); err == nil {
		return y
	}
	return collect(rows, f.Model.Predict)
}

// FitLine draws a fit as the layer "fit": its curve along one feature, or its
// boundary between classes on two. A wild fit runs off the figure rather than
// squashing the data.
func FitLine(fit *Fitted, styles ...Style) Figure {
	switch {
	case !fit.usable():
		return failedFigure("the fit is nil or incomplete")
	case !fit.Data.drawable():
		return failedFigure("%s has %d features; a fit can be drawn if it has one, or two and classes",
			fit.Name, fit.Data.Width())
	}
	l := fit.layer(fit.Data)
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
		sticks := chart.Layer{Kind: chart.Sticks, Key: "residuals", X: data.Column(0), Y: slices.Clone(data.Y)}
		sticks.Low = predictions
		return data.axes(styled(sticks, styles))
	}
	residuals := make([]float64, data.Len())
	for i, y := range data.Y {
		residuals[i] = y - predictions[i]
	}
	return Plot(Points(predictions, residuals, styles...), HLine(0)).
		XLabel("predicted " + data.TargetName()).YLabel("residual")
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

func identity(x float64) float64 { return x }

func (f *Fitted) agreement() Figure {
	d := f.Data
	predictions, err := f.PredictAll(d.X)
	if err != nil {
		return Figure{err: err}
	}
	if d.Classes == nil {
		perfect := Func(identity, Black, Dashed, Thin, Label("perfect prediction"))
		return Plot(Points(predictions, d.Y, Label("training rows")), perfect).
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
	order := rowNumbers(0, len(p.Terms))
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
	label := someOf(min(len(others), shownWeights), len(others), "other")
	for _, j := range others[:min(len(others), shownWeights)] {
		l := namedLayer("others", p.Setting.line(weights[j], nil), Grey, Thin, Label(label))
		l.Opacity = 0.55
		layers = append(layers, l)
	}
	return p.Setting.figure(scaledWeight, layers...).Title(p.Name)
}
