//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

func vectorised() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

//go:noescape
func tileVector(c *float64, cStride int, a *float64, rowStep, termStep int, b *float64, bStride, terms int)

//go:noescape
func dot4Vector(v, a, b, c, d *float64, n int) (va, vb, vc, vd float64)

//go:noescape
func gather4Vector(y, a, b, c, d *float64, n int, w *[4]float64)

//go:noescape
func scatter4Vector(v, a, b, c, d *float64, n int, w *[4]float64)

//go:noescape
func affineVector(dst, x, shift, factor *float64, n int)

//go:noescape
func nearVector(block, query *float32, n int, limit float32) uint32

//go:noescape
func momentsVector(sums, squares, x, origin *float64, n int)

//go:noescape
func transposeVector(dst *float64, stride int, a, b, c, d, shift, factor *float64, n int)
