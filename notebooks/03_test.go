package notebooks_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bvtlab/bvtlab/bvt"
)

func archWorld(t *testing.T, n int) bvt.World {
	lessonSays(t, "03", "5 * math.Sin(0.6*x)", "Min: 0, Max: 4, Sigma: 0.8, N: 17, FixedX: true", "row%4 == 0", "five.N = 5")
	return bvt.World{Truth: func(x float64) float64 { return 5 * math.Sin(0.6*x) }, Min: 0, Max: 4, Sigma: 0.8, N: n, FixedX: true}
}

func TestFiveTrainingPoints(t *testing.T) {
	world := archWorld(t, 17)
	errorsOn := func(data bvt.Dataset) (training, test []float64) {
		train, held := bvt.Must(data.Rows(0, 4, 8, 12, 16)), bvt.Must(data.Rows(1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 15))
		for degree := range 5 {
			fit := fitDegree(t, degree, train)
			training, test = append(training, bvt.Must(fit.Loss(train))), append(test, bvt.Must(fit.Loss(held)))
		}
		return training, test
	}
	onSeeds(t, func(t *testing.T, seed int) {
		training, test := errorsOn(bvt.Must(world.Sample(seed)))
		below(t, "training error from degree 4 down", training[4], 1e-20, training[3], training[2], training[1], training[0])
		below(t, "test error of degree 4", 0.1, test[4])

		wins := make([]float64, 5)
		for _, data := range bvt.Must(world.Samples(1000, bvt.Seed(seed))) {
			_, test := errorsOn(data)
			wins[floats.MinIdx(test)]++
		}
		below(t, "wins of degree 0, of 1, 3 or 4, and of 2", wins[0], 20, max(wins[1], wins[3], wins[4]), wins[2])
		near(t, "wins of degree 2", wins[2], 500, 100)
	})
}

func TestGapsOfUnderfitAndOverfit(t *testing.T) {
	steps := exactSweep(t, 4, archWorld(t, 5)).Steps
	under, good, over := steps[1], steps[2], steps[4]
	below(t, "the underfit's errors are high", 1.5*good.Total, under.Train)
	near(t, "and close", under.Total/under.Train, 1, 0.1)
	below(t, "the overfit's are apart", over.Train, 1e-12, good.Total, over.Total)
}

func TestBiasIsNotTrainingError(t *testing.T) {
	lessonSays(t, "03", "x * (5 - x)", "bvt.KNN{K: 1}")
	world := archWorld(t, 5)
	world.Truth = func(x float64) float64 { return x * (5 - x) }
	correct := exactSweep(t, 2, world).Steps[2]
	near(t, "bias² of the correct model", correct.Bias2, 0, 1e-12)
	near(t, "its training error", correct.Train, 0.64*(1-3.0/5), 1e-12)
	nearest := bvt.Must(bvt.Decompose(t.Context(), bvt.KNN{K: 1}, world, bvt.Exact()))
	below(t, "training error and bias² of the nearest neighbour", nearest.Train, 1e-12, 0.1, nearest.Bias2)
}

func TestBestDegreeDependsOnTheWorld(t *testing.T) {
	lessonSays(t, "03", "3 * math.Cos(1.5*x)", "plenty.N = 2000", "noisy.Sigma = 4")
	five := archWorld(t, 5)
	wavy, noisy := five, five
	wavy.Truth = func(x float64) float64 { return 3 * math.Cos(1.5*x) }
	noisy.Sigma = 4
	near(t, "best degree", exactSweep(t, 4, five).Best().Value, 2, 0)
	near(t, "for a wavier truth", exactSweep(t, 4, wavy).Best().Value, 4, 0)
	near(t, "for more points", exactSweep(t, 4, archWorld(t, 2000)).Best().Value, 4, 0)
	near(t, "for more noise", exactSweep(t, 4, noisy).Best().Value, 0, 0)
}
