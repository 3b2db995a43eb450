package notebooks_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bvtlab/bvtlab/bvt"
)

func blurredWave(t *testing.T) bvt.World {
	lessonSays(t, "08", "x[1] - 0.5*math.Sin(math.Pi*x[0])", "math.Exp(-6*above)", "Features: 2, Min: -1, Max: 1, N: 100")
	chance := func(x []float64) float64 { return 1 / (1 + math.Exp(-6*(x[1]-0.5*sinPi(x[0])))) }
	return bvt.World{Chance: chance, Features: 2, Min: -1, Max: 1, N: 100}
}

func TestAccuracyPeaksBetweenTheExtremes(t *testing.T) {
	lessonSays(t, "08", "bvt.Rounds(50), bvt.TestPoints(600)", "sweep(bvt.Neighbors(1, 3, 5, 9, 15, 25, 51))", "bvt.Depths(1, 10)")
	world := blurredWave(t)
	onSeeds(t, func(t *testing.T, seed int) {
		check := func(family bvt.Family, flexibleAt, stiffAt int) (flexible, stiff *bvt.Decomposition) {
			sweep := bvt.Must(bvt.DecomposeSweep(t.Context(), family, world, bvt.Rounds(50), bvt.TestPoints(600), bvt.Seed(seed)))
			flexible, stiff = sweep.Steps[flexibleAt], sweep.Steps[stiffAt]
			near(t, "the Bayes error", stiff.ZeroOne.Noise, 1.0/9, 0.02)
			near(t, "training error of "+flexible.Name, flexible.Train, 0, 0.002)
			below(t, "the floor, the best error, and both ends", stiff.ZeroOne.Noise, sweep.Best().Error, min(flexible.Total, stiff.Total))
			below(t, "bias at the flexible end and the stiff one", flexible.Bias2, stiff.Bias2)
			below(t, "variance at the stiff end and the flexible one", stiff.Variance, flexible.Variance)
			return flexible, stiff
		}
		_, many := check(bvt.Neighbors(1, 3, 5, 9, 15, 25, 51), 0, 6)
		below(t, "a quarter of the harmful variance, and the helpful", many.ZeroOne.Harmful/4, many.ZeroOne.Helpful)
		full, _ := check(bvt.Depths(1, 10), 9, 0)
		below(t, "how often the vote misses the likelier class, and half of how often a tree does", full.Bias2, (full.Bias2+full.Variance)/2)
	})
}

func TestZeroOneLossAddsUpOnlyWithSigns(t *testing.T) {
	lessonSays(t, "08", "bvt.Tree{Depth: 1}, world, bvt.Rounds(400), bvt.TestPoints(300)")
	world := blurredWave(t)
	onSeeds(t, func(t *testing.T, seed int) {
		d := bvt.Must(bvt.Decompose(t.Context(), bvt.Tree{Depth: 1}, world, bvt.Rounds(400), bvt.TestPoints(300), bvt.Seed(seed)))
		below(t, "the error with a margin, and the plain sum", d.Total+0.08, d.Bias2+d.ZeroOne.Variance+d.ZeroOne.Noise)
		near(t, "the signed sum", d.Sum(), d.Total, 0.005)
		var sums, errors []float64
		for _, point := range d.Points {
			near(t, "the signed sum at a point", point.Sum(), point.Total, 0.11)
			if p := world.Chance(point.X); point.Bias == 1 {
				sums, errors = append(sums, 1+math.Abs(point.Variance)+min(p, 1-p)), append(errors, point.Total)
			}
		}
		below(t, "the correlation of plain sum and error at biased points", stat.Correlation(sums, errors, nil), -0.5)
	})
}

func TestTooManyNeighboursOutvoteTheRarestPenguin(t *testing.T) {
	lessonSays(t, "08", `Dataset("species", "bill_length_mm", "bill_depth_mm")`, "Stratified: true", "speciesMap(200)")
	table := bvt.Must(bvt.Penguins().DropMissing("bill_length_mm", "bill_depth_mm"))
	dataset := func(table bvt.Table) bvt.Dataset {
		return bvt.Must(table.Dataset("species", "bill_length_mm", "bill_depth_mm"))
	}
	bills := dataset(table)
	chinstraps := dataset(bvt.Must(table.Filter(func(r bvt.Row) bool { return r.Text("species") == "Chinstrap" })))
	near(t, "birds dropped", float64(table.Dropped()), 2, 0)
	near(t, "Chinstraps", float64(chinstraps.Len()), 68, 0)
	below(t, "accuracy on Chinstraps", bvt.Must(bvt.Must(bvt.Fit(t.Context(), bvt.KNN{K: 200}, bills)).Accuracy(chinstraps)), 0.5)
	onSeeds(t, func(t *testing.T, seed int) {
		steps := bvt.Must(bvt.ValidationCurve(t.Context(), bvt.Neighbors(1, 5, 15, 45, 200), bills, bvt.KFold{Stratified: true, Seed: seed})).Steps
		for _, step := range steps[:4] {
			near(t, "accuracy of "+step.Name, step.Accuracy(), 0.96, 0.025)
		}
		below(t, "accuracy with 200 neighbours", steps[4].Accuracy(), 0.85)
	})
}
