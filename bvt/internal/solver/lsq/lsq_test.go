package lsq

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// bySVD returns the weights of least norm, and the rank of the centred features.
func bySVD(x [][]float64, y []float64) (weights []float64, rank int) {
	centred, y := mat.NewDense(len(x), len(x[0]), slices.Concat(x...)), slices.Clone(y)
	floats.AddConst(-stat.Mean(y, nil), y)
	for j := range x[0] {
		column := mat.Col(nil, j, centred)
		floats.AddConst(-stat.Mean(column, nil), column)
		centred.SetCol(j, column)
	}
	var svd mat.SVD
	svd.Factorize(centred, mat.SVDThin)
	want, rank := mat.NewVecDense(len(x[0]), nil), svd.Rank(1e-11)
	if rank > 0 {
		svd.SolveVecTo(want, mat.NewVecDense(len(y), y), rank)
	}
	return want.RawVector().Data, rank
}

func TestSolutionsHaveTheLeastNorm(t *testing.T) {
	for seed := range 150 {
		x, y := solvertest.Regression(seed)
		want, rank := bySVD(x, y)
		got := solvertest.Must(New(x, y, true).Solve(t.Context(), len(want)))
		solvertest.Agree(t, fmt.Sprint("seed ", seed), got.Weights, want, 1e-7)
		if got.Rank != rank+1 {
			t.Errorf("seed %d: the rank is %d, want %d", seed, got.Rank, rank+1)
		}

		scaler := solvertest.Must(linalg.Standardize(x))
		unit := scaler.KeepUnits()
		floats.AddConst(-stat.Mean(y, nil), y)
		solvertest.Must(NewSpectrum(t.Context(), x, scaler, y)).Ridge(got.Weights, 0)
		floats.Scale(unit, got.Weights)
		solvertest.Agree(t, fmt.Sprint("the spectrum of seed ", seed), got.Weights, want, 1e-7)
	}
}

func TestOneFactorServesEveryPrefix(t *testing.T) {
	for seed := range 20 {
		x, y := solvertest.Regression(seed)
		problem, leading := New(x, y, true), make([][]float64, len(x))
		for k := 1; k <= len(x[0]); k += 1 + k/2 {
			for i, row := range x {
				leading[i] = row[:k]
			}
			want, _ := bySVD(leading, y)
			got := solvertest.Must(problem.Solve(t.Context(), k))
			solvertest.Agree(t, fmt.Sprint("seed ", seed, ", features ", k), got.Weights, want, 1e-7)
		}
	}
}
