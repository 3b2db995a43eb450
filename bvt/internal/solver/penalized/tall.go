package penalized

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"gonum.org/v1/gonum/floats"
)

const blockRows = 128

var matrices = sync.Pool{New: func() any { return new(linalg.Matrix) }}

// crossProducts returns the lower triangle of AᵀA, where A is the scaled x, then
// y, then a column of ones.
func crossProducts(ctx context.Context, x [][]float64, y []float64, scaler linalg.Scaler) (*linalg.Matrix, error) {
	width := len(scaler.Shift)
	parts := make([]*linalg.Matrix, parallel.Parts(len(x), max(2*width, 1024)))
	err := parallel.Spans(ctx, len(x), len(parts), func(ctx context.Context, part, from, to int) error {
		block := matrices.Get().(*linalg.Matrix)
		defer matrices.Put(block)
		parts[part] = linalg.New(width+2, width+2)
		for ; from < to && ctx.Err() == nil; from += blockRows {
			block.Resize(min(blockRows, to-from), width+2)
			for i := range block.Rows {
				row := block.Row(i)
				scaler.Apply(row, x[from+i])
				row[width], row[width+1] = y[from+i], 1
			}
			parts[part].AddGram(block)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0].Data, part.Data)
	}
	return parts[0], nil
}

// tall is a design held as ZᵀZ.
type tall struct {
	gram     *linalg.Matrix
	target   []float64
	inactive []int
	factor   linalg.Cholesky
}

// newTall makes a system of the cross products of some rows in the units u, and
// consumes sums. It centres on those rows and, with rescale, standardises on them.
func newTall(sums *linalg.Matrix, u units, rescale bool) system {
	width := sums.Rows - 2
	totals := sums.Row(width + 1)
	n := totals[width+1]
	for j := range width + 1 {
		floats.AddScaled(sums.Row(j)[:j+1], -totals[j]/n, totals[:j+1])
	}
	u.yMean += totals[width] / n * u.yUnit
	scaler := linalg.Scaler{Shift: slices.Clone(u.scaler.Shift), Factor: slices.Clone(u.scaler.Factor)}
	scaler.Spread = make([]float64, width)
	stretch := slices.Repeat([]float64{1}, width+1)
	for j, factor := range u.scaler.Factor {
		if spread := math.Sqrt(sums.At(j, j) / n); spread > 0 {
			scaler.Shift[j] += totals[j] / n / factor
			scaler.Spread[j] = spread / factor
			if rescale {
				stretch[j], scaler.Factor[j] = 1/spread, factor/spread
			}
		}
	}
	u.scaler = scaler
	squares := make([]float64, width+1)
	for j := range squares {
		row := sums.Row(j)[:j+1]
		for k := range row {
			row[k] *= stretch[j] * stretch[k]
		}
		squares[j] = row[j]
	}
	target := sums.Row(width)[:width]
	sums.Rows, sums.Cols = width, width
	sums.Mirror()
	return system{u, &tall{gram: sums, target: target}, squares[:width], target, squares[width], int(n)}
}

func (t *tall) products(out []float64, j int, others []int) {
	row := t.gram.Row(j)
	for k, other := range others {
		out[k] = row[other]
	}
}

func (t *tall) correlate(s *activeSet) []int {
	clear(s.gradient)
	t.gram.CombineAt(s.gradient, s.active, s.weights)
	floats.SubTo(s.gradient, t.target, s.gradient)
	t.inactive = t.inactive[:0]
	for j, in := range s.isActive {
		if !in {
			t.inactive = append(t.inactive, j)
		}
	}
	return t.inactive
}

func (t *tall) ridge(w []float64, penalty float64) bool {
	copy(w, t.target)
	return solveShifted(&t.factor, t.gram, penalty, w)
}

// Folds fits the rest of the rows for each of several held-out sets, at the cost
// of one pass over the data.
type Folds struct {
	units
	unscaled bool
	whole    *linalg.Matrix
	held     func(ctx context.Context, fold int) (*linalg.Matrix, error)
}

// NewFolds prepares for the held-out sets tests, each of which must leave more
// rows than there are features.
func NewFolds(ctx context.Context, x [][]float64, y []float64, tests [][]int, unscaled bool) (*Folds, error) {
	u, y, err := measure(x, y, unscaled)
	if err != nil {
		return nil, err
	}
	f := &Folds{units: u, unscaled: unscaled}
	f.held = func(ctx context.Context, fold int) (*linalg.Matrix, error) {
		heldX, heldY := make([][]float64, len(tests[fold])), make([]float64, len(tests[fold]))
		for k, i := range tests[fold] {
			heldX[k], heldY[k] = x[i], y[i]
		}
		return crossProducts(ctx, heldX, heldY, u.scaler)
	}
	if len(tests)*len(x[0]) > 4*len(x) || !partition(tests, len(x)) {
		f.whole, err = crossProducts(ctx, x, y, u.scaler)
		return f, err
	}
	// The parts make up the whole, and together are not much larger than the data.
	parts := make([]*linalg.Matrix, len(tests))
	if err := parallel.Run(ctx, len(tests), func(ctx context.Context, fold int) (err error) {
		parts[fold], err = f.held(ctx, fold)
		return err
	}); err != nil {
		return nil, err
	}
	f.whole = linalg.New(parts[0].Rows, parts[0].Cols)
	for _, part := range parts {
		floats.Add(f.whole.Data, part.Data)
	}
	f.held = func(_ context.Context, fold int) (*linalg.Matrix, error) { return parts[fold], nil }
	return f, nil
}

// partition reports whether each of n rows is in exactly one set.
func partition(sets [][]int, n int) bool {
	seen := make([]bool, n)
	for _, set := range sets {
		for _, i := range set {
			if seen[i] {
				return false
			}
			seen[i] = true
			n--
		}
	}
	return n == 0
}

// Fit is the package's Fit on the rows outside one held-out set, or ErrRefit. It
// may be called once for each fold, from any goroutine.
func (f *Folds) Fit(ctx context.Context, fold int, penalties []Penalty) (*Fits, error) {
	sums, err := f.held(ctx, fold)
	if err != nil {
		return nil, err
	}
	floats.SubTo(sums.Data, f.whole.Data, sums.Data)
	totals := sums.Row(sums.Rows - 1)
	for j, total := range totals[:len(totals)-1] {
		// If nearly all of a column's variance was held out, what the
		// subtraction leaves is mostly rounding.
		if sums.At(j, j)-total*total/totals[len(totals)-1] < 1e-3*f.whole.At(j, j) {
			return nil, ErrRefit
		}
	}
	noSpectrum := func() (lsq.Spectrum, error) { return lsq.Spectrum{}, ErrRefit }
	return newTall(sums, f.units, !f.unscaled).solve(ctx, penalties, noSpectrum)
}
