package linalg

import "math"

// The wrappers here check every bound, since the vector forms check none.

// tile adds to a 4×8 tile of c the product of 4 rows of a and 8 columns of b.
func tile(c []float64, cStride int, a []float64, rowStep, termStep int, b []float64, bStride, terms int) {
	if !vectorised() {
		tileGo(c, cStride, a, rowStep, termStep, b, bStride, terms)
		return
	}
	_, _, _ = c[3*cStride+7], a[3*rowStep+(terms-1)*termStep], b[(terms-1)*bStride+7]
	tileVector(&c[0], cStride, &a[0], rowStep, termStep, &b[0], bStride, terms)
}

// dot4 returns the dot products of v with four vectors.
func dot4(v, a, b, c, d []float64) (va, vb, vc, vd float64) {
	if !vectorised() || len(v) == 0 {
		return dot4Go(v, a, b, c, d)
	}
	last := len(v) - 1
	_, _, _, _ = a[last], b[last], c[last], d[last]
	return dot4Vector(&v[0], &a[0], &b[0], &c[0], &d[0], len(v))
}

// gather4 adds a weighted sum of four vectors to y.
func gather4(y, a, b, c, d []float64, w *[4]float64) {
	if !vectorised() || len(y) == 0 {
		gather4Go(y, a, b, c, d, w)
		return
	}
	last := len(y) - 1
	_, _, _, _ = a[last], b[last], c[last], d[last]
	gather4Vector(&y[0], &a[0], &b[0], &c[0], &d[0], len(y), w)
}

// scatter4 adds a multiple of v to each of four vectors.
func scatter4(v, a, b, c, d []float64, w *[4]float64) {
	if !vectorised() || len(v) == 0 {
		scatter4Go(v, a, b, c, d, w)
		return
	}
	last := len(v) - 1
	_, _, _, _ = a[last], b[last], c[last], d[last]
	scatter4Vector(&v[0], &a[0], &b[0], &c[0], &d[0], len(v), w)
}

// affine sets dst[j] to (x[j] − shift[j])·factor[j].
func affine(dst, x, shift, factor []float64) {
	if !vectorised() || len(dst) < 4 {
		affineGo(dst, x, shift, factor)
		return
	}
	last := len(dst) - 1
	_, _, _ = x[last], shift[last], factor[last]
	affineVector(&dst[0], &x[0], &shift[0], &factor[0], len(dst))
}

// Moments adds x − origin to sums, and its square to squares.
func Moments(sums, squares, x, origin []float64) {
	done := 0
	if vectorised() && len(sums) >= 4 {
		done = len(sums) &^ 3
		_, _, _ = squares[done-1], x[done-1], origin[done-1]
		momentsVector(&sums[0], &squares[0], &x[0], &origin[0], done)
	}
	momentsGo(sums, squares, x, origin, done)
}

// transpose writes four rows, scaled as by affine, as four columns of dst.
func transpose(dst []float64, stride int, rows *[4][]float64, shift, factor []float64) {
	done := 0
	if vectorised() && len(shift) >= 4 {
		done = len(shift) &^ 3
		last := done - 1
		_, _, _, _, _, _ = dst[last*stride+3], rows[0][last], rows[1][last], rows[2][last], rows[3][last], factor[last]
		transposeVector(&dst[0], stride, &rows[0][0], &rows[1][0], &rows[2][0], &rows[3][0], &shift[0], &factor[0], done)
	}
	transposeGo(dst, stride, rows, shift, factor, done)
}

// Near returns a bit for each of Lanes points whose squared distance from query is
// not above limit. block holds every first coordinate, then every second, and so on.
func Near(block, query []float32, limit float32) uint32 {
	if !vectorised() {
		return nearGo(block, query, limit)
	}
	_ = block[len(query)*Lanes-1]
	return nearVector(&block[0], &query[0], len(query), limit)
}

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
