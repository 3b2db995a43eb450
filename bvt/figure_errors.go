package bvt

import (
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// A line with more steps than this has no marks on them.
const markedSteps = 25

// An errorTerm is one of the Parts, with the look that it has in every figure.
type errorTerm struct {
	name  string
	style Style
	of    func(Parts) float64
}

var (
	biasTerm     = errorTerm{"bias²", Purple, func(p Parts) float64 { return p.Bias2 }}
	varianceTerm = errorTerm{"variance", Green, func(p Parts) float64 { return p.Variance }}
	noiseTerm    = errorTerm{"noise", Grey, func(p Parts) float64 { return p.Noise }}
	blendTerm    = errorTerm{"bias² + noise", Purple, func(p Parts) float64 { return p.Bias2PlusNoise }}
	sumTerm      = errorTerm{"sum", Black, Parts.Sum}
	totalTerm    = errorTerm{"total", Black, func(p Parts) float64 { return p.Total }}
)

// terms returns the parts that are known, without the total.
func (d *Decomposition) terms() []errorTerm {
	bias, blend := biasTerm, blendTerm
	if d.Loss == ZeroOneLoss {
		bias.name, blend.name = "bias", "bias + noise"
	}
	if d.KnownTruth {
		return []errorTerm{bias, varianceTerm, noiseTerm}
	}
	return []errorTerm{blend, varianceTerm}
}

// withErrors gives a layer a band or whiskers of one standard error.
func withErrors(l chart.Layer, se []float64) chart.Layer {
	for i, e := range se {
		l.Low, l.High = append(l.Low, l.Y[i]-e), append(l.High, l.Y[i]+e)
	}
	return l
}

// line draws values along the setting, or as bars for unrelated learners.
func (s Setting) line(values, se []float64) chart.Layer {
	if s.Labels != nil {
		return withErrors(chart.Layer{Kind: chart.Bars, Y: values}, se)
	}
	order := ascending(s.Values)
	if se != nil {
		se = pick(se, order)
	}
	return withErrors(chart.Layer{Kind: chart.Line, X: pick(s.Values, order), Y: pick(values, order)}, se)
}

// stepped marks each step of a short line with the shape of its colour.
func stepped(l chart.Layer) chart.Layer {
	if len(l.X) <= markedSteps {
		l.Shape = chart.ShapeOf(l.Color)
	}
	return l
}

func (s Setting) figure(yLabel string, layers ...chart.Layer) Figure {
	f := newFigure(s.Name, yLabel, layers...)
	f.charts[0].X.Names = s.Labels
	if s.Log {
		return f.LogX()
	}
	return f
}

// errorFigure lets wild errors have a logarithmic axis. Parts that add up are
// best seen from zero.
func errorFigure(f Figure, parts bool) Figure {
	return f.each(func(c *chart.Chart) { c.Y.Errors, c.Y.FromZero = true, parts })
}

// mark rings a choice. Bars need no ring.
func (s Setting) mark(key, label string, c Choice, styles ...Style) []chart.Layer {
	if s.Labels != nil {
		return nil
	}
	l := namedLayer(key, chart.Layer{Kind: chart.Mark, X: []float64{c.Value}, Y: []float64{c.Error}}, styles...)
	l.Label = label + ": " + s.describeStep(c.Index)
	return []chart.Layer{l}
}

// Figure draws the U curve: the layers "bias²", "variance", "noise" and "total",
// each in a band of one standard error, and a ring on the "best" step. Under 0-1
// loss the first is "bias"; for real data it is "bias² + noise". A [Grid] gives a
// heat map of the total.
func (s *Sweep) Figure() Figure {
	if s == nil || !complete(s.Setting, s.Learners, s.Steps) {
		return failedFigure("the sweep is nil or incomplete")
	}
	if s.Setting.Axes != nil {
		totals := collect(s.Steps, func(d *Decomposition) float64 { return d.Total })
		return s.Setting.heatMap(totals, string(s.Steps[0].Loss), s.Best()).Title(s.Name)
	}
	var layers []chart.Layer
	for _, term := range append(s.Steps[0].terms(), totalTerm) {
		l := namedLayer(term.name, s.Setting.line(
			collect(s.Steps, func(d *Decomposition) float64 { return term.of(d.Parts) }),
			collect(s.Steps, func(d *Decomposition) float64 { return term.of(d.SE) }),
		), term.style)
		l.Minor = term.name != totalTerm.name
		if term.name == noiseTerm.name {
			l.Dash = chart.Dashed
		} else {
			l = stepped(l)
		}
		layers = append(layers, l)
	}
	if s.Steps[0].N == s.Steps[len(s.Steps)-1].N { // more rows are not a choice
		layers = append(layers, s.Setting.mark("best", "best", s.Best())...)
	}
	return errorFigure(s.Setting.figure(string(s.Steps[0].Loss), layers...), true).Title(s.Name)
}

func complete[Step any](s Setting, learners []Learner, steps []*Step) bool {
	n := len(steps)
	return n > 0 && len(s.Values) == n && len(learners) == n &&
		(s.Labels == nil || len(s.Labels) == n) && !slices.Contains(steps, nil)
}

// Figure draws the terms at each point along one feature: the layers "bias²",
// "variance", "noise", their "sum", and the measured "total" as rings. For real
// data, or several features, it is [Decomposition.Bars].
func (d *Decomposition) Figure() Figure {
	offLine := func(p Point) bool { return len(p.X) != 1 }
	if d == nil || !d.KnownTruth || len(d.Points) < 2 || slices.ContainsFunc(d.Points, offLine) {
		return d.Bars()
	}
	along := Setting{
		Name:   Dataset{X: [][]float64{{0}}, Features: d.Features}.FeatureName(0),
		Values: collect(d.Points, func(p Point) float64 { return p.X[0] }),
	}
	line := func(term errorTerm, styles ...Style) chart.Layer {
		values := collect(d.Points, func(p Point) float64 { return term.of(p.Parts) })
		l := namedLayer(term.name, along.line(values, nil), append(styles, term.style)...)
		if term.name == noiseTerm.name {
			l.Dash = chart.Dashed
		}
		l.Minor = term.name != sumTerm.name
		return l
	}
	var layers []chart.Layer
	for _, term := range append(d.terms(), sumTerm) {
		layers = append(layers, line(term))
	}
	if d.Rounds > 0 {
		total := line(totalTerm, Hollow, Circles, Label("total, measured"))
		every := 1 + (len(total.X)-1)/50
		shown := indexesWhere(len(total.X), func(i int) bool { return i%every == 0 })
		total.Kind, total.X, total.Y, total.Weight = chart.Points, pick(total.X, shown), pick(total.Y, shown), 0.8
		layers = append(layers, total)
	}
	return errorFigure(along.figure(string(d.Loss), layers...), true).Title(d.Name)
}

// Bars draws the averaged terms and the measured total, with their standard errors.
func (d *Decomposition) Bars() Figure {
	if d == nil {
		return failedFigure("the decomposition is nil")
	}
	terms := append(d.terms(), totalTerm)
	var names []string
	var layers []chart.Layer
	for i, term := range terms {
		heights := slices.Repeat([]float64{math.NaN()}, len(terms))
		heights[i] = term.of(d.Parts)
		l := namedLayer(term.name, chart.Layer{Kind: chart.Bars, Y: heights}, term.style, Label(""))
		names = append(names, term.name)
		layers = append(layers, withErrors(l, slices.Repeat([]float64{term.of(d.SE)}, len(terms))))
	}
	return barFigure(names, layers...).YLabel(string(d.Loss)).Title(d.Name)
}
