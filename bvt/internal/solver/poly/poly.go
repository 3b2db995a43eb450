// Package poly expands features into polynomial terms.
//
// Terms are ordered by total degree, so those of a lower degree are a prefix.
// Least squares works on Legendre polynomials of features mapped to [−1, 1],
// which are nearly orthogonal where plain powers are nearly dependent, and only
// converts to plain powers to report coefficients.
package poly

import (
	"fmt"
	"strconv"
)

// The limits of a basis.
const (
	MaxDegree = 2_000
	MaxTerms  = 100_000
)

// A term is an earlier term, of earlier features, times one more factor.
type term struct {
	parent         int // -1 for none
	feature, power int
}

// Terms are the products of powers of some features, up to a total degree and
// without the constant.
type Terms struct {
	features, degree int
	list             []term
	ends             []int        // ends[d] counts the terms up to degree d
	recurrence       [][2]float64 // P[e+1] = r[0]·u·P[e] − r[1]·P[e−1]
}

// NewTerms lists the terms of the given features up to degree.
func NewTerms(features, degree int) (*Terms, error) {
	if degree < 0 || degree > MaxDegree {
		return nil, fmt.Errorf("the degree must be from 0 to %d, not %d", MaxDegree, degree)
	}
	count := 1.0
	for k := 1; k <= min(features, degree); k++ {
		count *= (float64(max(features, degree)) + float64(k)) / float64(k)
	}
	if count > MaxTerms+1.5 {
		return nil, fmt.Errorf("degree %d in %d features has more than %d terms", degree, features, MaxTerms)
	}
	t := &Terms{features: features, degree: degree, list: make([]term, 0, int(count)), ends: make([]int, 1, degree+1)}
	t.recurrence = make([][2]float64, degree)
	for d := 1; d <= degree; d++ {
		for j := range features {
			t.list = append(t.list, term{-1, j, d})
		}
		for lower := d - 1; lower > 0 && features > 1; lower-- {
			for parent := t.ends[lower-1]; parent < t.ends[lower]; parent++ {
				for j := t.list[parent].feature + 1; j < features; j++ {
					t.list = append(t.list, term{parent, j, d - lower})
				}
			}
		}
		t.ends = append(t.ends, len(t.list))
		t.recurrence[d-1] = [2]float64{float64(2*d-1) / float64(d), float64(d-1) / float64(d)}
	}
	return t, nil
}

// Len returns the number of terms.
func (t *Terms) Len() int { return len(t.list) }

// Count returns the number of terms up to degree.
func (t *Terms) Count(degree int) int { return t.ends[degree] }

// Names returns names such as "x^2" and "a·b", given those of the features.
func (t *Terms) Names(features []string) []string {
	names := make([]string, len(t.list))
	for i, term := range t.list {
		names[i] = features[term.feature]
		if term.power > 1 {
			names[i] += "^" + strconv.Itoa(term.power)
		}
		if term.parent >= 0 {
			names[i] = names[term.parent] + "·" + names[i]
		}
	}
	return names
}

// A Basis evaluates Terms on features mapped to u = (x − middle)/radius.
type Basis struct {
	*Terms
	legendre        bool
	middle, inverse []float64 // inverse is 1/radius, or 0 for a constant feature
}

// Raw returns the basis of plain powers of unmapped features.
func (t *Terms) Raw() *Basis {
	b := &Basis{Terms: t, middle: make([]float64, t.features), inverse: make([]float64, t.features)}
	for j := range b.inverse {
		b.inverse[j] = 1
	}
	return b
}

// Mapped returns the basis, of Legendre polynomials or else plain powers, that
// maps the range of each column of rows to [−1, 1].
func (t *Terms) Mapped(rows [][]float64, legendre bool) *Basis {
	b := t.Raw()
	b.legendre = legendre
	low, high := b.middle, b.inverse
	copy(low, rows[0])
	copy(high, rows[0])
	for _, row := range rows {
		for j, v := range row {
			if v < low[j] {
				low[j] = v
			} else if v > high[j] {
				high[j] = v
			}
		}
	}
	for j := range low {
		radius := high[j]/2 - low[j]/2
		b.middle[j], b.inverse[j] = low[j]+radius, 0
		if radius > 1e-307 {
			b.inverse[j] = 1 / radius
		}
	}
	return b
}

// Expand sets each row of dst to the value of each term at that row of x.
func (b *Basis) Expand(dst, x [][]float64) {
	for ; b.features == 1 && b.legendre && len(x) >= 4; dst, x = dst[4:], x[4:] {
		b.fourLegendre(dst, x)
	}
	for i, row := range x {
		b.expand(dst[i], row)
	}
}

// fourLegendre expands four rows of one feature. Each value waits on the last, so four rows at
// once take no longer than one, and a sweep over degrees spends much of its time here.
func (b *Basis) fourLegendre(dst, x [][]float64) {
	middle, inverse := b.middle[0], b.inverse[0]
	u0, u1 := (x[0][0]-middle)*inverse, (x[1][0]-middle)*inverse
	u2, u3 := (x[2][0]-middle)*inverse, (x[3][0]-middle)*inverse
	d0, d1, d2, d3 := dst[0][:b.degree], dst[1][:b.degree], dst[2][:b.degree], dst[3][:b.degree]
	p0, p1, p2, p3, c0, c1, c2, c3 := 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0
	for e, r := range b.recurrence[:b.degree] {
		p0, c0 = c0, r[0]*u0*c0-r[1]*p0
		p1, c1 = c1, r[0]*u1*c1-r[1]*p1
		p2, c2 = c2, r[0]*u2*c2-r[1]*p2
		p3, c3 = c3, r[0]*u3*c3-r[1]*p3
		d0[e], d1[e], d2[e], d3[e] = c0, c1, c2, c3
	}
}

func (b *Basis) expand(dst, x []float64) {
	if b.features == 1 {
		b.single(dst, (x[0]-b.middle[0])*b.inverse[0])
		return
	}
	var memory [32]float64
	factors := append(memory[:0], dst[:b.degree]...)
	for j, v := range x {
		b.single(factors, (v-b.middle[j])*b.inverse[j])
		for e, factor := range factors {
			dst[b.ends[e]+j] = factor
		}
	}
	for i, term := range b.list {
		if term.parent >= 0 {
			dst[i] = dst[term.parent] * dst[b.ends[term.power-1]+term.feature]
		}
	}
}

// single sets dst to the polynomials of u from degree 1 up.
func (b *Basis) single(dst []float64, u float64) {
	previous, current := 0.0, 1.0
	if !b.legendre {
		for e := range dst {
			current *= u
			dst[e] = current
		}
		return
	}
	for e, r := range b.recurrence[:len(dst)] {
		previous, current = current, r[0]*u*current-r[1]*previous
		dst[e] = current
	}
}

// ToRaw rewrites a weighted sum of the leading terms of a Legendre basis as a
// constant plus a weighted sum of the same terms of the Raw basis.
func (b *Basis) ToRaw(weights []float64) (constant float64, raw []float64) {
	index := make(map[term]int, len(weights))
	for i, term := range b.list[:len(weights)] {
		index[term] = i
	}
	tables := make([][][]float64, b.features)
	sums := make([]float64, 1+len(weights))
	type share struct {
		term   int
		weight float64
	}
	var expand func(i int) []share
	expand = func(i int) []share {
		if i < 0 {
			return []share{{-1, 1}}
		}
		t := b.list[i]
		var shares []share
		for _, s := range expand(t.parent) {
			for e, c := range b.inPowers(&tables[t.feature], t.feature, t.power) {
				to := s.term
				if e > 0 {
					to = index[term{s.term, t.feature, e}]
				}
				shares = append(shares, share{to, s.weight * c})
			}
		}
		return shares
	}
	for i, weight := range weights {
		for _, s := range expand(i) {
			sums[1+s.term] += weight * s.weight
		}
	}
	return sums[0], sums[1:]
}

// inPowers returns the coefficients, in powers of feature j, of its Legendre
// polynomial of the given degree. table remembers them.
func (b *Basis) inPowers(table *[][]float64, j, degree int) []float64 {
	if *table == nil {
		*table = [][]float64{nil, {1}}
	}
	for e := len(*table) - 2; e < degree; e++ {
		next, r := make([]float64, e+2), b.recurrence[e]
		for k, c := range (*table)[e+1] {
			next[k+1] += r[0] * c * b.inverse[j]
			next[k] -= r[0] * c * (b.inverse[j] * b.middle[j])
		}
		for k, c := range (*table)[e] {
			next[k] -= r[1] * c
		}
		*table = append(*table, next)
	}
	return (*table)[degree+1]
}
