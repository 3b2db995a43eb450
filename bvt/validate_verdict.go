package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The thresholds of a diagnosis. docs/diagnosis.md has the rates that they give.
const (
	// signalEvidence is the least gain in held-out log likelihood over a constant that
	// counts as a signal: the targets are then e³, or 20, times as likely.
	signalEvidence = 3
	// An error is worth mending if a rival takes this share off it, or finds this
	// share more of what the features can explain.
	shareOfError, shareOfExplained = 0.1, 1.0 / 3
	// timeRatio is how many times worse on later rows a learner must be to be called so.
	timeRatio = 1.5
	// rowsPerFeature is the number below which rows count as few.
	rowsPerFeature = 10
)

func (e *examination) say(format string, args ...any) {
	e.Findings = append(e.Findings, fmt.Sprintf(format, args...))
}

// evidence returns the log of how much likelier the held-out targets are under a
// learner than under the constant, taking errors in numbers as normal.
func (e *examination) evidence(v *Validation) float64 {
	own, constant := v.held, e.Baseline.held
	if own.Classes == nil {
		return float64(own.Len()) / 2 * math.Log(MSE.Func(constant)/MSE.Func(own))
	}
	// A little of the constant is mixed in, or one sure mistake would outweigh all else.
	const mixed = 0.02
	sum := 0.0
	for i, class := range own.Actual {
		if base := constant.Probabilities[i][int(class)]; base > 0 {
			sum += math.Log(mixed + (1-mixed)*own.Probabilities[i][int(class)]/base)
		}
	}
	return sum
}

func (e *examination) hasSignal(v *Validation) bool { return e.evidence(v) > signalEvidence }

func (e *examination) perfect() bool { return e.Validation.Mean <= 1e-12*e.Baseline.Mean }

// clearlyLower reports whether errors a are below b, on the same folds, by a margin
// and by more than the luck of the folds explains.
func clearlyLower(a, b []float64, margin float64) bool {
	gains := floats.SubTo(make([]float64, len(a)), b, a)
	gain, se := meanAndSE(gains)
	// One wild fold inflates the standard error, so most folds agreeing also counts.
	wins := floats.Count(func(gain float64) bool { return gain > 0 }, gains)
	return gain > margin && (gain > 2*se || 10*wins >= 8*len(gains))
}

// beaten reports whether the best rival is clearly better than the learner.
func (e *examination) beaten(signal bool) bool {
	own, rival := e.Validation, e.Rival
	margin := shareOfError * own.Mean
	if signal {
		margin = min(margin, shareOfExplained*(e.Baseline.Mean-rival.Mean))
	}
	switch {
	case e.perfect():
		return false
	case own.held.Classes == nil && own.Mean > 5*rival.Mean: // wild, if only in one fold
		return true
	case own.held.alwaysSure() && own.Accuracy() > e.Baseline.Accuracy() && own.Train > own.Mean/2:
		// A learner with no probabilities loses on Brier score however well it classifies. One
		// that is sure because it has learnt its rows by heart gets no such allowance.
		errorRates := own.held.foldMeans(own.held.eachRow(miss))
		return clearlyLower(rival.held.foldMeans(rival.held.eachRow(miss)), errorRates, shareOfError*(1-own.Accuracy()))
	case e.hasSignal(rival) && own.Mean >= e.Baseline.Mean:
		return true
	}
	return clearlyLower(rival.Folds, own.Folds, margin)
}

func (p *Predictions) alwaysSure() bool {
	unsure := func(chances []float64) bool { return floats.Max(chances) < 1 }
	return p.Probabilities != nil && !slices.ContainsFunc(p.Probabilities, unsure)
}

// foldMeans averages a value for each prediction within the folds, which must be in order.
func (p *Predictions) foldMeans(values []float64) []float64 {
	folds := p.Folds[p.Len()-1] + 1
	sums, counts := make([]float64, folds), make([]float64, folds)
	for i, fold := range p.Folds {
		sums[fold] += values[i]
		counts[fold]++
	}
	return floats.DivTo(sums, sums, counts)
}

func (e *examination) judgeFit() {
	own, rival := e.Validation, e.Rival
	e.say("Its %s is %s on its training rows and %s ± %s on held-out rows. Ignoring the features gives %s.",
		own.measure(), inProse(own.Train, 3), inProse(own.Mean, 3), inProse(own.SE, 2), inProse(e.Baseline.Mean, 3))
	switch {
	case own.Loss == ZeroOneLoss:
		e.say("It classifies %.1f%% of held-out rows correctly; always saying the most frequent class gives %.1f%%.",
			100*own.Accuracy(), 100*e.Baseline.Accuracy())
	case own.isLarge():
		e.say("In the units of %s, the root mean squared error on held-out rows is %s, against %s without the features.",
			e.data.TargetName(), inProse(math.Sqrt(own.Mean), 3), inProse(math.Sqrt(e.Baseline.Mean), 3))
	}
	signal := e.perfect() || e.hasSignal(own) || slices.ContainsFunc(e.rivals, e.hasSignal)
	switch beaten := e.beaten(signal); {
	case floats.Min(e.data.Y) == floats.Max(e.data.Y):
		e.Verdict = NoSignal
		e.say("The target is the same in every row, so there is nothing to learn.")
	case beaten && signal && own.Train > rival.Mean:
		e.Verdict = Underfitting
		e.say("%s does better on held-out rows (%s) than this learner does even on its training rows, "+
			"so there is a pattern that it cannot follow: its bias is high.", rival.Name, inProse(rival.Mean, 3))
		e.say("Try a more flexible learner, more features or a weaker penalty.")
	case beaten && own.Train < own.Mean:
		e.Verdict = Overfitting
		e.say("It does worse on new rows than on its own, and %s does better on held-out rows (%s), "+
			"so it is following noise: its variance is high.", rival.Name, inProse(rival.Mean, 3))
		advice := "Try a simpler learner, fewer features, a stronger penalty or bagging."
		if !signal {
			advice = "No standard learner finds more in these features than chance would, so there may be little to learn."
		}
		e.say("%s", advice)
	case !signal:
		e.Verdict = NoSignal
		e.say("Neither it nor any standard learner does better than that by more than chance would, " +
			"so these features may say little about the target, or there are too few rows to tell.")
	default:
		e.Verdict = GoodFit
		e.say("No standard learner does clearly better: the best, %s, has %s. The error that remains may be mostly noise.",
			rival.Name, inProse(rival.Mean, 3))
	}
}

// judgeTime compares the forward folds with what shuffled folds make of the same rows.
func (e *examination) judgeTime() {
	time := cmp.Or(e.data.TimeName, "time")
	if e.Forward == nil {
		if e.data.Times != nil {
			e.say("The rows are not in order of %s, so the folds ignore it. If you will predict later rows, "+
				"sort by it first.", time)
		}
		return
	}
	byRow := make([]float64, e.data.Len())
	for i, loss := range e.Shuffled.held.eachRow(e.metric.ofRow) {
		byRow[e.Shuffled.held.Rows[i]] = loss
	}
	shuffled := e.Forward.held.foldMeans(pick(byRow, e.Forward.held.Rows))
	flattering := stat.Mean(shuffled, nil)
	if e.perfect() && e.Forward == e.Validation || !clearlyLower(shuffled, e.Forward.Folds, (timeRatio-1)*flattering) {
		e.say("The rows are in order of %s, so it was scored on later rows, from earlier ones only: %s, "+
			"where shuffled folds give %s.", time, inProse(e.Forward.Mean, 3), inProse(flattering, 3))
		return
	}
	if e.Verdict == GoodFit {
		e.Verdict, e.Findings = WorseLater, e.Findings[:len(e.Findings)-1]
	}
	e.say("The rows are in order of %s. Shuffled folds give %s, but only because each row's neighbours in time are "+
		"among the training rows; predicted from earlier rows, the same ones give %s. "+
		"Validate with bvt.Forward{}, and consider predicting the change instead of the level.",
		time, inProse(flattering, 3), inProse(e.Forward.Mean, 3))
}

func (e *examination) judgeSize() {
	own, steps, sizes := e.Validation, e.Curve.Steps, e.Curve.Setting.Values
	last := len(steps) - 1
	half := slices.IndexFunc(sizes, func(size float64) bool { return size >= 0.45*sizes[last] })
	before, after := steps[half], steps[last]
	falling := clearlyLower(after.Folds, before.Folds, shareOfError*before.Mean) ||
		own.Loss == SquaredLoss && before.Mean > 5*after.Mean
	switch {
	case falling && !e.perfect():
		e.MoreDataHelps = true
		e.say("More rows would help: from %.0f rows to %.0f, held-out error fell from %s to %s.",
			sizes[half], sizes[last], inProse(before.Mean, 3), inProse(after.Mean, 3))
	case e.perfect() || own.Mean-own.Train <= own.Mean/5:
		e.say("More rows would help little: held-out error can fall only about as far as the training error, " +
			"and the gap between them is small.")
	case e.Verdict == Underfitting:
		e.say("More rows would help little: they do not lower bias.")
	case e.Verdict == NoSignal:
		e.say("More rows might show a faint pattern, but there is no sign of one yet.")
	case e.Verdict == Overfitting && e.data.Len() < rowsPerFeature*e.data.Width():
		e.MoreDataHelps = true // on so few rows, the curve is too noisy to show it
		e.say("More rows should help: %s are few for %s.", counted(e.data.Len(), "row"), counted(e.data.Width(), "feature"))
	case e.Verdict != WorseLater && after.Train-steps[0].Train > e.Rival.Mean/20:
		e.MoreDataHelps = true
		e.say("More rows should help: held-out error is well above the training error, and the more rows it has, " +
			"the less closely it follows their noise.")
	default:
		e.say("There is little sign that more rows would help this learner: held-out error did not clearly fall "+
			"from %.0f rows to %.0f, and it follows its training rows as closely as ever.", sizes[half], sizes[last])
	}
}
