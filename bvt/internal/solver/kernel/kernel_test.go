package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The sizes end within a panel, at the end of one, and just after.
func TestFactorAgreesWithGonum(t *testing.T) {
	const gamma, lambda = 0.7, 0.01
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 5, panelRows, 2*panelRows + 1, 250} {
		x, y := make([][]float64, n), make([]float64, n)
		k := mat.NewDense(n, n, nil)
		for i := range x {
			x[i], y[i] = []float64{rng.NormFloat64(), rng.NormFloat64()}, rng.NormFloat64()
			for j := range i {
				similarity := math.Exp(-gamma * math.Pow(floats.Distance(x[i], x[j], 2), 2))
				k.Set(i, j, similarity)
				k.Set(j, i, similarity)
			}
			k.Set(i, i, 1+lambda)
		}
		var inverse mat.Dense
		if err := inverse.Inverse(k); err != nil {
			t.Fatal(err)
		}
		var want mat.VecDense
		want.MulVec(&inverse, mat.NewVecDense(n, y))

		points := NewPoints(x, linalg.Scaler{Shift: []float64{0, 0}, Factor: []float64{1, 1}})
		factor := solvertest.Must(Factorise(t.Context(), points, gamma, lambda))
		factor.Solve(y)
		solvertest.Agree(t, fmt.Sprint("the weights of ", n), y, want.RawVector().Data, 1e-8)
		freedom := float64(n) - lambda*mat.Trace(&inverse) + lambda*mat.Sum(&inverse)/float64(n)
		got := solvertest.Must(factor.Freedom(t.Context()))
		solvertest.Agree(t, fmt.Sprint("the freedom of ", n), []float64{got}, []float64{freedom}, 1e-10)
	}
}
