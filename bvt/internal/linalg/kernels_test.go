package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func random(rng *rand.Rand, rows, cols int) *Matrix {
	m := New(rows, cols)
	for i := range m.Data {
		m.Data[i] = math.NaN() // the padding must not matter
	}
	for i := range rows {
		for j := range cols {
			m.Set(i, j, rng.NormFloat64())
		}
	}
	return m
}

func (m *Matrix) gonum() *mat.Dense {
	return mat.NewDense(m.Rows, m.Stride, m.Data[:m.Rows*m.Stride]).Slice(0, m.Rows, 0, m.Cols).(*mat.Dense)
}

// Both forms of a kernel work on copies of the same memory, all of which is then
// compared, so a write out of bounds shows too.
func TestKernelsMatchTheirPortableForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	w := &[4]float64{0.5, -2, 3, 0.1}
	for n := 1; n < 40; n++ {
		four := func(m [][]float64) *[4][]float64 { return (*[4][]float64)(m[1:]) }
		for name, forms := range map[string][2]func(m [][]float64){
			"tile": {
				func(m [][]float64) { tile(m[0], 9, m[1], 1, 5, m[2], 11, n) },
				func(m [][]float64) { tileGo(m[0], 9, m[1], 1, 5, m[2], 11, n) }},
			"dot4": {
				func(m [][]float64) { m[5][0], m[5][1], m[5][2], m[5][3] = dot4(m[0][:n], m[1], m[2], m[3], m[4]) },
				func(m [][]float64) { m[5][0], m[5][1], m[5][2], m[5][3] = dot4Go(m[0][:n], m[1], m[2], m[3], m[4]) }},
			"gather4": {
				func(m [][]float64) { gather4(m[0][:n], m[1], m[2], m[3], m[4], w) },
				func(m [][]float64) { gather4Go(m[0][:n], m[1], m[2], m[3], m[4], w) }},
			"scatter4": {
				func(m [][]float64) { scatter4(m[0][:n], m[1], m[2], m[3], m[4], w) },
				func(m [][]float64) { scatter4Go(m[0][:n], m[1], m[2], m[3], m[4], w) }},
			"affine": {
				func(m [][]float64) { affine(m[0][:n], m[1], m[2], m[3]) },
				func(m [][]float64) { affineGo(m[0][:n], m[1], m[2], m[3]) }},
			"moments": {
				func(m [][]float64) { Moments(m[0][:n], m[1], m[2], m[3]) },
				func(m [][]float64) { momentsGo(m[0][:n], m[1], m[2], m[3], 0) }},
			"transpose": {
				func(m [][]float64) { transpose(m[0], 7, four(m), m[5][:n], m[6]) },
				func(m [][]float64) { transposeGo(m[0], 7, four(m), m[5][:n], m[6], 0) }},
		} {
			size := Lanes*n + 9
			got := random(rng, 1, 7*size).Row(0)
			want := slices.Clone(got)
			forms[0](slices.Collect(slices.Chunk(got, size)))
			forms[1](slices.Collect(slices.Chunk(want, size)))
			if !(floats.Distance(got, want, 1) < 1e-10) {
				t.Errorf("%s differs at length %d", name, n)
			}
		}
	}
}

func TestProductsMatchGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, shape := range [][3]int{{1, 1, 1}, {3, 5, 7}, {8, 128, 9}, {131, 140, 13}} {
		a, b := random(rng, shape[0], shape[1]), random(rng, shape[1], shape[2])
		var product Matrix
		product.Mul(a, b)
		gram := New(a.Cols, a.Cols)
		gram.AddGram(a)
		gram.Mirror()
		var wantProduct, wantGram mat.Dense
		wantProduct.Mul(a.gonum(), b.gonum())
		wantGram.Mul(a.gonum().T(), a.gonum())
		if !mat.EqualApprox(product.gonum(), &wantProduct, 1e-12) || !mat.EqualApprox(gram.gonum(), &wantGram, 1e-12) {
			t.Errorf("products of shape %v differ", shape)
		}
	}
}

func TestCholeskyFollowsAppendsAndDeletes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	columns := random(rng, 200, 120)
	var factor Cholesky
	var kept []int
	for j := range columns.Rows {
		products := make([]float64, len(kept))
		columns.DotsAt(products, kept, columns.Row(j))
		kept = append(kept, j)
		if !factor.Append(products, floats.Dot(columns.Row(j), columns.Row(j)), 0) {
			t.Fatal("an independent column was refused")
		}
		if j%3 != 0 {
			gone := rng.IntN(len(kept))
			factor.Delete(gone)
			kept = slices.Delete(kept, gone, gone+1)
		}
		want, combined, got := random(rng, 1, len(kept)).Row(0), make([]float64, columns.Cols), make([]float64, len(kept))
		columns.CombineAt(combined, kept, want)
		columns.DotsAt(got, kept, combined)
		factor.Solve(got)
		if !floats.EqualApprox(got, want, 1e-11) {
			t.Fatalf("the solution is wrong at size %d", len(kept))
		}
	}
}

// Whole numbers make the sums exact, so that both forms must agree on every bit.
func TestNearMatchesItsPortableForm(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for n := 1; n < 40; n++ {
		values := make([]float32, (Lanes+1)*n)
		for i := range values {
			values[i] = float32(rng.IntN(5))
		}
		values[n+rng.IntN(Lanes)] = float32(math.NaN())
		block, query, limit := values[n:], values[:n], float32(4*n)
		if got, want := Near(block, query, limit), nearGo(block, query, limit); got != want || want == 0 {
			t.Errorf("at length %d got %032b, want %032b", n, got, want)
		}
	}
}
