package spline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"
)

func noisy(n int, truth func(float64) float64) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(uint64(n), 2))
	for range n {
		v := rng.Float64()
		x, y = append(x, []float64{v}), append(y, truth(v)+rng.NormFloat64())
	}
	return x, y
}

func at(a *Additive, x [][]float64) (predictions []float64) {
	for _, row := range x {
		predictions = append(predictions, a.At(row))
	}
	return predictions
}

func TestTheExtremesAreALineAndInterpolation(t *testing.T) {
	x, y := noisy(30, math.Exp)
	loose := solvertest.Must(Smooth(t.Context(), x, y, 0, math.Inf(1)))
	solvertest.Agree(t, "at the rows", at(loose, x), y, 1e-9)

	// Between the rows it is the natural spline through them.
	column := slices.Concat(x...)
	order := make([]int, len(y))
	floats.Argsort(column, order)
	ordered := make([]float64, len(y))
	for k, i := range order {
		ordered[k] = y[i]
	}
	var through interp.NaturalCubic
	if err := through.Fit(column, ordered); err != nil {
		t.Fatal(err)
	}
	stiff := solvertest.Must(Smooth(t.Context(), x, y, 1e300, 0))
	intercept, slope := stat.LinearRegression(column, ordered, nil, false)
	for _, v := range []float64{0.2, 0.5, 0.8} {
		got := []float64{loose.At([]float64{v}), stiff.At([]float64{v}), loose.Freedom, stiff.Freedom}
		solvertest.Agree(t, fmt.Sprint("at ", v), got, []float64{through.Predict(v), intercept + slope*v, 30, 2}, 1e-8)
	}
}

// The banded equations of textbooks lose every digit here.
func TestKnotsThatAllButCoincide(t *testing.T) {
	x, y := noisy(20_000, func(v float64) float64 { return math.Sin(9 * v) })
	var tied, apart [][]float64
	for i, row := range x {
		v := math.Round(100*row[0]) / 100
		tied, apart = append(tied, []float64{v}), append(apart, []float64{v + float64(i)*1e-15})
	}
	want := solvertest.Must(Smooth(t.Context(), tied, y, 0, 12))
	got := solvertest.Must(Smooth(t.Context(), apart, y, 0, 12))
	solvertest.Agree(t, "predictions", at(got, x[:50]), at(want, x[:50]), 1e-8)
	solvertest.Agree(t, "freedom", []float64{got.Freedom}, []float64{12}, 1e-8)
}

func TestABendChangesTheSlopeByOne(t *testing.T) {
	knots := Quantiles([]float64{9, 0, 0, 0, 1, 3, 2, 5}, 3)
	solvertest.Agree(t, "knots", knots, []float64{0, 2.5, 9}, 0)
	bend := func(x float64) float64 { return knots.AppendTerms(nil, x)[1] }
	got := []float64{bend(-1), bend(0), bend(2.5+1e-9) - bend(2.5), bend(10) - bend(9), bend(11) - bend(10)}
	solvertest.Agree(t, "the bend", got, []float64{0, 0, 0, 1, 1}, 1e-8)
}

func TestAnyFreedomIsReached(t *testing.T) {
	for _, n := range []int{3, 4, 25, 400} {
		x, y := noisy(n, math.Exp)
		for _, want := range []float64{2, 2.000001, 2.5, 9, 24.999, 25, 300} {
			got := solvertest.Must(Smooth(t.Context(), x, y, 0, want)).Freedom
			solvertest.Agree(t, fmt.Sprint(n, " rows"), []float64{got}, []float64{min(want, float64(n))}, 1e-9)
		}
	}
}
