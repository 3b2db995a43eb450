package bvt_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

// A knownCase is a learner in a world, with what is true of it. TestKnownCases checks
// those truths against the decomposition of its error.
type knownCase struct {
	name     string
	learner  bvt.Learner
	world    bvt.World
	verdict  bvt.Verdict
	moreData bool
}

func knownCases() []knownCase {
	curved := func(n int) bvt.World { return bvt.World{Truth: sine, Min: -1, Max: 1, N: n, Sigma: 0.25} }
	slope := func(n int, slope float64) bvt.World {
		return bvt.World{Truth: func(x float64) float64 { return slope * x }, N: n, Sigma: 1}
	}
	noise := func(n, features int) bvt.World {
		return bvt.World{Surface: func([]float64) float64 { return 0 }, Features: features, N: n, Sigma: 1}
	}
	odds := func(n, features int, logOdds func(x []float64) float64) bvt.World {
		return bvt.World{N: n, Features: features, Chance: func(x []float64) float64 {
			return 1 / (1 + math.Exp(-logOdds(x)))
		}}
	}
	product := bvt.World{Surface: func(x []float64) float64 { return x[0] + x[1]*x[2] }, Features: 4, N: 300, Sigma: 1}
	ring := odds(200, 2, func(x []float64) float64 { return 8 * (1.2 - math.Hypot(x[0], x[1])) })
	rare := odds(1000, 2, func(x []float64) float64 { return 1.5*x[0] - 4 })
	tilted := func(n, features int) bvt.World {
		return odds(n, features, func(x []float64) float64 { return 2*x[0] - x[1] })
	}
	logistic := bvt.Logistic{Lambda: 1}
	return []knownCase{
		{"a sine", bvt.Linear{}, curved(150), bvt.Underfitting, false},
		{"a plane", bvt.Lasso{Lambda: 400}, plane(200, 5), bvt.Underfitting, true}, // λ weighs less among more rows
		{"a product", bvt.Linear{}, product, bvt.Underfitting, false},
		{"a faint slope", bvt.Constant{}, slope(2000, 0.3), bvt.Underfitting, false},
		{"a ring of one class", logistic, ring, bvt.Underfitting, false},
		{"a rare class", bvt.Constant{}, rare, bvt.Underfitting, false},

		{"a sine", bvt.Polynomial{Degree: 16}, curved(25), bvt.Overfitting, true},
		{"a sine", bvt.Tree{}, curved(200), bvt.Overfitting, false},
		{"a plane in 40 features", bvt.Linear{}, plane(60, 40), bvt.Overfitting, true},
		{"noise", bvt.KNN{K: 1}, noise(200, 3), bvt.Overfitting, false},
		{"two classes", bvt.KNN{K: 1}, tilted(400, 2), bvt.Overfitting, false},
		{"two faint classes", bvt.Tree{}, odds(300, 3, func(x []float64) float64 { return x[0] }), bvt.Overfitting, false},
		{"two classes in 30 features", bvt.Logistic{Lambda: 0.01}, tilted(80, 30), bvt.Overfitting, true},

		{"a sine", bvt.Polynomial{Degree: 5}, curved(200), bvt.GoodFit, false},
		{"a plane", bvt.Linear{}, plane(200, 3), bvt.GoodFit, false},
		{"a faint slope", bvt.Linear{}, slope(2000, 0.3), bvt.GoodFit, false},
		{"a slope of 5 standard errors", bvt.Linear{}, slope(100, 0.5), bvt.GoodFit, false},
		{"a rare class", bvt.Logistic{}, rare, bvt.GoodFit, false},
		{"three classes", logistic, blobs(300, 2), bvt.GoodFit, false},

		{"noise", bvt.Linear{}, noise(50, 1), bvt.NoSignal, false},
		{"noise", bvt.Linear{}, noise(200, 3), bvt.NoSignal, false},
		{"noise in 20 features", bvt.Ridge{Lambda: 500}, noise(500, 20), bvt.NoSignal, false},
		{"coin flips", logistic, odds(200, 3, func([]float64) float64 { return 0 }), bvt.NoSignal, false},
		{"a rare class at random", logistic, odds(1000, 2, func([]float64) float64 { return -3.5 }), bvt.NoSignal, false},
	}
}

func needLongTests(t *testing.T) {
	t.Helper()
	if os.Getenv("BVTLAB_LONG_TESTS") == "" {
		t.Skip("set BVTLAB_LONG_TESTS=1")
	}
}

// rightAnswers counts the samples on which the verdict, and MoreDataHelps, are right.
func (c knownCase) rightAnswers(t *testing.T, firstSeed, samples int) (verdicts, moreData int) {
	for seed := firstSeed; seed < firstSeed+samples; seed++ {
		d := bvt.Must(bvt.Diagnose(t.Context(), c.learner, bvt.Must(c.world.Sample(seed))))
		if d.Verdict == c.verdict {
			verdicts++
		}
		if d.MoreDataHelps == c.moreData {
			moreData++
		}
	}
	return verdicts, moreData
}

func TestDiagnoseKnownCases(t *testing.T) {
	slow(t)
	wrong := 0
	for _, c := range knownCases() {
		if c.world.N > 300 {
			continue
		}
		verdicts, moreData := c.rightAnswers(t, 0, 1)
		if verdicts+moreData < 2 {
			t.Logf("%s on %s is misjudged", bvt.Describe(c.learner), c.name)
			wrong++
		}
	}
	if wrong > 1 {
		t.Errorf("%d cases are misjudged", wrong)
	}
}

func TestFaintAndRareSignalsAreFound(t *testing.T) {
	slow(t)
	for _, c := range knownCases() {
		if c.world.N < 1000 || c.verdict != bvt.GoodFit {
			continue
		}
		if right, _ := c.rightAnswers(t, 0, 1); right == 0 {
			t.Errorf("%s on %s is not a good fit", bvt.Describe(c.learner), c.name)
		}
	}
}

func TestATargetThatNeverVariesHasNoSignal(t *testing.T) {
	flat := bvt.Must(bvt.XY(bvt.LinSpace(0, 1, 20), make([]float64, 20)))
	if d := bvt.Must(bvt.Diagnose(t.Context(), bvt.Linear{}, flat)); d.Verdict != bvt.NoSignal {
		t.Error(d)
	}
}

// With -v, this prints the table in docs/diagnosis.md.
func TestDiagnosisRates(t *testing.T) {
	needLongTests(t)
	const first, samples = 1000, 40
	for _, c := range knownCases() {
		t.Run(c.name, func(t *testing.T) {
			verdicts, moreData := c.rightAnswers(t, first, samples)
			t.Logf("| %s | %d | `%s` | %s | %d | %v | %d |",
				c.name, c.world.N, bvt.Describe(c.learner), c.verdict, verdicts, c.moreData, moreData)
			if 4*min(verdicts, moreData) < 3*samples {
				t.Errorf("%s is misjudged too often", bvt.Describe(c.learner))
			}
		})
	}
}

// More rows help if four times as many take a tenth off the error, and do not if they
// take less than a twentieth. A learner underfits or overfits if bias² or variance is
// the larger, and a good fit has little of either beside the noise.
func TestKnownCases(t *testing.T) {
	needLongTests(t)
	for _, c := range knownCases() {
		sizes := []int{c.world.N, 4 * c.world.N}
		steps := bvt.Must(bvt.DecomposeSizes(t.Context(), c.learner, c.world, sizes, bvt.Rounds(100))).Steps
		now, saved := steps[0], 1-steps[1].Total/steps[0].Total
		if c.moreData && saved < 0.1 || !c.moreData && saved > 0.05 {
			t.Errorf("%s on %s: more rows save %.3f of the error", now.Name, c.name, saved)
		}
		if now.Loss != bvt.SquaredLoss { // the parts of an error rate say little of a Brier score
			continue
		}
		holds := map[bvt.Verdict]bool{
			bvt.Underfitting: now.Bias2 > 2*now.Variance && now.Bias2 > now.Noise/20,
			bvt.Overfitting:  now.Variance > 2*now.Bias2 && now.Variance > now.Noise/2,
			bvt.GoodFit:      now.Bias2+now.Variance < now.Noise/20,
			bvt.NoSignal:     now.Bias2+now.Variance < now.Noise/20,
		}
		if !holds[c.verdict] {
			t.Errorf("on %s, this is not %s:\n%v", c.name, c.verdict, now)
		}
	}
}

// daily returns a table with a row for each day, whose price is a random walk or else
// depends on x alone.
func daily(seed int, walk bool) bvt.Table {
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	var dates []time.Time
	var x, prices []float64
	level := 100.0
	for day := range 300 {
		dates, x = append(dates, time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC)), append(x, rng.NormFloat64())
		level += rng.NormFloat64()
		if !walk {
			level = 2*x[day] + rng.NormFloat64()
		}
		prices = append(prices, level)
	}
	return bvt.Must(bvt.NewTable(bvt.Col("date", dates), bvt.Col("x", x), bvt.Col("price", prices)))
}

func TestShuffledFoldsDoNotVouchForATimeSeries(t *testing.T) {
	slow(t)
	for seed := range 4 {
		walk := daily(seed, true)
		numbered := bvt.Must(bvt.Must(walk.Without("date")).With("day", bvt.Range(1, walk.Len())))
		newestFirst := bvt.Must(bvt.Must(walk.Dataset("price", "date")).Rows(backwards(walk.Len())...))
		for _, data := range []bvt.Dataset{newestFirst, bvt.Must(numbered.Dataset("price", "day"))} {
			d := bvt.Must(bvt.Diagnose(t.Context(), bvt.KNN{}, data))
			if d.Verdict == bvt.GoodFit || d.Forward.Mean < 3*d.Shuffled.Mean {
				t.Errorf("seed %d: %v", seed, d)
			}
		}
		steady := bvt.Must(bvt.Diagnose(t.Context(), bvt.Linear{}, bvt.Must(daily(seed, false).Dataset("price", "x"))))
		if steady.Verdict != bvt.GoodFit || steady.Validation.Method != "10 forward folds by date" {
			t.Errorf("seed %d, %s: %v", seed, steady.Validation.Method, steady)
		}
	}
}

func backwards(n int) []int {
	rows := bvt.Range(0, n-1)
	slices.Reverse(rows)
	return rows
}

func TestDiagnoseHoldsOutWholeGroups(t *testing.T) {
	patients := bvt.Must(bvt.World{Surface: func([]float64) float64 { return 0 }, Features: 3, N: 40, Sigma: 1}.Sample(0))
	for i := range patients.Len() {
		patients.Groups = append(patients.Groups, strconv.Itoa(i))
	}
	visits := bvt.Must(patients.Rows(slices.Repeat(bvt.Range(0, 39), 6)...))
	if d := bvt.Must(bvt.Diagnose(t.Context(), bvt.KNN{K: 1}, visits)); d.Verdict == bvt.GoodFit {
		t.Errorf("by group: %v", d)
	}
	visits.Groups = nil
	if d := bvt.Must(bvt.Diagnose(t.Context(), bvt.KNN{K: 1}, visits)); d.Verdict != bvt.GoodFit {
		t.Errorf("with each visit on its own: %v", d)
	}
}

func TestALearnerWithoutProbabilitiesIsJudgedOnItsErrors(t *testing.T) {
	slow(t)
	world := bvt.World{N: 400, Chance: func(x []float64) float64 { return 1 / (1 + math.Exp(-2*x[0])) }}
	for threshold, want := range map[float64]bvt.Verdict{0: bvt.GoodFit, 1.2: bvt.Underfitting} {
		rule := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc {
			return func(x []float64) float64 { return max(0, math.Copysign(1, x[0]-threshold)) }
		})
		if d := bvt.Must(bvt.Diagnose(t.Context(), rule, bvt.Must(world.Sample(0)))); d.Verdict != want {
			t.Errorf("at %v: %v", threshold, d)
		}
	}
}

func TestOverflowGetsNoVerdict(t *testing.T) {
	wild := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return func([]float64) float64 { return 1e200 } })
	refuses(t, errorOf(bvt.Diagnose(t.Context(), wild, bvt.Must(plane(20, 2).Sample(0)))), "overflow")
}
