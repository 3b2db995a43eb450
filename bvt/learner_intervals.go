package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/penalized"
	"github.com/bvtlab/bvtlab/internal/panicked"
	"gonum.org/v1/gonum/stat/distuv"
)

// Intervals say how well a sample settles the coefficients of a least-squares fit. Each slice
// has an entry for each of Terms, of which the first is "intercept" if the fit has one.
type Intervals struct {
	Name      string  // of the learner
	Level     float64 // such as 0.95
	Terms     []string
	Weights   []float64
	SE        []float64 // standard errors
	Low, High []float64 // the confidence interval, from Student's t
	P         []float64 // two-sided, of the hypothesis that the weight is 0

	Sigma      float64 // the estimated standard deviation of the noise
	ResidualDF int     // rows less coefficients
}

// Intervals returns standard errors, and confidence intervals at a level such as 0.95, for a
// fit by Linear, Polynomial or NaturalSpline. They assume that the terms can express the truth,
// that the noise is independent and of one variance, and that the terms were not picked by
// looking at the targets.
func (f *Fitted) Intervals(level float64) (*Intervals, error) {
	if !(level > 0 && level < 1) {
		return nil, fmt.Errorf("bvt: the level must be between 0 and 1, such as 0.95, not %v", level)
	}
	inner, train := f.innermost()
	linear, ok := inner.(*linearFits)
	if !ok {
		return nil, fmt.Errorf("bvt: %s is not least squares, so it has no intervals", f.Name)
	}
	if choosesByTarget(f.learner) || chosenByTarget(linear.features) {
		const cause = "its terms were chosen for how well they fit these very rows"
		return nil, fmt.Errorf("bvt: %s has no intervals: %s", f.Name, cause)
	}
	v := &Intervals{Name: f.Name, Level: level}
	if err := panicked.Guard(func() error { return v.measure(linear, train.withNames()) }); err != nil {
		return nil, fmt.Errorf("bvt: %s has no intervals: %w", f.Name, err)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(v.ResidualDF)}
	reach := t.Quantile((1 + level) / 2)
	for j, weight := range v.Weights {
		v.Low, v.High = append(v.Low, weight-reach*v.SE[j]), append(v.High, weight+reach*v.SE[j])
		p := 1.0
		if weight != 0 {
			p = 2 * t.CDF(-math.Abs(weight/v.SE[j]))
		}
		v.P = append(v.P, p)
	}
	return v, nil
}

// measure sets the terms, their weights and standard errors, and the noise.
func (v *Intervals) measure(f *linearFits, train Dataset) error {
	fit, first := f.each[0], 0
	if f.noIntercept {
		first = 1
	}
	count := 1 + fit.terms - first
	switch {
	case fit.penalty != penalized.Penalty{}:
		return errors.New("a penalty biases the weights")
	case count >= train.Len():
		return fmt.Errorf("%s leave none of the %s to measure the noise",
			counted(count, "coefficient"), counted(train.Len(), "row"))
	case fit.rank < count:
		return errors.New("some terms are combinations of the others, so the rows do not settle their weights; " +
			"if a category has levels without rows, call DropUnused on the data")
	}
	rows, err := new(rowBuffer).expand(f.expansion, train.X)
	if err != nil {
		return err
	}
	problem := lsq.New(rows, train.Y, !f.noIntercept)
	residual, wobbles, err := problem.Wobbles(context.Background(), fit.terms)
	if err != nil {
		return err
	}
	v.ResidualDF = train.Len() - count
	v.Sigma = residual / math.Sqrt(float64(v.ResidualDF))
	se := make([]float64, 1+fit.terms)
	for _, wobble := range wobbles {
		intercept, weights := f.expansion.inUnits(problem.Scaler, wobble.Intercept, wobble.Weights)
		for j, change := range append([]float64{intercept}, weights...) {
			se[j] = math.Hypot(se[j], v.Sigma*change)
		}
	}
	c := f.coefficients(train)
	v.Terms = append([]string{"intercept"}, c.Terms...)[first:]
	v.Weights, v.SE = append([]float64{c.Intercept}, c.Weights...)[first:], se[first:]
	return nil
}

// Table returns a row for each term.
func (v *Intervals) Table() Table {
	if v == nil {
		return Table{}
	}
	t := resultTable(fmt.Sprintf("%s: weights, with %.4g%% intervals", v.Name, 100*v.Level), len(v.Terms))
	t.addTexts("term", v.Terms)
	t.addNumbers("weight", v.Weights)
	t.addNumbers("SE", v.SE)
	t.addNumbers("low", v.Low)
	t.addNumbers("high", v.High)
	t.addErrors("p", 0.1, v.P)
	t.note("The noise has a standard deviation of about %s, from %s of freedom.",
		rounded(v.Sigma), counted(v.ResidualDF, "degree"))
	return t
}

// String returns [Intervals.Table] as text.
func (v *Intervals) String() string { return v.Table().String() }

// HTML returns [Intervals.Table] as HTML.
func (v *Intervals) HTML() string { return v.Table().HTML() }
