package bvt

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/grid"
	"gonum.org/v1/gonum/floats"
)

// isLarge reports whether a squared error is too large to mean much to a reader, who
// then gets its root too.
func (v Validation) isLarge() bool { return v.Loss == SquaredLoss && v.byLoss() && v.Mean >= 1e4 }

// inProse writes v to so many significant digits, and a large one in words: 848 million.
func inProse(v float64, digits int) string {
	short := strconv.FormatFloat(v, 'g', digits, 64)
	v, _ = strconv.ParseFloat(short, 64)
	if !strings.Contains(short, "e+") || math.Abs(v) >= 1e15 {
		return short
	}
	unit := ""
	for k, word := range []string{" trillion", " billion", " million"} {
		if size := math.Pow10(12 - 3*k); math.Abs(v) >= size {
			v, unit = v/size, word
		}
	}
	return strconv.FormatFloat(v, 'f', -1, 32) + unit
}

// Table returns the validation and training scores.
func (v Validation) Table() Table {
	t := resultTable(v.Name+", "+v.Method, 2)
	t.addTexts("rows", []string{"validation", "training"})
	t.addErrors(v.measure(), math.Abs(v.Mean), []float64{v.Mean, v.Train})
	t.addErrors("SE", math.Abs(v.Mean), []float64{v.SE, v.TrainSE})
	if v.Loss == ZeroOneLoss && v.byLoss() {
		t.addErrors("accuracy", 0.5, []float64{1 - v.Mean, 1 - v.Train})
	}
	if v.isLarge() {
		t.addErrors("RMSE", math.Sqrt(v.Mean), []float64{math.Sqrt(v.Mean), math.Sqrt(v.Train)})
	}
	v.addNotes(&t)
	t.noteUnconverged(v.Unconverged)
	return t
}

func (v Validation) addNotes(t *Table) {
	if v.Pooled {
		t.note("Some folds are too small for this metric, so all held-out rows are scored together.")
	}
	if v.Unseen > 0 {
		t.note("In %s, a category was unknown to the fold's fit. The step PoolRare decides what to do with those.",
			counted(v.Unseen, "held-out row"))
	}
}

// String returns [Validation.Table] as text.
func (v Validation) String() string { return v.Table().String() }

// HTML returns [Validation.Table] as HTML.
func (v Validation) HTML() string { return v.Table().HTML() }

// Table returns the training and validation scores at each step.
func (c *Curve) Table() Table {
	if c == nil || !complete(c.Setting, c.Learners, c.Steps) {
		return Table{}
	}
	best := c.Best()
	top, scale := c.Steps[best.Index], math.Abs(best.Error)
	t := c.Setting.table(fmt.Sprintf("%s, %s: %s", c.Name, top.Method, top.measure()))
	t.addErrors("training", scale, collect(c.Steps, func(v *Validation) float64 { return v.Train }))
	t.addErrors("validation", scale, collect(c.Steps, func(v *Validation) float64 { return v.Mean }))
	t.addErrors("SE", scale, collect(c.Steps, func(v *Validation) float64 { return v.SE }))
	if top.isLarge() {
		t.addErrors("RMSE", math.Sqrt(scale), collect(c.Steps, func(v *Validation) float64 { return math.Sqrt(v.Mean) }))
	}
	if !c.Learning {
		t.note("Best: %s. Simplest within one SE: %s.",
			c.Setting.describeStep(best.Index), c.Setting.describeStep(c.OneSE().Index))
	}
	top.addNotes(&t)
	t.noteUnconverged(int(floats.Sum(collect(c.Steps, func(v *Validation) float64 { return float64(v.Unconverged) }))))
	return t
}

// String returns [Curve.Table] as text.
func (c *Curve) String() string { return c.Table().String() }

// MIMEBundle shows [Curve.Figure] in a notebook.
func (c *Curve) MIMEBundle() (data, metadata map[string]any) { return shown(c) }

// String names the chosen learner and its score.
func (c Choice) String() string {
	measure, scale := "error", math.Abs(c.Error)
	if c.metric != nil {
		measure = c.metric.String()
	}
	return fmt.Sprintf("%s: %s %s, SE %s",
		Describe(c.Learner), measure, grid.RoundBeside(c.Error, scale), grid.RoundBeside(c.SE, scale))
}

// Table returns both scores and their difference, and says what the interval shows.
func (c *Comparison) Table() Table {
	if c == nil || c.First == nil || c.Second == nil {
		return Table{}
	}
	scale := math.Abs(c.First.Mean)
	t := resultTable("Two learners on the same folds, "+c.First.Method, 3)
	t.addTexts("learner", []string{c.First.Name, c.Second.Name, "difference"})
	t.addErrors(c.First.measure(), scale, []float64{c.First.Mean, c.Second.Mean, c.Difference})
	t.addErrors("SE", scale, []float64{c.First.SE, c.Second.SE, c.SE})
	verdict := "Neither is clearly better."
	if winner := c.Winner(); winner != nil {
		verdict = winner.Name + " is better."
	}
	t.note("%s The 95%% interval of the difference is %s to %s (p = %.2g).",
		verdict, inProse(c.Low, 3), inProse(c.High, 3), c.P)
	c.First.addNotes(&t)
	return t
}

// String returns [Comparison.Table] as text.
func (c *Comparison) String() string { return c.Table().String() }

// HTML returns [Comparison.Table] as HTML.
func (c *Comparison) HTML() string { return c.Table().HTML() }

// Table returns a row for each prediction.
func (p *Predictions) Table() Table {
	if p.check() != nil {
		return Table{}
	}
	t := resultTable(p.title(), p.Len())
	if p.Rows != nil {
		t.addNumbers("row", asFloats(p.Rows))
	}
	if p.Folds != nil {
		t.addNumbers("fold", asFloats(p.Folds))
	}
	t.addTargets(cmp.Or(p.Target, "y"), p.Actual, p.Classes)
	p.addPredicted(&t)
	return t
}

func (p *Predictions) addPredicted(t *Table) {
	t.addTargets("predicted "+cmp.Or(p.Target, "y"), p.Predicted, p.Classes)
	if p.Probabilities == nil {
		return
	}
	for class, name := range p.Classes {
		t.addNumbers("probability "+name, p.chancesOf(class))
	}
}

// addTargets adds a copy of numbers or, if there are classes, their names.
func (t *Table) addTargets(name string, y []float64, classes []string) {
	if classes == nil {
		t.addNumbers(name, slices.Clone(y))
		return
	}
	t.addTexts(name, collect(y, func(class float64) string { return classes[int(class)] }))
	t.columns[len(t.columns)-1].categorical = true
}

// Summary returns the score of all the predictions by each usual metric that is defined.
func (p *Predictions) Summary() Table {
	if p.check() != nil {
		return Table{}
	}
	var names []string
	var scores []float64
	for _, m := range []Metric{RMSE, MAE, R2, Accuracy, BalancedAccuracy, Precision, Recall, F1, AUC, LogLoss, Brier} {
		if class := p.positiveClass(); m.ofClass != nil && class > 0 {
			m = m.Of(p.Classes[class])
		}
		if score, err := p.Score(m); err == nil {
			names, scores = append(names, m.Name), append(scores, score)
		}
	}
	caption := strings.TrimPrefix(p.title()+": "+counted(p.Len(), "prediction"), ": ")
	if p.Classes == nil { // side by side, since an error in dollars and R² need different digits
		t := resultTable(caption, 1)
		for k, name := range names {
			t.addErrors(name, math.Abs(scores[k]), scores[k:k+1])
		}
		return t
	}
	t := resultTable(caption, len(names))
	t.addTexts("metric", names)
	t.addNumbers("score", scores)
	return t
}

// String returns [Predictions.Summary] as text, or what is wrong with the predictions.
func (p *Predictions) String() string {
	if err := p.check(); err != nil {
		return err.Error()
	}
	return p.Summary().String()
}

// HTML returns [Predictions.Summary] as HTML.
func (p *Predictions) HTML() string { return p.Summary().HTML() }

// Table returns the counts, with a row for each actual class.
func (c *Confusion) Table() Table {
	if c == nil || !c.complete() {
		return Table{}
	}
	t := resultTable(c.Name, len(c.Classes))
	t.addTexts("actual", c.Classes)
	for class, name := range c.Classes {
		t.addNumbers("predicted "+name, collect(c.Counts, func(row []int) float64 { return float64(row[class]) }))
	}
	return t
}

func (c *Confusion) complete() bool {
	short := func(row []int) bool { return len(row) != len(c.Classes) }
	return len(c.Counts) == len(c.Classes) && !slices.ContainsFunc(c.Counts, short)
}

// String returns [Confusion.Table] as text.
func (c *Confusion) String() string { return c.Table().String() }

// MIMEBundle shows [Confusion.Figure] in a notebook.
func (c *Confusion) MIMEBundle() (data, metadata map[string]any) { return shown(c) }

// String returns the verdict and the findings, one on each line.
func (d *Diagnosis) String() string {
	if d == nil {
		return "no diagnosis"
	}
	return strings.Join(append([]string{d.Name + ": " + string(d.Verdict)}, d.Findings...), "\n- ")
}

// HTML returns the verdict and a list of the findings.
func (d *Diagnosis) HTML() string {
	if d == nil {
		return d.String()
	}
	text := "<div><strong>" + html.EscapeString(d.Name+": "+string(d.Verdict)) + "</strong></div><ul>"
	for _, finding := range d.Findings {
		text += "<li>" + html.EscapeString(finding) + "</li>"
	}
	return grid.Literal(text + "</ul>")
}
