package boost

import (
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/logistic"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
	"gonum.org/v1/gonum/floats"
)

// A loss is squared error or deviance, at the scores so far. Its gradients point downhill.
type loss struct {
	y       []float64
	scores  *linalg.Matrix // by score and row
	chances *linalg.Matrix // by class and row; nil for numbers
}

func newLoss(data tree.Data, scores *linalg.Matrix) loss {
	l := loss{y: data.Y, scores: scores}
	if data.Classes > 0 {
		l.chances = linalg.New(scores.Rows, scores.Cols)
	}
	return l
}

// startingScores returns the best constant for some rows: their mean, or the
// logarithm of each class's count.
func startingScores(data tree.Data, rows []int32) []float64 {
	if data.Classes == 0 {
		first, sum := data.Y[rows[0]], 0.0
		for _, row := range rows {
			sum += data.Y[row] - first
		}
		return []float64{first + sum/float64(len(rows))}
	}
	scores := make([]float64, data.Classes)
	for _, row := range rows {
		scores[int(data.Y[row])]++
	}
	for class, count := range scores {
		scores[class] = math.Log(max(count, 0.5)) // all of a class may be held out
	}
	return scores
}

// firstFree returns the first score that gets trees. Only differences between the scores
// of classes matter, so of two, one is enough, and a lone class needs none.
func (l loss) firstFree() int {
	if l.chances != nil && l.scores.Rows <= 2 {
		return 1
	}
	return 0
}

// update brings the chances of some rows up to their scores.
func (l loss) update(rows []int32) {
	if l.chances == nil {
		return
	}
	chances := make([]float64, l.scores.Rows)
	for _, row := range rows {
		for class := range chances {
			chances[class] = l.scores.At(class, int(row))
		}
		logistic.Softmax(chances)
		l.chances.SetColumn(int(row), chances)
	}
}

// slopes returns the gradient and curvature of the deviance in a row's score for a class.
func (l loss) slopes(class int, row int32) (gradient, curvature float64) {
	chance := l.chances.At(class, int(row))
	gradient = -chance
	if int(l.y[row]) == class {
		gradient++
	}
	return gradient, chance * (1 - chance)
}

// sizes returns the sums over some rows of the gradients' sizes in score k and, for
// classes, of the curvatures.
func (l loss) sizes(k int, rows []int32) (gradients, curvatures float64) {
	if l.chances == nil {
		y, score := l.y, l.scores.Row(0)
		for _, row := range rows {
			gradients += math.Abs(y[row] - score[row])
		}
		return gradients, 0
	}
	for _, row := range rows {
		gradient, curvature := l.slopes(k, row)
		gradients, curvatures = gradients+math.Abs(gradient), curvatures+curvature
	}
	return gradients, curvatures
}

// setTallies sets the tallies of some rows for score k, and returns their total. Every
// row weighs at least 1, and for numbers just that.
func (l loss) setTallies(tallies []tally, k int, rows []int32, perGradient, perCurvature float64) (total tally) {
	if l.chances == nil {
		y, score := l.y, l.scores.Row(0)
		for _, row := range rows {
			tallies[row] = newTally((y[row]-score[row])*perGradient, 1)
			total += tallies[row]
		}
		return total
	}
	for _, row := range rows {
		gradient, curvature := l.slopes(k, row)
		tallies[row] = newTally(gradient*perGradient, 1+curvature*perCurvature)
		total += tallies[row]
	}
	return total
}

// limit returns the step to take for a Newton step.
func (l loss) limit(step float64) float64 {
	if l.chances == nil {
		return step
	}
	// Where a model is sure but wrong, the deviance is all but flat and a step has no bound.
	const longest = 10
	if classes := float64(l.scores.Rows); classes > 2 {
		step *= (classes - 1) / classes // all scores move at once (Friedman 2001)
	}
	return max(-longest, min(step, longest))
}

// on returns a number that rises with the loss of some rows.
func (l loss) on(rows []int32) float64 {
	l.update(rows)
	misses := make([]float64, len(rows))
	for k, row := range rows {
		if l.chances == nil {
			misses[k] = l.y[row] - l.scores.At(0, int(row))
		} else {
			misses[k] = -math.Log(l.chances.At(int(l.y[row]), int(row)))
		}
	}
	if l.chances == nil {
		return linalg.Norm(misses)
	}
	return floats.Sum(misses)
}
