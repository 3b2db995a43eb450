package bvt_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// firstRow is a learner as a user would write it, which even spoils its argument.
var firstRow = bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
	y := train.Y[0]
	clear(train.Y)
	clear(train.X[0])
	return func(x []float64) float64 {
		clear(x)
		return y
	}
})

var (
	forBoth = []bvt.Learner{
		bvt.Constant{}, bvt.KNN{K: 1}, bvt.Tree{}, bvt.Tree{Depth: 2, MinLeaf: 3}, firstRow,
		bvt.Bagging{Bags: 5}, bvt.Bagging{Learner: bvt.KNN{K: 1}, Bags: 3}, bvt.Forest{Trees: 30},
		bvt.Boosting{Trees: 20}, bvt.Boosting{Trees: 20, Subsample: 0.7, Patience: 5},
	}
	forNumbers = append([]bvt.Learner{
		bvt.Linear{}, bvt.Linear{Features: bvt.Powers(2)}, bvt.Linear{Features: bvt.Strongest(2)},
		bvt.Polynomial{}, bvt.Polynomial{Degree: 2},
		bvt.Ridge{}, bvt.Ridge{Lambda: 1}, bvt.Ridge{Lambda: 1, Features: bvt.Powers(2)},
		bvt.Lasso{Lambda: 1}, bvt.ElasticNet{L1: 1, L2: 1},
		bvt.NaturalSpline{}, bvt.Ridge{Lambda: 1, Features: bvt.Splines(4)},
		bvt.SmoothingSpline{}, bvt.SmoothingSpline{Lambda: 0.01}, bvt.KernelRidge{},
		bvt.Prepare(bvt.Ridge{Lambda: 1}, bvt.Impute{}, bvt.Scale{}),
	}, forBoth...)
	forClasses = append([]bvt.Learner{
		bvt.Logistic{}, bvt.Logistic{Lambda: 1, Features: bvt.Powers(2)}, bvt.Logistic{Lambda: 1, Features: bvt.Splines(3)},
	}, forBoth...)
)

// A trial is a learner, and its fit to a sample of 60 rows and 3 features.
type trial struct {
	learner    bvt.Learner
	world      bvt.World
	data, test bvt.Dataset
	fit        *bvt.Fitted
	want       []float64 // at test
}

func newTrial(t *testing.T, l bvt.Learner, world bvt.World) trial {
	c := trial{learner: l, world: world, data: bvt.Must(world.Sample(0)), test: bvt.Must(world.Sample(1))}
	c.fit = bvt.Must(bvt.Fit(t.Context(), l, c.data))
	c.want = bvt.Must(c.fit.PredictAll(c.test.X))
	return c
}

// TestConformance holds every learner to the same rules. A new one joins a list above.
func TestConformance(t *testing.T) {
	rules := []func(trial, *testing.T){
		trial.repeats, trial.refusesBadData, trial.handlesGaps, trial.fitsDegenerateData, trial.ignoresUnits,
		trial.ignoresExtraColumns, trial.ignoresPointersAndNames, trial.ignoresRowOrder, trial.givesProbabilities,
	}
	run := func(target string, learners []bvt.Learner, world bvt.World) {
		for _, l := range learners {
			t.Run(target+"/"+bvt.Describe(l), func(t *testing.T) {
				c := newTrial(t, l, world)
				for _, rule := range rules {
					rule(c, t)
				}
			})
		}
	}
	run("numbers", forNumbers, plane(60, 3))
	run("classes", forClasses, blobs(60, 3))
}

// Tuning needs rows enough to validate on, and its folds follow the order of the rows.
func TestTunedConforms(t *testing.T) {
	c := newTrial(t, bvt.Tuned{Family: bvt.Depths(1, 3)}, blobs(60, 3))
	for _, rule := range []func(*testing.T){
		c.repeats, c.refusesBadData, c.handlesGaps, c.ignoresUnits, c.ignoresPointersAndNames, c.givesProbabilities,
	} {
		rule(t)
	}
}

func (c trial) repeats(t *testing.T) {
	if fresh := bvt.Must(c.world.Sample(0)); !reflect.DeepEqual(c.data.X, fresh.X) || !slices.Equal(c.data.Y, fresh.Y) {
		t.Error("the data was changed")
	}
	model := bvt.Must(c.learner.Fit(t.Context(), c.data))
	for i, x := range c.test.X {
		within(t, "a second fit's prediction", model.Predict(x), c.want[i], 1e-12)
	}
}

func (c trial) changed(change func(d *bvt.Dataset)) bvt.Dataset {
	d := mapped(c.data, func(_ int, v float64) float64 { return v })
	d.Y = slices.Clone(d.Y)
	change(&d)
	return d
}

func (c trial) refusesBadData(t *testing.T) {
	ctx, l := t.Context(), c.learner
	for cause, change := range map[string]func(d *bvt.Dataset){
		"no rows":                            func(d *bvt.Dataset) { d.X, d.Y = nil, nil },
		"x2 is NaN in row 7":                 func(d *bvt.Dataset) { d.X[7][1] = math.NaN() },
		"y is +Inf in row 3":                 func(d *bvt.Dataset) { d.Y[3] = math.Inf(1) },
		"row 5 has 2 features":               func(d *bvt.Dataset) { d.X[5] = d.X[5][:2] },
		"60 rows of features but 59 targets": func(d *bvt.Dataset) { d.Y = d.Y[1:] },
	} {
		d := c.changed(change)
		refuses(t, errorOf(l.Fit(ctx, d)), cause)
		refuses(t, errorOf(bvt.CrossValidate(ctx, l, d, bvt.KFold{})), cause)
		refuses(t, errorOf(bvt.Decompose(ctx, l, d)), cause)
	}
	refuses(t, errorOf(c.fit.Predict(1, 2)), "fitted to 3 features")
	refuses(t, errorOf(c.fit.Predict(1, math.Inf(1), 3)), "x2 is +Inf")
	if !math.IsNaN(c.fit.Model.Predict([]float64{1})) || !math.IsNaN(c.fit.At(1, 2, 3, 4)) {
		t.Error("a row of the wrong length has a prediction")
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := l.Fit(cancelled, c.data); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gives %v", err)
	}
}

// A learner either takes gaps, in training and in prediction, or takes them in neither.
func (c trial) handlesGaps(t *testing.T) {
	gap := []float64{1, math.NaN(), 3}
	if math.IsNaN(c.fit.Model.Predict(gap)) {
		refuses(t, errorOf(c.fit.Predict(gap...)), "x2 is")
		return
	}
	gappy := c.changed(func(d *bvt.Dataset) { d.AllowMissing, d.X[7], d.X[9] = true, gap, gap })
	if got := bvt.Must(c.learner.Fit(t.Context(), gappy)).Predict(gap); math.IsNaN(got) {
		t.Error("a fit to gaps does not predict at one")
	}
}

func (c trial) fitsDegenerateData(t *testing.T) {
	one := bvt.Must(c.data.Rows(4))
	agree(t, "one row", predictions(t, c.learner, one, c.test.X), slices.Repeat(one.Y, 60), 1e-12)
	same := c.data
	same.Y = slices.Repeat([]float64{2}, 60)
	agree(t, "one class or value", predictions(t, c.learner, same, c.test.X), same.Y, 1e-12)
}

func (c trial) ignoresUnits(t *testing.T) {
	for name, scale := range map[string]func(j int, v float64) float64{
		"tiny units":  func(_ int, v float64) float64 { return v * 1e-200 },
		"huge units":  func(_ int, v float64) float64 { return v * 1e200 },
		"mixed units": func(j int, v float64) float64 { return []float64{1e-100 * v, 1e6 + v, 1e100 * v}[j] },
	} {
		agree(t, name, predictions(t, c.learner, mapped(c.data, scale), mapped(c.test, scale).X), c.want, 1e-6)
	}
}

// Extra columns change how ties and penalties fall, but not how good a fit is.
func (c trial) ignoresExtraColumns(t *testing.T) {
	want := bvt.Must(c.fit.Loss(c.test))
	for name, extend := range map[string]func(row []float64) []float64{
		"a constant column":  func(row []float64) []float64 { return append(row, 0.1) },
		"a duplicate column": func(row []float64) []float64 { return append(row, row[2]) },
	} {
		fit := bvt.Must(bvt.Fit(t.Context(), c.learner, rebuilt(c.data, extend)))
		within(t, "loss with "+name, bvt.Must(fit.Loss(rebuilt(c.test, extend))), want, 0.35*want)
	}
}

func (c trial) ignoresPointersAndNames(t *testing.T) {
	pointer := reflect.New(reflect.TypeOf(c.learner))
	pointer.Elem().Set(reflect.ValueOf(c.learner))
	l := pointer.Interface().(bvt.Learner)
	for name, l := range map[string]bvt.Learner{c.fit.Name: l, "mine": bvt.Named("mine", l)} {
		fit := bvt.Must(bvt.Fit(t.Context(), l, c.data))
		if fit.Name != name || !reflect.DeepEqual(fit.Coefficients, c.fit.Coefficients) {
			t.Errorf("%s has %+v, want %s with %+v", fit.Name, fit.Coefficients, name, c.fit.Coefficients)
		}
		agree(t, name, bvt.Must(fit.PredictAll(c.test.X)), c.want, 0)
	}
}

// The order of the rows changes no expected result. The rows here are full of ties, and
// sorted by their target, up and then down. A learner that draws at random must agree on
// average over its seeds, and any other exactly.
func (c trial) ignoresRowOrder(t *testing.T) {
	if _, byDesign := c.learner.(bvt.LearnerFunc); byDesign {
		return
	}
	coarse := func(_ int, v float64) float64 { return math.Round(v) / 10 }
	data, at := mapped(c.data, coarse), mapped(c.test, coarse).X[:20]
	order := bvt.Range(0, data.Len()-1)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(data.Y[a], data.Y[b]) })
	up, upSE := expected(t, c.learner, bvt.Must(data.Rows(order...)), at)
	slices.Reverse(order)
	down, downSE := expected(t, c.learner, bvt.Must(data.Rows(order...)), at)
	for i := range up {
		within(t, "the expected answer with rows reversed", down[i], up[i], 1e-7+5*math.Hypot(upSE[i], downSE[i]))
	}
}

// expected returns the mean over seeds, and its standard error, of a learner's prediction at
// each point or of its probability of the first class.
func expected(t *testing.T, l bvt.Learner, train bvt.Dataset, at [][]float64) (means, errors []float64) {
	seeded := reflect.New(reflect.TypeOf(l)).Elem()
	seeded.Set(reflect.ValueOf(l))
	field, seeds := seeded.FieldByName("Seed"), 2
	if field.IsValid() {
		seeds = 40
	}
	answers := make([][]float64, len(at))
	for seed := range seeds {
		if field.IsValid() {
			field.SetInt(int64(seed))
		}
		fit := bvt.Must(bvt.Fit(t.Context(), seeded.Interface().(bvt.Learner), train))
		for i, x := range at {
			if train.Classes == nil {
				answers[i] = append(answers[i], fit.At(x...))
			} else {
				answers[i] = append(answers[i], bvt.Must(fit.Probabilities(x...))[0])
			}
		}
	}
	for _, all := range answers {
		mean, deviation := stat.MeanStdDev(all, nil)
		means, errors = append(means, mean), append(errors, stat.StdErr(deviation, float64(seeds)))
	}
	return means, errors
}

func (c trial) givesProbabilities(t *testing.T) {
	if c.data.Classes == nil {
		refuses(t, errorOf(c.fit.Probabilities(1, 2, 3)), "probabilities")
		return
	}
	for i, x := range c.test.X {
		p := bvt.Must(c.fit.Probabilities(x...))
		within(t, "the sum of the probabilities", floats.Sum(p), 1, 1e-12)
		if floats.Min(p) < 0 || p[int(c.want[i])] < floats.Max(p)-1e-12 {
			t.Fatalf("the probabilities are %v, and the predicted class %v", p, c.want[i])
		}
		agree(t, "the model's probabilities", c.fit.Model.(bvt.ProbabilityModel).Probabilities(x), p, 0)
	}
}

// doubled embeds a learner of the package, but has a Fit of its own.
type doubled struct{ bvt.Ridge }

func (d doubled) Fit(ctx context.Context, train bvt.Dataset) (bvt.Model, error) {
	model, err := d.Ridge.Fit(ctx, train)
	return bvt.ModelFunc(func(x []float64) float64 { return 2 * model.Predict(x) }), err
}

func TestAnEmbeddedLearnerDoesNotStandForItsHost(t *testing.T) {
	data := bvt.Must(plane(20, 3).Sample(0))
	want := predictions(t, bvt.Ridge{}, data, data.X)
	floats.Scale(2, want)
	agree(t, "a value", predictions(t, doubled{}, data, data.X), want, 1e-12)
	agree(t, "a pointer", predictions(t, &doubled{}, data, data.X), want, 1e-12)
}

func TestTargetsInAnyUnit(t *testing.T) {
	data := bvt.Must(plane(40, 3).Sample(0))
	for _, unit := range []float64{1e-200, 1e200} {
		scaled := data
		scaled.Y = nil
		for _, y := range data.Y {
			scaled.Y = append(scaled.Y, y*unit)
		}
		for _, pair := range [][2]bvt.Learner{
			{bvt.Linear{}, bvt.Linear{}}, {bvt.Ridge{Lambda: 3}, bvt.Ridge{Lambda: 3}},
			{bvt.Lasso{Lambda: 9}, bvt.Lasso{Lambda: 9 * unit}}, {bvt.Boosting{Trees: 9}, bvt.Boosting{Trees: 9}},
			{bvt.Tree{Depth: 3}, bvt.Tree{Depth: 3}}, {bvt.KNN{}, bvt.KNN{}},
			{bvt.SmoothingSpline{}, bvt.SmoothingSpline{}}, {bvt.KernelRidge{}, bvt.KernelRidge{}},
		} {
			got := predictions(t, pair[1], scaled, data.X)
			for i := range got {
				got[i] /= unit
			}
			what := fmt.Sprint(bvt.Describe(pair[0]), " in units of ", unit)
			agree(t, what, got, predictions(t, pair[0], data, data.X), 1e-9)
		}
	}
}

func TestBadSettings(t *testing.T) {
	numbers, classes := bvt.Must(plane(20, 3).Sample(0)), bvt.Must(blobs(20, 2).Sample(0))
	logarithm := bvt.FeatureFunc(func(x []float64) []float64 { return []float64{math.Log(x[0])} })
	for cause, l := range map[string]bvt.Learner{
		"learner is nil":           nil,
		"Degree must be":           bvt.Polynomial{Degree: -1},
		"more than 100000 terms":   bvt.Polynomial{Degree: 500},
		"degree must be from 0":    bvt.Ridge{Features: bvt.Powers(1 << 40)},
		"Lambda must be":           bvt.Ridge{Lambda: -1},
		"not NaN":                  bvt.Lasso{Lambda: math.NaN()},
		"L2 must be":               bvt.ElasticNet{L2: math.Inf(1)},
		"only 20 training rows":    bvt.KNN{K: 21},
		"MinLeaf must be":          bvt.Bagging{Learner: bvt.Tree{MinLeaf: -1}},
		"target is numeric":        bvt.Logistic{},
		"FirstFeatures must be":    bvt.Linear{Features: bvt.FirstFeatures(4)},
		"FeatureFunc returned NaN": bvt.Linear{Features: logarithm},
		"the learner is nil":       (*bvt.Ridge)(nil),
		"SplitFeatures is 4":       bvt.Forest{SplitFeatures: 4},
		"knots must be from 2":     bvt.NaturalSpline{Knots: 1},
		"not both":                 bvt.SmoothingSpline{Lambda: 1, DF: 4},
		"DF must be at least 2":    bvt.SmoothingSpline{DF: 1},
		"Gamma must be":            bvt.KernelRidge{Gamma: -1},
		"penalty is too small":     bvt.KernelRidge{Gamma: 1e-9, Lambda: 1e-300},
		"Trees must be":            bvt.Forest{Trees: -1},
		"Rate must be":             &bvt.Boosting{Rate: math.NaN()},
		"Leaves must be from 2":    bvt.Boosting{Leaves: 1},
		"Subsample must be":        bvt.Boosting{Subsample: 80},
		"returned no model":        bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return nil }),
	} {
		refuses(t, errorOf(bvt.Fit(t.Context(), l, numbers)), cause)
	}
	refuses(t, errorOf(bvt.Fit(t.Context(), bvt.Linear{}, classes)), "target holds classes")
	half := bvt.LearnerFunc(func(bvt.Dataset) bvt.ModelFunc { return func([]float64) float64 { return 0.5 } })
	refuses(t, errorOf(bvt.Decompose(t.Context(), half, classes)), "not the index of one of 3 classes")
}
