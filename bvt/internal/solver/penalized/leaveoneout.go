package penalized

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/lsq"
	"github.com/bvtlab/bvtlab/internal/progress"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LeaveOneOut validates ridge at each penalty, and least squares at 0, from one
// decomposition: the held-out residual is the plain one over 1 − leverage.
//
// predictions[l][i] is that at row i of the fit to all other rows. It is NaN where
// the row has so much leverage that it needs a real refit. rss is that of each fit
// to all rows, as in Fits.
func LeaveOneOut(ctx context.Context, x [][]float64, y, penalties []float64, unscaled bool) (
	predictions [][]float64, rss []float64, err error,
) {
	bar := progress.Start(ctx, "leave-one-out", len(x))
	defer bar.Done()
	u, y, err := measure(x, y, unscaled)
	if err != nil {
		return nil, nil, err
	}
	ridges := make([]float64, len(penalties))
	for l, penalty := range penalties {
		_, ridges[l] = u.convert(Penalty{L2: penalty})
	}
	spectrum, err := decompose(ctx, x, y, u, slices.Min(ridges))
	if err != nil {
		return nil, nil, err
	}
	total := floats.Dot(y, y)
	for _, ridge := range ridges {
		predictions = append(predictions, make([]float64, len(x)))
		rss = append(rss, u.rss(total, total-spectrum.Explained(ridge)))
	}

	h := newHat(spectrum, ridges, len(x), !unscaled)
	parts := parallel.Parts(len(x), 4*blockRows)
	err = parallel.Spans(ctx, len(x), parts, func(ctx context.Context, _, from, to int) error {
		b := heldBlocks.Get().(*heldBlock)
		defer heldBlocks.Put(b)
		for ; from < to && ctx.Err() == nil; from += blockRows {
			end := min(from+blockRows, to)
			b.z.Resize(len(x[0]), end-from)
			u.scaler.Columns(&b.z, 0, x[from:end])
			h.apply(ctx, b)
			for l := range predictions {
				for i, target := range y[from:end] {
					predictions[l][from+i] = u.yMean + u.yUnit*h.heldOut(target, b.fitted.At(l, i), b.leverage.At(l, i))
				}
			}
			bar.Add(end - from)
		}
		return ctx.Err()
	})
	return predictions, rss, err
}

// decompose returns the spectrum: from cross products if they are accurate at the
// least penalty, since that is several times faster.
func decompose(ctx context.Context, x [][]float64, y []float64, u units, least float64) (lsq.Spectrum, error) {
	width := len(x[0])
	if width == 0 {
		return lsq.Spectrum{Vectors: linalg.New(0, 0)}, nil
	}
	if len(x) <= width {
		if spectrum, ok := wideSpectrum(ctx, x, y, u); ok {
			return spectrum, nil
		}
		return lsq.NewSpectrum(ctx, x, u.scaler, y)
	}
	sums, err := crossProducts(ctx, x, y, u.scaler)
	if err != nil {
		return lsq.Spectrum{}, err
	}
	target := newTall(sums, u, false).target
	values, vectors := eigen(ctx, sums, least)
	if values == nil {
		return lsq.NewSpectrum(ctx, x, u.scaler, y)
	}
	spectrum := lsq.Spectrum{Vectors: vectors, Squares: values, Target: make([]float64, width)}
	vectors.Dots(spectrum.Target, 0, target)
	return spectrum, nil
}

// wideSpectrum finds the spectrum from ZZᵀ, whose eigenvalues are the same.
func wideSpectrum(ctx context.Context, x [][]float64, y []float64, u units) (lsq.Spectrum, bool) {
	s, release := newWide(x, y, u)
	defer release()
	w := s.design.(*wide)
	// Rows of such data all have a leverage near 1, so every digit counts.
	values, left := eigen(ctx, w.allRowProducts(), 0)
	if values == nil {
		return lsq.Spectrum{}, false
	}
	var z linalg.Matrix
	z.Transpose(w.columns)
	spectrum := lsq.Spectrum{Vectors: new(linalg.Matrix), Squares: values, Target: make([]float64, len(values))}
	spectrum.Vectors.Mul(left, &z)
	for k, value := range values {
		floats.Scale(1/math.Sqrt(value), spectrum.Vectors.Row(k))
	}
	spectrum.Vectors.Dots(spectrum.Target, 0, s.target)
	return spectrum, true
}

// eigen returns the eigenvalues of a, given its lower triangle, and an eigenvector in
// each row; or nothing if a + shift·I is ill-conditioned, or ctx has ended.
func eigen(ctx context.Context, a *linalg.Matrix, shift float64) ([]float64, *linalg.Matrix) {
	symmetric := mat.NewSymDense(a.Rows, nil)
	for i := range a.Rows {
		for j, v := range a.Row(i)[:i+1] {
			symmetric.SetSym(j, i, v)
		}
	}
	var decomposition mat.EigenSym
	converged := false
	err := parallel.Factorise(ctx, a.Rows, func() { converged = decomposition.Factorize(symmetric, true) })
	if err != nil || !converged {
		return nil, nil
	}
	values, vectors := decomposition.Values(nil), linalg.New(a.Rows, a.Rows)
	if largest := values[a.Rows-1]; (values[0]+shift)*worstCondition/100 <= largest || largest == 0 {
		return nil, nil
	}
	for k := range values {
		mat.Col(vectors.Row(k), k, decomposition.RawQ())
	}
	return values, vectors
}

// Freedom returns the effective degrees of freedom of ridge, its intercept included.
func Freedom(ctx context.Context, x [][]float64, y []float64, penalty float64, unscaled bool) (float64, error) {
	u, y, err := measure(x, y, unscaled)
	if err != nil {
		return 0, err
	}
	_, ridge := u.convert(Penalty{L2: penalty})
	spectrum, err := decompose(ctx, x, y, u, ridge)
	freedom := 1.0
	for _, square := range spectrum.Squares {
		freedom += square / (square + ridge)
	}
	return freedom, err
}
