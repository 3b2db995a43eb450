package penalized

import (
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// worstCondition is the largest condition number at which cross products are
// trusted: about 9 of 16 digits survive it.
const worstCondition = 1e7

// factorShifted factorises a + penalty·I, unless a squared pivot is less than floor
// times its diagonal element. It reads the lower triangle of a.
func factorShifted(factor *linalg.Cholesky, a *linalg.Matrix, penalty, floor float64) bool {
	factor.Clear()
	row := make([]float64, a.Rows)
	for j := range a.Rows {
		diagonal := a.At(j, j) + penalty
		copy(row, a.Row(j)[:j])
		if !factor.Append(row[:j], diagonal, floor*diagonal) {
			return false
		}
	}
	return true
}

// solveShifted replaces b by (a + penalty·I)⁻¹b, unless that is ill-conditioned.
func solveShifted(factor *linalg.Cholesky, a *linalg.Matrix, penalty float64, b []float64) bool {
	if !factorShifted(factor, a, penalty, 1/worstCondition) {
		return false
	}
	row, size := make([]float64, a.Rows), make([]float64, a.Rows)
	for j := range size {
		size[j] = a.At(j, j) + penalty
	}
	if floats.Max(size) > penalty*worstCondition {
		// Pivots can all be large in a nearly singular matrix. Inverse iteration,
		// on the matrix scaled to a unit diagonal, finds its least eigenvalue.
		for j := range row {
			row[j], size[j] = math.Sin(float64(j*j+1)), math.Sqrt(size[j])
		}
		for range 2 {
			floats.Scale(1/linalg.Norm(row), row)
			floats.Mul(row, size)
			factor.Solve(row)
			floats.Mul(row, size)
		}
		if linalg.Norm(row) > worstCondition {
			return false
		}
	}
	factor.Solve(b)
	return true
}
