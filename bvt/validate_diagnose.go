package bvt

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Diagnose says whether a learner underfits or overfits data, and whether more
// rows would help.
//
// Training and validation errors alone cannot tell bias from noise, so it also
// cross-validates a constant and a few standard learners on the same ten folds. A
// learner that one of those clearly beats is underfitting if it does worse even
// on its own training rows, and overfitting otherwise. The verdict is a rule of
// thumb; the evidence comes with it. Of the options, it uses Seed.
func Diagnose(ctx context.Context, l Learner, data Dataset, opts ...Option) (*Diagnosis, error) {
	o, err := newOptions(opts)
	if err != nil {
		return nil, err
	}
	if err := data.Check(); err != nil {
		return nil, err
	}
	if data.Len() < 10 {
		return nil, fmt.Errorf("bvt: a diagnosis needs at least 10 rows, not %d", data.Len())
	}
	folds := KFold{Stratified: data.Classes != nil, Seed: o.seed}
	d := &Diagnosis{Name: Describe(l)}
	if d.Validation, err = CrossValidate(ctx, l, data, folds); err != nil {
		return nil, err
	}
	if d.Curve, err = LearningCurve(ctx, l, data, folds); err != nil {
		return nil, err
	}
	rivals, err := ValidationCurve(ctx, Compare(rivalsFor(data)...), data, folds)
	if err != nil {
		return nil, err
	}
	d.Baseline, d.Rival = rivals.Steps[0], rivals.Steps[rivals.Best().Index]
	for _, v := range []*Validation{d.Baseline, d.Validation} {
		if !finite(v.Mean) {
			return nil, fmt.Errorf("bvt: the squared errors of %s overflow, so they cannot be compared; use larger units for the target, or a less wild learner", v.Name)
		}
	}
	d.judge()
	return d, nil
}

// rivalsFor returns Constant, and then learners that between them suit most data.
func rivalsFor(data Dataset) []Learner {
	n, width := data.Len(), data.Width()
	linear := func(lambda float64, features Features) Learner {
		if data.Classes != nil {
			return Logistic{Lambda: lambda, Features: features}
		}
		return Ridge{Lambda: lambda, Features: features}
	}
	rivals := []Learner{Constant{}, linear(0.1, nil), linear(float64(width), nil)}
	if width <= 12 {
		rivals = append(rivals, linear(0.1, Powers(2)))
	}
	if width <= 2 {
		rivals = append(rivals, linear(0.01, Powers(5)))
	}
	if width > 2 && data.Classes == nil {
		// Weights that noise alone would explain stay out of this lasso.
		noise := 2 * stat.StdDev(data.Y, nil) * math.Sqrt(float64(n)*2*math.Log(float64(width)))
		rivals = append(rivals, Lasso{Lambda: noise / 4})
	}
	if n <= 20_000 {
		rivals = append(rivals, KNN{K: min(max(int(math.Sqrt(float64(n))/2), 2), 25)})
	}
	return append(rivals, Bagging{Learner: Tree{MinLeaf: max(2, n/2000)}, Bags: min(max(2_000_000/(n*width), 5), 25)})
}

// beats reports whether a is better than b, on the same folds, by a tenth of b's
// error or more, and by more than the luck of the folds explains.
func beats(a, b *Validation) bool {
	gains := floats.SubTo(make([]float64, len(a.Folds)), b.Folds, a.Folds)
	gain, se := meanAndSE(gains)
	// One wild fold inflates the standard error, so most folds agreeing also counts.
	wins := floats.Count(func(gain float64) bool { return gain > 0 }, gains)
	return gain > b.Mean/10 && (gain > 2*se || 10*wins >= 8*len(gains) || b.Mean > 5*a.Mean && b.Loss == SquaredLoss)
}

func (d *Diagnosis) judge() {
	own, rival := d.Validation, d.Rival
	gap := own.Mean - own.Train
	say := func(format string, args ...any) { d.Findings = append(d.Findings, fmt.Sprintf(format, args...)) }
	say("Its %s is %.3g on its training rows and %.3g ± %.2g on held-out rows. Ignoring the features gives %.3g.", own.Loss, own.Train, own.Mean, own.SE, d.Baseline.Mean)

	perfect := own.Mean <= 1e-12*d.Baseline.Mean
	beaten := !perfect && beats(rival, own)
	switch {
	case beaten && own.Train-rival.Mean > gap:
		d.Verdict = Underfitting
		say("%s does better on held-out rows (%.3g) than this learner does even on its training rows, so there is a pattern that it cannot follow: its bias is high.", rival.Name, rival.Mean)
		say("Try a more flexible learner, more features or a weaker penalty.")
	case beaten:
		d.Verdict = Overfitting
		say("It does worse on new rows than on its own, and %s does better on held-out rows (%.3g), so it is following noise: its variance is high.", rival.Name, rival.Mean)
		say("Try a simpler learner, fewer features, a stronger penalty or bagging.")
	case !perfect && !beats(own, d.Baseline) && !beats(rival, d.Baseline):
		d.Verdict = NoSignal
		say("Neither it nor any standard learner does clearly better than that, so these features may say little about the target, or there are too few rows to tell.")
	default:
		d.Verdict = GoodFit
		say("No standard learner does clearly better: the best, %s, has %.3g. The error that remains may be mostly noise.", rival.Name, rival.Mean)
	}

	steps, sizes := d.Curve.Steps, d.Curve.Setting.Values
	last := len(steps) - 1
	half := min(slices.IndexFunc(sizes, func(size float64) bool { return size >= 0.45*sizes[last] }), last)
	falling, open := beats(steps[last], steps[half]), gap > own.Mean/5
	d.MoreDataHelps = !perfect && open && (d.Verdict != Underfitting || falling)
	switch {
	case open && !d.MoreDataHelps && !perfect:
		say("More rows would help little: they do not lower bias.")
	case !d.MoreDataHelps:
		say("More rows would help little: held-out error can fall only about as far as the training error, and the gap between them is small.")
	case falling:
		say("More rows would help: from %.0f rows to %.0f, held-out error fell from %.3g to %.3g, and it is still well above the training error.", sizes[half], sizes[last], steps[half].Mean, steps[last].Mean)
	case steps[last].Train-steps[0].Train > rival.Mean/20:
		say("More rows should help: held-out error is well above the training error, and the more rows it has, the less closely it follows their noise.")
	default:
		d.MoreDataHelps = false
		say("There is little sign that more rows would help this learner: held-out error did not clearly fall from %.0f rows to %.0f, and it follows its training rows as closely as ever.", sizes[half], sizes[last])
	}
	if own.Unconverged > 0 {
		say("In %d of %d folds the solver did not converge; a penalty would mend that.", own.Unconverged, len(own.Folds))
	}
}
