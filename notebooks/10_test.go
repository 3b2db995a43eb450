package notebooks_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// workingCars returns the rows that the lesson does not lock away.
func workingCars(t *testing.T, seed int) bvt.Dataset {
	lessonSays(t, "10", `table.Without("name")).Dataset("mpg")`, "bvt.HoldOut{Test: 0.2, Seed: seed}", "bvt.KFold{Seed: seed}")
	data := bvt.Must(bvt.Must(bvt.Cars().Without("name")).Dataset("mpg"))
	return bvt.Must(data.Split(bvt.HoldOut{Test: 0.2, Seed: seed})).Train
}

func TestDiagnosesOfTheCars(t *testing.T) {
	lessonSays(t, "10", "bvt.Diagnose(ctx, bvt.Linear{}, train", "bvt.Diagnose(ctx, bvt.Tree{}, train", "Perm(train.Len())[:100]", "squares := bvt.Polynomial{Degree: 2}")
	onSeeds(t, func(t *testing.T, seed int) {
		train := workingCars(t, seed)
		diagnose := func(learner bvt.Learner, want bvt.Verdict) *bvt.Diagnosis {
			d := bvt.Must(bvt.Diagnose(t.Context(), learner, train, bvt.Seed(seed)))
			if d.Verdict != want {
				t.Errorf("%s is %s, want %s", d.Name, d.Verdict, want)
			}
			return d
		}
		stiff, loose := diagnose(bvt.Linear{}, bvt.Underfitting), diagnose(bvt.Tree{}, bvt.Overfitting)
		below(t, "the worse of the two, and a third of the constant", max(stiff.Validation.Mean, loose.Validation.Mean), stiff.Baseline.Mean/3)

		few := bvt.Must(train.Rows(rand.New(rand.NewPCG(uint64(seed), 0)).Perm(train.Len())[:100]...))
		squares := bvt.Polynomial{Degree: 2}
		if early := bvt.Must(bvt.Diagnose(t.Context(), squares, few, bvt.Seed(seed))); stiff.MoreDataHelps || !early.MoreDataHelps {
			t.Errorf("more rows help the line: %t, and the squares: %t; want only the squares", stiff.MoreDataHelps, early.MoreDataHelps)
		}
		later := bvt.Must(bvt.LearningCurve(t.Context(), squares, train, bvt.KFold{Seed: seed}, 90, 280)).Steps
		below(t, "the gap closing from both sides", later[0].Train, later[1].Train, later[1].Mean, later[0].Mean)

		parts := bvt.Must(bvt.DecomposeSweep(t.Context(), bvt.Compare(bvt.Linear{}, bvt.Tree{}), train, bvt.Rounds(100), bvt.Seed(seed))).Steps
		below(t, "the share of variance in the line and in the tree", parts[0].Variance/parts[0].Total, 0.1, 0.25, parts[1].Variance/parts[1].Total)
	})
}

func TestThreeFinalistsBeatTheLine(t *testing.T) {
	lessonSays(t, "10", "math.Log(y)", "onLogScale(bvt.Linear{})", "bvt.Powers(2)}, bvt.LogSpace(0.01, 1000, 16)", "bvt.Bagging{Bags: 25}")
	logLinear := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		for i, y := range train.Y {
			train.Y[i] = math.Log(y)
		}
		fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, train))
		return func(x []float64) float64 { return math.Exp(fit.At(x...)) }
	})
	onSeeds(t, func(t *testing.T, seed int) {
		train := workingCars(t, seed)
		curve := func(family bvt.Family) *bvt.Curve {
			return bvt.Must(bvt.ValidationCurve(t.Context(), family, train, bvt.KFold{Seed: seed}))
		}
		ridge := curve(bvt.Lambdas(bvt.Ridge{Features: bvt.Powers(2)}, bvt.LogSpace(0.01, 1000, 16))).OneSE().Learner
		finalists := curve(bvt.Compare(bvt.Linear{}, logLinear, ridge, bvt.Bagging{Bags: 25}))
		best := finalists.Best()
		for _, step := range finalists.Steps[1:] {
			below(t, step.Name+" and the line", step.Mean, finalists.Steps[0].Mean)
			near(t, step.Name+" beside the best", step.Mean, best.Error, best.Error/3)
		}
		below(t, "the place of the chosen learner, after the line", 0, finalists.OneSE().Value)

		// bend is the share of the residuals' variance that a parabola in the prediction explains.
		bend := func(learner bvt.Learner) float64 {
			fit := bvt.Must(bvt.Fit(t.Context(), learner, train))
			misses := bvt.Must(bvt.XY(bvt.Must(fit.PredictAll(train.X)), bvt.Must(fit.Residuals(train))))
			return 1 - bvt.Must(fitDegree(t, 2, misses).Loss(misses))/bvt.Must(fitDegree(t, 0, misses).Loss(misses))
		}
		below(t, "three times the bend on the log scale, and the line's", 3*bend(logLinear), bend(bvt.Linear{}))
	})
}

func TestALineSuitsPenguinMass(t *testing.T) {
	penguins := bvt.Must(bvt.Must(bvt.Penguins().DropMissing()).Dataset("body_mass_g"))
	onSeeds(t, func(t *testing.T, seed int) {
		if d := bvt.Must(bvt.Diagnose(t.Context(), bvt.Linear{}, penguins, bvt.Seed(seed))); d.Verdict != bvt.GoodFit {
			t.Errorf("the verdict is %q, want %q", d.Verdict, bvt.GoodFit)
		}
	})
}
