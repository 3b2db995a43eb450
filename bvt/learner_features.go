package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/poly"
	"gonum.org/v1/gonum/stat"
)

// Features turn a row into the terms that a linear learner weighs: [Powers],
// [Splines], [FirstFeatures], [Strongest] or a [FeatureFunc]. Whatever they learn from
// the data, they learn from the training rows alone. Nil Features are the row itself.
// Each is a [Step] too, for any learner.
type Features interface {
	learn(train Dataset, unscaled bool) (*expansion, error)
}

// An expansion is Features as learnt from some rows. Nil changes nothing.
type expansion struct {
	width int
	apply func(dst, x [][]float64) error
	names func(features []string) []string
	basis *poly.Basis // if the terms are Legendre polynomials
}

// Powers are all products of powers of the features up to a total degree: x, x²
// and x³ for Powers(3). Each feature is first mapped so that its training range
// is [−1, 1], which a prime on its name shows, unless the learner is Unscaled.
type Powers int

func (p Powers) learn(train Dataset, unscaled bool) (*expansion, error) {
	terms, err := poly.NewTerms(train.Width(), int(p))
	if err != nil {
		return nil, err
	}
	if unscaled {
		return polynomialExpansion(terms.Raw()), nil
	}
	e := polynomialExpansion(terms.Mapped(train.X, false))
	e.names = func(features []string) []string {
		primed := make([]string, len(features))
		for j, name := range features {
			primed[j] = name + "'"
		}
		return terms.Names(primed)
	}
	return e, nil
}

// legendre are the features of Polynomial.
type legendre int

func (l legendre) learn(train Dataset, _ bool) (*expansion, error) {
	terms, err := poly.NewTerms(train.Width(), int(l))
	if err != nil {
		return nil, err
	}
	basis := terms.Mapped(train.X, true)
	e := polynomialExpansion(basis)
	e.basis = basis
	return e, nil
}

func polynomialExpansion(basis *poly.Basis) *expansion {
	return &expansion{width: basis.Len(), names: basis.Names, apply: func(dst, x [][]float64) error {
		basis.Expand(dst, x)
		return nil
	}}
}

// FirstFeatures are so many of the leading features.
type FirstFeatures int

func (f FirstFeatures) learn(train Dataset, _ bool) (*expansion, error) {
	if err := within("FirstFeatures", int(f), 0, train.Width()); err != nil {
		return nil, err
	}
	return selection(Range(0, int(f)-1)), nil
}

// Strongest are so many of the features, those most correlated with the target:
// for classes, with membership of any one class.
type Strongest int

func (s Strongest) learn(train Dataset, _ bool) (*expansion, error) {
	if err := within("Strongest", int(s), 0, train.Width()); err != nil {
		return nil, err
	}
	scaler, err := linalg.Standardize(train.X)
	if err != nil {
		return nil, err
	}
	var columns linalg.Matrix
	columns.Resize(train.Width(), train.Len())
	scaler.Columns(&columns, 0, train.X)
	strength, products := make([]float64, columns.Rows), make([]float64, columns.Rows)
	target := make([]float64, columns.Cols)
	for class := range max(len(train.Classes), 1) {
		copy(target, train.Y)
		if train.Classes != nil {
			for i, y := range train.Y {
				target[i] = ZeroOneLoss.of(y, float64(class))
			}
		}
		mean := stat.Mean(target, nil)
		for i := range target {
			target[i] -= mean
		}
		columns.Dots(products, 0, target)
		if length := linalg.Norm(target); length > 0 {
			for j, product := range products {
				strength[j] = max(strength[j], math.Abs(product)/length)
			}
		}
	}
	order := Range(0, train.Width()-1)
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(strength[b], strength[a]), a-b) })
	return selection(order[:s]), nil
}

func selection(columns []int) *expansion {
	return &expansion{
		width: len(columns),
		apply: func(dst, x [][]float64) error {
			for i, row := range x {
				for k, j := range columns {
					dst[i][k] = row[j]
				}
			}
			return nil
		},
		names: func(features []string) []string {
			names := make([]string, len(columns))
			for k, j := range columns {
				names[k] = features[j]
			}
			return names
		},
	}
}

// A FeatureFunc computes terms from one row, the same number for every row. They
// are named f1, f2, ... It is called from several goroutines at once.
type FeatureFunc func(x []float64) []float64

func (f FeatureFunc) learn(train Dataset, _ bool) (*expansion, error) {
	if f == nil {
		return nil, errors.New("the FeatureFunc is nil")
	}
	width := len(f(slices.Clone(train.X[0])))
	return &expansion{
		width: width,
		apply: func(dst, x [][]float64) error {
			for i, row := range x {
				terms := f(slices.Clone(row))
				if len(terms) != width {
					return fmt.Errorf("the FeatureFunc returned %d terms at x = %s, but %d elsewhere",
						len(terms), brief(row), width)
				}
				if k := firstNonFinite(terms); k >= 0 {
					return fmt.Errorf("the FeatureFunc returned %v at x = %s", terms[k], brief(row))
				}
				copy(dst[i], terms)
			}
			return nil
		},
		names: func([]string) []string { return numberedTerms(width) },
	}, nil
}

func numberedTerms(count int) []string {
	names := make([]string, count)
	for k := range names {
		names[k] = "f" + strconv.Itoa(k+1)
	}
	return names
}

func (e *expansion) termNames(features []string) []string {
	if e == nil {
		return features
	}
	return e.names(features)
}

// sameFeatures reports whether a and b are surely alike. Functions cannot be compared.
func sameFeatures(a, b Features) bool {
	return (a == nil || reflect.TypeOf(a).Comparable()) && a == b
}

// maxCells is the most values in any one table that settings can call for: 4 GB.
const maxCells = 500_000_000

func checkCells(rows, columns int) error {
	if float64(rows)*float64(columns) > maxCells {
		return fmt.Errorf("%d by %d values are more than the limit of %d", rows, columns, maxCells)
	}
	return nil
}

// A rowBuffer is reusable memory for rows.
type rowBuffer struct {
	flat []float64
	rows [][]float64
}

var rowBuffers = sync.Pool{New: func() any { return new(rowBuffer) }}

// sized returns rows with undefined contents, valid until the next call.
func (b *rowBuffer) sized(n, width int) [][]float64 {
	if len(b.rows) < n || len(b.rows) > 0 && len(b.rows[0]) != width {
		b.flat, b.rows = linalg.Sized(b.flat, n*width), linalg.Sized(b.rows, n)
		for i := range b.rows {
			b.rows[i] = b.flat[i*width : (i+1)*width : (i+1)*width]
		}
	}
	return b.rows[:n]
}

func (b *rowBuffer) expand(e *expansion, x [][]float64) ([][]float64, error) {
	if e == nil {
		return x, nil
	}
	if err := checkCells(len(x), e.width); err != nil {
		return nil, err
	}
	rows := b.sized(len(x), e.width)
	return rows, e.apply(rows, x)
}

// learn returns the expansion for train, and its rows expanded.
func (b *rowBuffer) learn(features Features, train Dataset, unscaled bool) (*expansion, [][]float64, error) {
	if features == nil {
		return nil, train.X, nil
	}
	e, err := features.learn(train, unscaled)
	if err != nil {
		return nil, nil, err
	}
	rows, err := b.expand(e, train.X)
	return e, rows, err
}
