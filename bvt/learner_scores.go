package bvt

import (
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/logistic"
)

// classScores read a matrix of scores, with a row for each class in the training rows and a
// column for each point.
type classScores struct {
	present []int // the class of each row
	classes int   // present or not
}

// newClassScores also returns the place of each training row's class among those present.
func newClassScores(train Dataset) (s classScores, y []int) {
	s.classes = len(train.Classes)
	place := make([]int, s.classes)
	for class, share := range classShares(train) {
		place[class] = len(s.present)
		if share > 0 {
			s.present = append(s.present, class)
		}
	}
	return s, collect(train.Y, func(class float64) int { return place[int(class)] })
}

// pick sets each prediction to the class of the highest score.
func (s classScores) pick(predictions []float64, scores *linalg.Matrix) {
	for i := range predictions {
		predictions[i] = float64(s.present[scores.Top(i)])
	}
}

// softmax sets the probabilities of learner l, as [predictProbabilities] lays them out.
func (s classScores) softmax(out *linalg.Matrix, l int, scores *linalg.Matrix) {
	for class := range s.classes {
		clear(out.Row(l*s.classes + class))
	}
	for i := range scores.Cols {
		chances := scores.Column(i)
		logistic.Softmax(chances)
		for k, class := range s.present {
			out.Set(l*s.classes+class, i, chances[k])
		}
	}
}
