package notebooks_test

import (
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func noisyWave(t *testing.T) bvt.World {
	lessonSays(t, "05", "math.Sin(math.Pi * x)", "Min: -1, Max: 1, Sigma: 0.4, N: 12, FixedX: true")
	return bvt.World{Truth: sinPi, Min: -1, Max: 1, Sigma: 0.4, N: 12, FixedX: true}
}

func TestPartsAddUpToTheMeasuredError(t *testing.T) {
	lessonSays(t, "05", "bvt.Rounds(2000), bvt.TestPoints(50)", "[]int{1, 3, 9}")
	world := noisyWave(t)
	onSeeds(t, func(t *testing.T, seed int) {
		for _, degree := range []int{1, 3, 9} {
			d := bvt.Must(bvt.Decompose(t.Context(), bvt.Polynomial{Degree: degree}, world, bvt.Rounds(2000), bvt.TestPoints(50), bvt.Seed(seed)))
			near(t, d.Name+" measured", d.Total, d.Sum(), 4*d.SE.Total)
			below(t, d.Name+" standard error", d.SE.Total, d.Total/50)
			for _, p := range d.Points {
				near(t, d.Name+" measured at a point", p.Total, p.Sum(), 5*p.SE.Total)
			}
			below(t, d.Name+" variance in the middle and at the edge", 2*d.Points[25].Variance, d.Points[0].Variance)
		}
	})
}

func TestNoiseFloor(t *testing.T) {
	world := noisyWave(t)
	oracle := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc {
		return func(x []float64) float64 { return sinPi(x[0]) }
	})
	onSeeds(t, func(t *testing.T, seed int) {
		near(t, "error of the truth itself", bvt.Must(bvt.Decompose(t.Context(), oracle, world, bvt.Seed(seed))).Total, 0.16, 0.005)
	})
}

func TestTwoPointsOnASine(t *testing.T) {
	lessonSays(t, "05", "Min: -1, Max: 1, N: 2}", "bvt.Rounds(20_000), bvt.TestPoints(50)")
	world := bvt.World{Truth: sinPi, Min: -1, Max: 1, N: 2}
	onSeeds(t, func(t *testing.T, seed int) {
		steps := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(0, 1), world, bvt.Rounds(20_000), bvt.TestPoints(50), bvt.Seed(seed))).Steps
		flat, sloping := steps[0], steps[1]
		near(t, "flat bias²", flat.Bias2, 0.5, 0.01)
		near(t, "flat variance", flat.Variance, 0.25, 0.01)
		near(t, "sloping bias²", sloping.Bias2, 0.21, 0.01)
		near(t, "sloping variance", sloping.Variance, 1.7, 0.1)
		below(t, "twice the flat line's error, and the sloping line's", 2*flat.Total, sloping.Total)
	})
}

func TestLearningCurves(t *testing.T) {
	lessonSays(t, "05", "[]int{8, 10, 14, 20, 30, 50, 100, 200}", "learningCurve(1), learningCurve(6)")
	ends := func(degree int) (few, many *bvt.Decomposition) {
		steps := bvt.Must(bvt.DecomposeSizes(t.Context(), bvt.Polynomial{Degree: degree}, noisyWave(t), []int{8, 200}, bvt.Exact())).Steps
		return steps[0], steps[1]
	}
	_, line := ends(1)
	near(t, "the line's gap with many points", line.Total-line.Train, 0, 0.01)
	below(t, "twice the floor, and its error", 2*0.16, line.Total)
	few, many := ends(6)
	below(t, "degree 6 closes in on the floor", few.Train, 0.05, 0.15, many.Train, 0.16, many.Total, 0.17, 0.27, few.Total)
}
