package notebooks_test

import (
	"math"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestThreeSamples(t *testing.T) {
	lessonSays(t, "01", "math.Sin(math.Pi * x)", "sigma := 0.4", "Min: -1, Max: 1, Sigma: sigma, N: 40", "Population(1000", "[]int{1, 3, 15}")
	world := bvt.World{Truth: sinPi, Min: -1, Max: 1, Sigma: 0.4, N: 40}
	onSeeds(t, func(t *testing.T, seed int) {
		population := bvt.Must(world.Population(1000, bvt.Seed(seed)))
		samples := bvt.Must(population.Samples(3, bvt.Seed(seed)))
		own, all, disagreement := map[int]float64{}, map[int]float64{}, map[int]float64{}
		for _, degree := range []int{1, 3, 15} {
			var fits []*bvt.Fitted
			for _, sample := range samples {
				fit := fitDegree(t, degree, sample)
				fits = append(fits, fit)
				own[degree] += bvt.Must(fit.MeanDistance(sample))
				all[degree] += bvt.Must(fit.MeanDistance(population.Data))
				if degree == 1 {
					below(t, "trough, line, line, peak", -1, fit.At(-0.5), fit.At(0.5), 1)
				}
			}
			for _, x := range population.Data.Column(0) {
				a, b, c := fits[0].At(x), fits[1].At(x), fits[2].At(x)
				disagreement[degree] += math.Abs(a-b) + math.Abs(b-c) + math.Abs(c-a)
			}
		}
		below(t, "disagreement of lines, and of degree 15", disagreement[1], disagreement[15])
		below(t, "distance to own points at degrees 15, 3, 1", own[15], own[3], own[1])
		below(t, "distance to the population at degree 3, and at the others", all[3], min(all[1], all[15]))

		sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Degrees(0, 15), population, bvt.Seed(seed)))
		near(t, "best degree", sweep.Best().Value, 4, 1)
	})
}
