package linalg

// Lanes is the number of points that Near measures at once.
const Lanes = 32

func tileGo(c []float64, cStride int, a []float64, rowStep, termStep int, b []float64, bStride, terms int) {
	for i := range tileRows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k := range terms {
			v, row := a[i*rowStep+k*termStep], (*[tileCols]float64)(b[k*bStride:])
			s0, s1, s2, s3 = s0+v*row[0], s1+v*row[1], s2+v*row[2], s3+v*row[3]
			s4, s5, s6, s7 = s4+v*row[4], s5+v*row[5], s6+v*row[6], s7+v*row[7]
		}
		for j, s := range [...]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
			c[i*cStride+j] += s
		}
	}
}

func dot4Go(v, a, b, c, d []float64) (va, vb, vc, vd float64) {
	for i, x := range v {
		va, vb, vc, vd = va+x*a[i], vb+x*b[i], vc+x*c[i], vd+x*d[i]
	}
	return va, vb, vc, vd
}

func gather4Go(y, a, b, c, d []float64, w *[4]float64) {
	for i := range y {
		y[i] += w[0]*a[i] + w[1]*b[i] + w[2]*c[i] + w[3]*d[i]
	}
}

func scatter4Go(v, a, b, c, d []float64, w *[4]float64) {
	for i, x := range v {
		a[i] += w[0] * x
		b[i] += w[1] * x
		c[i] += w[2] * x
		d[i] += w[3] * x
	}
}

func affineGo(dst, x, shift, factor []float64) {
	for j := range dst {
		dst[j] = (x[j] - shift[j]) * factor[j]
	}
}

func momentsGo(sums, squares, x, origin []float64, from int) {
	for j := from; j < len(sums); j++ {
		d := x[j] - origin[j]
		sums[j] += d
		squares[j] += d * d
	}
}

func transposeGo(dst []float64, stride int, rows *[4][]float64, shifts, factors []float64, from int) {
	a, b, c, d := rows[0], rows[1], rows[2], rows[3]
	for j := from; j < len(shifts); j++ {
		to, shift, factor := (*[4]float64)(dst[j*stride:]), shifts[j], factors[j]
		to[0], to[1], to[2], to[3] = (a[j]-shift)*factor, (b[j]-shift)*factor, (c[j]-shift)*factor, (d[j]-shift)*factor
	}
}

func nearGo(block, query []float32, limit float32) (near uint32) {
	var sums [Lanes]float32
	for j, q := range query {
		for i, v := range (*[Lanes]float32)(block[j*Lanes:]) {
			sums[i] += (v - q) * (v - q)
		}
	}
	for i, sum := range sums {
		if !(sum > limit) {
			near |= 1 << i
		}
	}
	return near
}
