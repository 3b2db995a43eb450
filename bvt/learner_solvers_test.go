package bvt_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// randomProblem has any shape, and may have repeated rows and columns, coarse values
// and near dependence.
func randomProblem(seed int) bvt.Dataset {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	world := plane(2+rng.IntN(40), 1+rng.IntN(40))
	if seed%5 == 0 {
		world.Features += 200
	}
	if seed%25 == 1 {
		world.N, world.Features = world.N+130, world.Features+[]int{50, 150}[seed%2]
	}
	world.Correlation = []float64{0, 0.5, 0.999}[rng.IntN(3)]
	data := bvt.Must(world.Sample(seed))
	if rng.IntN(3) == 0 {
		data = mapped(data, func(_ int, v float64) float64 { return math.Round(v) })
	}
	if rng.IntN(3) == 0 {
		data = rebuilt(data, func(x []float64) []float64 { return append(x, x[0], -x[0], 1, x[0]+x[len(x)-1]) })
	}
	if rng.IntN(3) == 0 {
		data.X[0] = data.X[1]
	}
	return data
}

// At the optimum, and only there, each weight's gradient balances its penalty.
func TestPenalisedFitsAreOptimal(t *testing.T) {
	for seed := range 150 {
		data := randomProblem(seed)
		l2 := []float64{0, 0, 1e-3, 10}[seed%4]
		path := bvt.Must(bvt.CoefficientPath(t.Context(), bvt.Lambdas(bvt.ElasticNet{L2: l2, Unscaled: true}, []float64{50, 5, 0.5, 1e-3, 1e-6, 0}), data))
		for i, fit := range path.Steps {
			l1, residuals := path.Setting.Values[i], bvt.Must(fit.Residuals(data))
			worst := math.Abs(floats.Sum(residuals))
			for j, w := range fit.Weights {
				pull := 2*floats.Dot(residuals, data.Column(j)) - 2*l2*w
				if w == 0 {
					worst = max(worst, math.Abs(pull)-l1)
				} else {
					worst = max(worst, math.Abs(pull-math.Copysign(l1, w)))
				}
			}
			if !(worst <= 1e-7) || !fit.Converged {
				t.Errorf("seed %d, %s on %d×%d: off by %.2g, converged %v", seed, fit.Name, data.Len(), data.Width(), worst, fit.Converged)
			}
		}
	}
}

func TestLeastSquaresHasTheLeastNorm(t *testing.T) {
	for seed := range 150 {
		data := randomProblem(seed)
		centred, y := mat.NewDense(data.Len(), data.Width(), nil), slices.Clone(data.Y)
		floats.AddConst(-stat.Mean(y, nil), y)
		for j := range data.Width() {
			column := data.Column(j)
			floats.AddConst(-stat.Mean(column, nil), column)
			centred.SetCol(j, column)
		}
		var svd mat.SVD
		svd.Factorize(centred, mat.SVDThin)
		want, rank := mat.NewVecDense(data.Width(), nil), svd.Rank(1e-11)
		if rank > 0 {
			svd.SolveVecTo(want, mat.NewVecDense(len(y), y), rank)
		}
		for _, l := range []bvt.Learner{bvt.Linear{}, bvt.Ridge{Unscaled: true}} {
			fit := bvt.Must(bvt.Fit(t.Context(), l, data))
			if agree(t, fit.Name+" weights", fit.Weights, want.RawVector().Data, 1e-7); fit.Rank != rank+1 {
				t.Errorf("seed %d: %s has rank %d, want %d", seed, fit.Name, fit.Rank, rank+1)
			}
		}
	}
}

func TestPolynomialReportsPlainPowers(t *testing.T) {
	world := bvt.World{N: 40, Features: 2, Min: 3, Max: 9, Surface: func(x []float64) float64 { return 1 - 2*x[1] + 3*x[0]*x[1] + 0.5*x[0]*x[0]*x[1] }}
	data := bvt.Must(world.Sample(0)).Named("y", "a", "b")
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{Degree: 3}, data))
	want := map[string]float64{"b": -2, "a·b": 3, "a^2·b": 0.5}
	within(t, "intercept", fit.Intercept, 1, 1e-8)
	within(t, "terms", float64(len(fit.Terms)), 9, 0)
	for j, term := range fit.Terms {
		within(t, term, fit.Weights[j], want[term], 1e-8)
	}
	within(t, "scaled weight of b", fit.Scaled[1], -2*stat.PopStdDev(data.Column(1), nil), 1e-8)

	path := bvt.Must(bvt.CoefficientPath(t.Context(), bvt.Degrees(1, 3), data))
	agree(t, "the last step of a path", path.Steps[2].Weights, fit.Weights, 1e-8)
	agree(t, "unused terms", path.Steps[0].Weights[2:], make([]float64, 7), 0)
	refuses(t, errorOf(bvt.CoefficientPath(t.Context(), bvt.Depths(1, 2), data)), "no single list of coefficients")
}

// At the optimum, each class's residuals are orthogonal to every feature.
func TestLogisticIsOptimalOnManyRows(t *testing.T) {
	data := rebuilt(bvt.Must(blobs(3000, 2).Sample(0)), func(x []float64) []float64 { return append(x, x[0], 1) })
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, data))
	gradient := make([]float64, 3*4)
	for i, x := range data.X {
		residuals := bvt.Must(fit.Probabilities(x...))
		residuals[int(data.Y[i])]--
		for class, residual := range residuals {
			floats.AddScaled(gradient[4*class:][:4], residual, x)
		}
	}
	agree(t, "gradient", gradient, make([]float64, len(gradient)), 1e-6)
	within(t, "log odds of b to a, for x2", fit.ByClass[0].Weights[1]-fit.ByClass[1].Weights[1], 0, 0.3)
	within(t, "log odds of c to a, for x2", fit.ByClass[2].Weights[1]-fit.ByClass[0].Weights[1], 3, 0.3)
	if !fit.Converged {
		t.Error("did not converge")
	}
}

func TestLogisticReportsSeparation(t *testing.T) {
	data := numbered(5, 5)
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, data))
	if accuracy := bvt.Must(fit.Accuracy(data)); fit.Converged || accuracy != 1 {
		t.Errorf("converged %v, with accuracy %v", fit.Converged, accuracy)
	}
	if v := bvt.Must(bvt.CrossValidate(t.Context(), bvt.Logistic{}, data, bvt.KFold{K: 5})); v.Unconverged != 5 {
		t.Errorf("%d of 5 folds are reported", v.Unconverged)
	}
	data.Y[0] = 1
	if !bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{}, data)).Converged {
		t.Error("classes that overlap do not converge")
	}
}
