package penalized

import (
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"gonum.org/v1/gonum/floats"
)

// worstCondition is the largest condition number at which cross products are
// trusted: about 9 of 16 digits survive it.
const worstCondition = 1e7

// solveShifted replaces b by (a + penalty·I)⁻¹b, unless that is ill-conditioned.
// It reads the lower triangle of a.
func solveShifted(factor *dense.Cholesky, a *dense.Matrix, penalty float64, b []float64) bool {
	factor.Clear()
	row, size := make([]float64, a.Rows), make([]float64, a.Rows)
	for j := range a.Rows {
		diagonal := a.At(j, j) + penalty
		copy(row, a.Row(j)[:j])
		if !factor.Append(row[:j], diagonal, diagonal/worstCondition) {
			return false
		}
		size[j] = diagonal
	}
	if floats.Max(size) > penalty*worstCondition {
		// Pivots can all be large in a nearly singular matrix. Inverse iteration,
		// on the matrix scaled to a unit diagonal, finds its least eigenvalue.
		for j := range row {
			row[j], size[j] = math.Sin(float64(j*j+1)), math.Sqrt(size[j])
		}
		for range 2 {
			floats.Scale(1/dense.Norm(row), row)
			floats.Mul(row, size)
			factor.Solve(row)
			floats.Mul(row, size)
		}
		if dense.Norm(row) > worstCondition {
			return false
		}
	}
	factor.Solve(b)
	return true
}
