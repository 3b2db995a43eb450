package penalized

import (
	"fmt"
	"math"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
)

func predict(f *Fits, l int, x []float64) float64 {
	z := make([]float64, len(x))
	f.Scaler.Apply(z, x)
	return f.Intercept + floats.Dot(f.Weights.Row(l), z)
}

// imbalance returns how far a fit in the features' own units is from the optimum, where each
// weight's gradient balances its penalty.
func imbalance(f *Fits, l int, p Penalty, x [][]float64, y []float64) float64 {
	pulls, sum := make([]float64, len(x[0])), 0.0
	for i, row := range x {
		residual := y[i] - predict(f, l, row)
		floats.AddScaled(pulls, 2*residual, row)
		sum += residual
	}
	worst := math.Abs(sum)
	for j, pull := range pulls {
		if w := f.Weights.At(l, j) * f.Scaler.Factor[j]; w == 0 {
			worst = max(worst, math.Abs(pull)-p.L1)
		} else {
			worst = max(worst, math.Abs(pull-2*p.L2*w-math.Copysign(p.L1, w)))
		}
	}
	return worst
}

func TestFitsAreOptimal(t *testing.T) {
	for seed := range 150 {
		x, y := solvertest.Regression(seed)
		var penalties []Penalty
		for _, l1 := range []float64{50, 5, 0.5, 1e-3, 1e-6, 0} {
			penalties = append(penalties, Penalty{l1, []float64{0, 0, 1e-3, 10}[seed%4]})
		}
		f := solvertest.Must(Fit(t.Context(), x, y, penalties, true))
		for l, p := range penalties {
			if off := imbalance(f, l, p, x, y); !(off <= 1e-7) || !f.Converged[l] {
				t.Errorf("seed %d, %+v on %d×%d: off by %.2g, converged %v", seed, p, len(x), len(x[0]), off, f.Converged[l])
			}
		}
	}
}

func TestLeaveOneOutEqualsRefits(t *testing.T) {
	ridges, checked := []float64{0.1, 30}, 0
	for seed := range 40 {
		x, y := solvertest.Regression(seed)
		unscaled := seed%2 == 0
		got, _, err := LeaveOneOut(t.Context(), x, y, ridges, unscaled)
		if err != nil {
			t.Fatal(err)
		}
		for l, ridge := range ridges {
			if math.IsNaN(got[l][0]) {
				continue
			}
			want := predict(solvertest.Must(Fit(t.Context(), x[1:], y[1:], []Penalty{{L2: ridge}}, unscaled)), 0, x[0])
			solvertest.Agree(t, fmt.Sprint("seed ", seed), got[l][:1], []float64{want}, 1e-6)
			checked++
		}
	}
	if checked < 60 {
		t.Errorf("only %d of 80 rows needed no refit", checked)
	}
}
