package logistic

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
)

// At the optimum, each score's residuals balance the penalty on every term.
func TestFitsAreOptimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		rows, classes int
		penalty       float64
	}{{3000, 3, 0}, {3000, 2, 0}, {40, 4, 0.5}, {3, 2, 2}} {
		x, y := make([][]float64, c.rows), make([]int, c.rows)
		for i := range x {
			y[i] = i % c.classes
			v := float64(y[i]) + rng.NormFloat64()
			x[i] = []float64{v, rng.NormFloat64(), v, 1} // with a repeated and a constant column
		}
		scaler := solvertest.Must(linalg.Standardize(x))
		weights, converged, err := Fit(t.Context(), x, scaler, y, c.classes, slices.Repeat([]float64{c.penalty}, 4))
		if err != nil || !converged {
			t.Fatalf("%+v: converged %v, with %v", c, converged, err)
		}
		for k, pull := range pulls(x, scaler, y, c.classes, weights) {
			floats.AddScaled(pull[:4], -c.penalty, weights[k][:4])
			solvertest.Agree(t, fmt.Sprintf("%+v", c), pull, make([]float64, 5), 1e-6)
		}
	}
}

// pulls returns the product of each term with the residuals of each row of weights.
func pulls(x [][]float64, scaler linalg.Scaler, y []int, classes int, weights [][]float64) [][]float64 {
	all, first := make([][]float64, len(weights)), classes-len(weights)
	for k := range all {
		all[k] = make([]float64, len(weights[k]))
	}
	for i, row := range x {
		z, chances := append(slices.Clone(row), 1), make([]float64, classes)
		scaler.Apply(z, row)
		for k, w := range weights {
			chances[first+k] = floats.Dot(w, z)
		}
		Softmax(chances)
		chances[y[i]]--
		for k := range all {
			floats.AddScaled(all[k], -chances[first+k], z)
		}
	}
	return all
}
