package bvt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The formulas behind the metrics. They agree with scikit-learn's.

func squaredError(p *Predictions, i int) float64 { return SquaredLoss.of(p.Predicted[i], p.Actual[i]) }

func absoluteError(p *Predictions, i int) float64 { return math.Abs(p.Predicted[i] - p.Actual[i]) }

func rootMeanSquaredError(p *Predictions) float64 {
	return floats.Distance(p.Predicted, p.Actual, 2) / math.Sqrt(float64(p.Len()))
}

func rSquared(p *Predictions) float64 {
	if floats.Min(p.Actual) == floats.Max(p.Actual) {
		return math.NaN()
	}
	return stat.RSquaredFrom(p.Predicted, p.Actual, nil)
}

func miss(p *Predictions, i int) float64 { return ZeroOneLoss.of(p.Predicted[i], p.Actual[i]) }

func hit(p *Predictions, i int) float64 { return 1 - miss(p, i) }

func logLoss(p *Predictions, i int) float64 {
	const least = 0x1p-52
	return -math.Log(max(p.Probabilities[i][int(p.Actual[i])], least))
}

func brier(p *Predictions, i int) float64 {
	sum := 0.0
	for class, probability := range p.Probabilities[i] {
		sum += SquaredLoss.of(probability, 1-ZeroOneLoss.of(float64(class), p.Actual[i]))
	}
	if p.positiveClass() > 0 {
		return sum / 2 // both classes have the same error
	}
	return sum
}

// A classTally counts the rows that are of a class, are predicted to be, and both.
type classTally struct{ actual, predicted, both float64 }

func (p *Predictions) tally(class int) (t classTally) {
	for i, actual := range p.Actual {
		is, said := int(actual) == class, int(p.Predicted[i]) == class
		if is {
			t.actual++
		}
		if said {
			t.predicted++
		}
		if is && said {
			t.both++
		}
	}
	return t
}

func precision(p *Predictions, class int) float64 {
	t := p.tally(class)
	return t.both / max(t.predicted, 1)
}

func recall(p *Predictions, class int) float64 {
	t := p.tally(class)
	return t.both / max(t.actual, 1)
}

func f1(p *Predictions, class int) float64 {
	t := p.tally(class)
	return 2 * t.both / (t.actual + t.predicted)
}

func balancedAccuracy(p *Predictions) float64 {
	if floats.Min(p.Actual) == floats.Max(p.Actual) {
		return math.NaN() // the recall of one class balances nothing
	}
	return p.meanOverClasses(recall, false)
}

// scoreOfClass is NaN if no row is of the class.
func (p *Predictions) scoreOfClass(score func(*Predictions, int) float64, class int) float64 {
	if !slices.Contains(p.Actual, float64(class)) {
		return math.NaN()
	}
	return score(p, class)
}

// meanOverClasses averages a score over the classes that occur and, if asked, those
// that are only predicted.
func (p *Predictions) meanOverClasses(score func(*Predictions, int) float64, orPredicted bool) float64 {
	var scores []float64
	for class := range p.Classes {
		if t := p.tally(class); t.actual > 0 || orPredicted && t.predicted > 0 {
			scores = append(scores, score(p, class))
		}
	}
	return stat.Mean(scores, nil)
}

// A cut counts the rows whose probability of a class is at some threshold or above.
type cut struct{ ofClass, ofOthers float64 }

// cuts lowers the threshold past one distinct probability after another. The first
// cut has no rows, and the last has all.
func (p *Predictions) cuts(class int) []cut {
	chances := p.chancesOf(class)
	order := make([]int, p.Len())
	floats.Argsort(chances, order)
	cuts, next := []cut{{}}, cut{}
	for k, i := range slices.Backward(order) {
		if int(p.Actual[i]) == class {
			next.ofClass++
		} else {
			next.ofOthers++
		}
		if k == 0 || chances[k-1] != chances[k] {
			cuts = append(cuts, next)
		}
	}
	return cuts
}

func (p *Predictions) chancesOf(class int) []float64 {
	return collect(p.Probabilities, func(row []float64) float64 { return row[class] })
}

func areaUnderROC(p *Predictions, class int) float64 {
	cuts, area := p.cuts(class), 0.0
	for k, c := range cuts[1:] {
		area += (c.ofOthers - cuts[k].ofOthers) * (c.ofClass + cuts[k].ofClass) / 2
	}
	all := cuts[len(cuts)-1]
	return area / (all.ofClass * all.ofOthers)
}

// averagePrecision weighs the precision at each cut by the recall that it adds.
func averagePrecision(p *Predictions, class int) float64 {
	cuts, sum := p.cuts(class), 0.0
	for k, c := range cuts[1:] {
		sum += (c.ofClass - cuts[k].ofClass) * c.ofClass / (c.ofClass + c.ofOthers)
	}
	return sum / cuts[len(cuts)-1].ofClass
}
