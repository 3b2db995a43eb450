package bvt

import (
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// Figure draws the layers "training" and "validation", each in a band of one
// standard error. A validation curve also has rings on the "best" step and, if
// it is another, the "one SE" step. A [Grid] gives a heat map of the validation score.
func (c *Curve) Figure() Figure {
	if c == nil || !complete(c.Setting, c.Learners, c.Steps) {
		return failedFigure("the curve is nil or incomplete")
	}
	first := c.Steps[0]
	if first.Metric.HigherIsBetter || c.Setting.Axes != nil {
		return c.figure(first.measure(), identity, false)
	}
	return errorFigure(c.figure(first.measure(), identity, true), false)
}

// AccuracyFigure is [Curve.Figure] with accuracy in place of the error rate.
func (c *Curve) AccuracyFigure() Figure {
	switch f := c.Figure(); {
	case f.err != nil || c.Steps[0].measure() == Accuracy.Name:
		return f
	case c.Steps[0].Loss != ZeroOneLoss:
		return failedFigure("only classes have an accuracy")
	case !c.Steps[0].byLoss():
		return failedFigure("the curve is scored by %s, not by accuracy", c.Steps[0].Metric)
	}
	return c.figure(Accuracy.Name, func(loss float64) float64 { return 1 - loss }, false)
}

// figure draws each score as convert gives it.
func (c *Curve) figure(measure string, convert func(score float64) float64, isError bool) Figure {
	means := collect(c.Steps, func(v *Validation) float64 { return convert(v.Mean) })
	if c.Setting.Axes != nil {
		return c.Setting.heatMap(means, measure, c.Best()).Title(c.Name + ", " + c.Steps[0].Method)
	}
	training := stepped(namedLayer("training", c.Setting.line(
		collect(c.Steps, func(v *Validation) float64 { return convert(v.Train) }),
		collect(c.Steps, func(v *Validation) float64 { return v.TrainSE }),
	), Blue))
	training.Minor = isError // an error near 0 must not call for a logarithmic axis
	se := collect(c.Steps, func(v *Validation) float64 { return v.SE })
	layers := []chart.Layer{training, stepped(namedLayer("validation", c.Setting.line(means, se), Orange))}
	if !c.Learning {
		best, simplest := c.Best(), c.OneSE()
		best.Error, simplest.Error = convert(best.Error), convert(simplest.Error)
		layers = append(layers, c.Setting.mark("best", "best", best)...)
		if simplest.Index != best.Index {
			layers = append(layers, c.Setting.mark("one SE", "simplest within one SE", simplest, Dotted)...)
		}
	}
	return c.Setting.figure(measure, layers...).Title(c.Name)
}

// heatMap draws a value for each step of a grid: a column for each value of the
// innermost setting, and a row for each combination of the others.
func (s Setting) heatMap(values []float64, measure string, best Choice) Figure {
	outer, inner := s.Axes[:len(s.Axes)-1], s.Axes[len(s.Axes)-1]
	width := len(inner.Values)
	rows := make([]string, len(values)/width)
	for row := range rows {
		var texts []string
		for k, place := range s.places(row * width)[:len(outer)] {
			texts = append(texts, outer[k].valueText(place))
		}
		rows[row] = strings.Join(texts, ", ")
	}
	columns := collect(rowNumbers(0, width), inner.valueText)
	cells := HeatMap(columns, rows, asRows(values, len(rows), width), Label(measure))
	mark := Mark(float64(best.Index%width), float64(best.Index/width), Label("best: "+s.describeStep(best.Index)))
	return Plot(cells, mark).XLabel(inner.Name).YLabel(strings.TrimSuffix(s.Name, ", "+inner.Name))
}

// Figure draws the layers "folds", with the score on each held-out set, and
// their "mean". Many folds make a histogram.
func (v Validation) Figure() Figure {
	return foldsFigure(v.Folds, v.Mean, v.measure()).Title(v.Name + ", " + v.Method)
}

func foldsFigure(scores []float64, mean float64, measure string) Figure {
	if len(scores) > markedSteps {
		return Plot(Histogram(scores, Orange, Label("folds")), VLine(mean, Label("mean"))).XLabel(measure)
	}
	return Plot(Points(countingTo(len(scores)), scores, Orange, Thick, Label("folds")), HLine(mean, Label("mean"))).
		XLabel("fold").YLabel(measure)
}

// Figure draws the difference in each of the "folds", their "mean" and its "95% interval".
func (c *Comparison) Figure() Figure {
	if c == nil || c.First == nil || c.Second == nil {
		return failedFigure("the comparison is nil or incomplete")
	}
	rule := HLine
	if len(c.Differences) > markedSteps {
		rule = VLine
	}
	interval := []Style{Dotted, Label("95% interval")}
	folds := foldsFigure(c.Differences, c.Difference, "difference in "+c.First.measure())
	return Plot(rule(0, Grey, Solid), folds, rule(c.Low, interval...), rule(c.High, interval...)).
		Title(c.First.Name + " − " + c.Second.Name)
}

// Figure draws the learning curve, with the error of the best "rival" learner.
func (d *Diagnosis) Figure() Figure {
	if d == nil {
		return failedFigure("the diagnosis is nil")
	}
	f := d.Curve.Figure()
	if d.Rival != nil {
		rule := chart.Layer{Kind: chart.HLine, Y: []float64{d.Rival.Mean}, Look: ruleLook}
		kind, _, _ := strings.Cut(d.Rival.Name, "{") // its settings would crowd the legend
		rival := namedLayer("rival", rule, Label("best rival: "+kind))
		f = Plot(f, newFigure("", "", rival))
	}
	return f.Title(d.Name + ": " + string(d.Verdict))
}
