//go:build !amd64 || purego

package linalg

func vectorised() bool { return false }

// With vectorised false, these are never called.
var (
	tileVector      func(c *float64, cStride int, a *float64, rowStep, termStep int, b *float64, bStride, terms int)
	dot4Vector      func(v, a, b, c, d *float64, n int) (va, vb, vc, vd float64)
	gather4Vector   func(y, a, b, c, d *float64, n int, w *[4]float64)
	scatter4Vector  func(v, a, b, c, d *float64, n int, w *[4]float64)
	affineVector    func(dst, x, shift, factor *float64, n int)
	momentsVector   func(sums, squares, x, origin *float64, n int)
	transposeVector func(dst *float64, stride int, a, b, c, d, shift, factor *float64, n int)
	nearVector      func(block, query *float32, n int, limit float32) uint32
)
