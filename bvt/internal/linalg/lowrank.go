package linalg

import "gonum.org/v1/gonum/floats"

// LowRank returns mixes and a few shapes whose product is a, which has no row of zeros. No
// row is off by more than a share of its length. Each shape is what the earlier ones
// leave of the row that they fit worst.
func LowRank(a *Matrix, share float64) (mixes, shapes *Matrix) {
	most := min(a.Rows, a.Cols)
	mixes, shapes = New(a.Rows, most), New(most, a.Cols)
	rest := New(a.Rows, a.Cols)
	copy(rest.Data, a.Data)
	misfits := make([]float64, a.Rows)
	rank := 0
	for ; rank < most; rank++ {
		for i := range misfits {
			misfits[i] = Norm(rest.Row(i)) / Norm(a.Row(i))
		}
		worst := floats.MaxIdx(misfits)
		if misfits[worst] <= share {
			break
		}
		shape := floats.ScaleTo(shapes.Row(rank), 1/Norm(rest.Row(worst)), rest.Row(worst))
		for i := range a.Rows {
			mix := floats.Dot(rest.Row(i), shape)
			mixes.Set(i, rank, mix)
			floats.AddScaled(rest.Row(i), -mix, shape)
		}
	}
	return mixes.Columns(0, rank), shapes.Slice(0, rank)
}
