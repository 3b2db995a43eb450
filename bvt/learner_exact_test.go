package bvt_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// bits is a precision at which the normal equations below lose nothing that float64 could hold.
const bits = 2000

func exactly(v float64) *big.Float { return new(big.Float).SetPrec(bits).SetFloat64(v) }

// exactPolynomial returns the least-squares coefficients of 1, x, x², ... by Gauss-Jordan
// elimination on the normal equations.
func exactPolynomial(x, y []float64, degree int) []float64 {
	size := degree + 1
	equations := make([][]*big.Float, size)
	for j := range equations {
		for range size + 1 {
			equations[j] = append(equations[j], exactly(0))
		}
	}
	for i := range x {
		row := []*big.Float{exactly(1)}
		for j := range degree {
			row = append(row, exactly(0).Mul(row[j], exactly(x[i])))
		}
		row = append(row, exactly(y[i]))
		for j, equation := range equations {
			addMultiple(equation, row[j], row)
		}
	}
	for j, pivot := range equations {
		for k, other := range equations {
			if k != j {
				ratio := exactly(0).Quo(other[j], pivot[j])
				addMultiple(other, ratio.Neg(ratio), pivot)
			}
		}
	}
	coefficients := make([]float64, size)
	for j, equation := range equations {
		coefficients[j], _ = exactly(0).Quo(equation[size], equation[j]).Float64()
	}
	return coefficients
}

func addMultiple(sums []*big.Float, factor *big.Float, values []*big.Float) {
	for k, sum := range sums {
		sum.Add(sum, exactly(0).Mul(factor, values[k]))
	}
}

// In float64, the normal equations of these problems would keep few digits or none.
func TestIllConditionedFitsAgreeWithExactArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		low, high, noise float64
		degree           int
	}{
		"a line far from the origin": {1e9, 1e9 + 1, 0.1, 1},
		"a parabola in millions":     {1e5, 3e6, 1e-4, 2},
		"a cubic in years":           {1950, 2020, 0.1, 3},
		"a quintic in loud noise":    {0, 20, 1e6, 5},
		"degree 10 off the origin":   {-9, -3, 0.003, 10},
	} {
		var x, y []float64
		for range 60 {
			u := rng.Float64()
			x, y = append(x, c.low+u*(c.high-c.low)), append(y, math.Sin(5*u)+c.noise*rng.NormFloat64())
		}
		fit := bvt.Must(bvt.Fit(t.Context(), bvt.Polynomial{Degree: c.degree}, bvt.Must(bvt.XY(x, y))))
		got := append([]float64{fit.Intercept}, fit.Weights...)
		for power, want := range exactPolynomial(x, y, c.degree) {
			if digits := correctDigits(got[power], want); !(digits >= 10) {
				t.Errorf("%s: the weight of power %d has %.1f correct digits", name, power, digits)
			}
		}
	}
}
