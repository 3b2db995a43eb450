package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"gonum.org/v1/gonum/floats"
)

const (
	// curveDetail is about the most corners that a ROC or precision-recall curve has.
	curveDetail = 500
	// drawnClasses is the most classes that get a curve each.
	drawnClasses = 12
)

// Figure draws each prediction against the actual target, with the line on which they
// are equal. For classes it is the figure of the confusion matrix.
func (p *Predictions) Figure() Figure {
	if err := p.check(); err != nil {
		return failedFigure("%w", err)
	}
	if p.Classes != nil {
		c, err := p.Confusion()
		if err != nil {
			return Figure{err: err}
		}
		return c.Figure()
	}
	target := cmp.Or(p.Target, "y")
	points := Points(p.Predicted, p.Actual, Orange)
	if p.Len() > 1000 {
		points = points.Style(Faint)
	}
	return Plot(points, diagonal(floats.Min(p.Predicted), floats.Max(p.Predicted))).
		XLabel("predicted " + target).YLabel("actual " + target).Title(p.title())
}

func diagonal(from, to float64) Figure {
	return Line([]float64{from, to}, []float64{from, to}, Grey, Thin)
}

// Figure draws the counts as a heat map, with a row for each actual class.
func (c *Confusion) Figure() Figure {
	if c == nil {
		return failedFigure("the confusion matrix is nil")
	}
	return HeatMap(c.Classes, c.Classes, c.Counts, Label("rows")).XLabel("predicted").YLabel("actual").Title(c.Name)
}

// ROC draws, as the threshold of probability falls, the share of a class that is found
// against the share of other rows that is mistaken for it. Without names of classes it
// draws the second of two, or else each against the rest. [Plot] compares learners.
func (p *Predictions) ROC(classes ...string) Figure {
	curves := p.byClass(classes, func(class int) (chart.Layer, string) {
		cuts := p.cuts(class)
		all, curve := cuts[len(cuts)-1], chart.Layer{Kind: chart.Line}
		for _, c := range thinned(cuts) {
			curve.X, curve.Y = append(curve.X, c.ofOthers/all.ofOthers), append(curve.Y, c.ofClass/all.ofClass)
		}
		return curve, fmt.Sprintf("AUC %.3f", areaUnderROC(p, class))
	})
	return Plot(curves, diagonal(0, 1)).XLabel("false positive rate").YLabel("true positive rate")
}

// PrecisionRecall draws precision against recall as the threshold of probability falls,
// for classes as [Predictions.ROC] does. It shows more than that where a class is rare.
func (p *Predictions) PrecisionRecall(classes ...string) Figure {
	curves := p.byClass(classes, func(class int) (chart.Layer, string) {
		cuts := p.cuts(class)
		all, curve, before := cuts[len(cuts)-1], chart.Layer{Kind: chart.Line}, 0.0
		// Steps, since a straight line between two cuts would promise too much.
		for _, c := range thinned(cuts)[1:] {
			recall, precision := c.ofClass/all.ofClass, c.ofClass/(c.ofClass+c.ofOthers)
			curve.X, curve.Y = append(curve.X, before, recall), append(curve.Y, precision, precision)
			before = recall
		}
		return curve, fmt.Sprintf("average precision %.3f", averagePrecision(p, class))
	})
	return curves.XLabel("recall").YLabel("precision").YRange(0, 1.03)
}

// thinned keeps the first and last cuts, and those that move a curve visibly.
func thinned(cuts []cut) []cut {
	all, kept := cuts[len(cuts)-1], []cut{cuts[0]}
	for _, c := range cuts[1:] {
		last := kept[len(kept)-1]
		moved := (c.ofClass-last.ofClass)/all.ofClass + (c.ofOthers-last.ofOthers)/all.ofOthers
		if c == all || moved >= 2.0/curveDetail {
			kept = append(kept, c)
		}
	}
	return kept
}

// Calibration sorts the rows by their probability of a class into up to ten bins of
// about equal size, and draws the share of each that is of the class, in a band of one
// standard error. Probabilities that mean what they say lie on the diagonal.
func (p *Predictions) Calibration(classes ...string) Figure {
	curves := p.byClass(classes, func(class int) (chart.Layer, string) {
		curve := chart.Layer{Kind: chart.Line, Look: chart.Look{Shape: chart.Circle}}
		var se []float64
		for _, bin := range p.calibrationBins(class) {
			share := bin.ofClass / bin.rows
			curve.X, curve.Y = append(curve.X, bin.chances/bin.rows), append(curve.Y, share)
			unsure := (bin.ofClass + 1) / (bin.rows + 2) // or a share of 0 would look certain
			se = append(se, math.Sqrt(unsure*(1-unsure)/bin.rows))
		}
		return withErrors(curve, se), ""
	})
	return Plot(curves, diagonal(0, 1)).XLabel("predicted probability").YLabel("share of rows in the class")
}

// A calibrationBin holds sums over its rows.
type calibrationBin struct{ rows, chances, ofClass float64 }

func (p *Predictions) calibrationBins(class int) []calibrationBin {
	chances, order := p.chancesOf(class), make([]int, p.Len())
	floats.Argsort(chances, order)
	count := min(max(p.Len()/20, 2), 10)
	bins, place := []calibrationBin{{}}, 0
	for k, i := range order {
		// Equal probabilities stay together, or the order of the rows would show.
		if k*count/p.Len() > place && chances[k] != chances[k-1] {
			bins, place = append(bins, calibrationBin{}), k*count/p.Len()
		}
		bin := &bins[len(bins)-1]
		bin.rows++
		bin.chances += chances[k]
		bin.ofClass += 1 - ZeroOneLoss.of(p.Actual[i], float64(class))
	}
	return bins
}

// byClass draws a layer for each class, labelled with its name and a score.
func (p *Predictions) byClass(names []string, draw func(class int) (layer chart.Layer, score string)) Figure {
	classes, err := p.classesToDraw(names)
	if err != nil {
		return failedFigure("%w", err)
	}
	var layers []chart.Layer
	for _, class := range classes {
		layer, score := draw(class)
		layers = append(layers, namedLayer(strings.TrimSuffix(p.Classes[class]+", "+score, ", "), layer))
	}
	return newFigure("", "", layers...).Title(p.title())
}

func (p *Predictions) classesToDraw(names []string) ([]int, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if p.Probabilities == nil {
		return nil, errors.New("it needs probabilities of classes, but the target is numeric")
	}
	occurring := Dataset{Y: p.Actual, Classes: p.Classes}.occurringClasses()
	classes := collect(names, func(name string) int { return slices.Index(p.Classes, name) })
	switch stray := slices.IndexFunc(classes, func(class int) bool { return !slices.Contains(occurring, class) }); {
	case len(occurring) < 2:
		return nil, errors.New("it needs rows of at least two classes")
	case stray >= 0:
		return nil, fmt.Errorf("no row is of the class %q; there are %s",
			names[stray], quotedList(pick(p.Classes, occurring)))
	case len(names) > 0:
		return classes, nil
	case len(occurring) == 2:
		return occurring[1:], nil
	case len(occurring) > drawnClasses:
		return nil, fmt.Errorf("there are %d classes; name those to draw", len(occurring))
	}
	return occurring, nil
}
