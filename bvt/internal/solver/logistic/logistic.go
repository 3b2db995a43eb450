// Package logistic fits binary and multinomial logistic regression.
//
// It takes Newton steps, each found by conjugate gradients from products with
// the data, so the Hessian is never stored and dependent columns do no harm. With
// few terms, their weighted cross products precondition the search: that is exact
// for two classes, and close for more.
package logistic

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

const (
	maxSteps = 100
	thinning = 8 // a rough fit uses one row in so many
)

// Fit minimises the deviance plus Σ penalty[j]·w[j]² over the weights of x as scaled
// by scaler. y holds classes, each of which occurs. The weights come in one row,
// the log odds of class 1, if there are two classes, and otherwise in a row for
// each class. Each row ends with its intercept.
func Fit(ctx context.Context, x [][]float64, scaler linalg.Scaler, y []int, classes int, penalty []float64) (
	weights [][]float64, converged bool, err error,
) {
	p := newProblem(x, scaler, y, classes, penalty)
	w, trial := make([]float64, p.scores*p.terms), make([]float64, p.scores*p.terms)
	if len(y) >= thinning*8*len(w) && len(y) > 2000 {
		copy(w, roughFit(ctx, x, scaler, y, classes, penalty))
	}
	loss, gradient := p.evaluate(ctx, w)
	var precondition func([]float64) []float64
	decrease := math.Inf(1)
	for range maxSteps {
		if precondition == nil || decrease > loss/20 { // near the optimum, the Hessian hardly changes
			precondition = p.preconditioner(ctx)
		}
		step := p.newton(ctx, gradient, precondition)
		if p.err != nil {
			return nil, false, p.err
		}
		decrease = -floats.Dot(gradient, step)
		if decrease <= 1e-11*(1+loss) {
			// At an optimum the step has shrunk too. On separable classes it
			// has not: the weights would grow for ever, to ever less effect.
			floats.Add(w, step)
			converged = floats.Norm(step, math.Inf(1)) <= 1e-3*(1+floats.Norm(w, math.Inf(1))/10)
			break
		}
		length := 1.0
		for ; length > 1e-10; length /= 2 {
			next, slope := p.evaluate(ctx, floats.AddScaledTo(trial, w, length, step))
			if next <= loss-1e-4*length*decrease {
				w, trial, loss, gradient = trial, w, next, slope
				break
			}
		}
		if length <= 1e-10 {
			break
		}
	}
	return slices.Collect(slices.Chunk(w, p.terms)), converged, p.err
}

// roughFit returns weights to start from, for a fraction of the cost of the steps
// that they save; or nil.
func roughFit(ctx context.Context, x [][]float64, scaler linalg.Scaler, y []int, classes int,
	penalty []float64,
) []float64 {
	var someX [][]float64
	var someY []int
	for i := 0; i < len(y); i += thinning {
		someX, someY = append(someX, x[i]), append(someY, y[i])
	}
	if len(slices.Compact(slices.Sorted(slices.Values(someY)))) < classes {
		return nil
	}
	// Some penalty keeps a term that is rare in these rows from running away.
	thinned := make([]float64, len(penalty))
	for j := range thinned {
		thinned[j] = max(penalty[j]/thinning, 0.1)
	}
	weights, converged, _ := Fit(ctx, someX, scaler, someY, classes, thinned)
	if !converged {
		return nil
	}
	return slices.Concat(weights...)
}

// newton solves Hessian·step = −gradient, the more exactly the smaller that is.
func (p *problem) newton(ctx context.Context, gradient []float64, precondition func([]float64) []float64) []float64 {
	size, n := len(gradient), float64(p.rows)
	step, residual := make([]float64, size), floats.ScaleTo(make([]float64, size), -1, gradient)
	direction := precondition(residual)
	squares := floats.Dot(residual, direction)
	enough := max(squares*min(0.1, max(math.Sqrt(squares/n), 1e-4)), 1e-28*n)
	for range 20 + 5*size {
		if squares <= enough || p.err != nil {
			break
		}
		bent := p.curvature(ctx, direction)
		curve := floats.Dot(direction, bent)
		if curve <= 1e-18*n*floats.Dot(direction, direction) {
			break
		}
		floats.AddScaled(step, squares/curve, direction)
		floats.AddScaled(residual, -squares/curve, bent)
		scaled := precondition(residual)
		next := floats.Dot(residual, scaled)
		floats.AddScaledTo(direction, scaled, next/squares, direction)
		squares = next
	}
	return step
}

// preconditioner returns a rough inverse of the Hessian. It treats all classes
// alike, which keeps their weights summing to zero.
func (p *problem) preconditioner(ctx context.Context) func(v []float64) []float64 {
	if p.terms > 256 || p.terms > p.rows {
		return func(v []float64) []float64 {
			v = slices.Clone(v)
			for k := range v {
				v[k] /= float64(p.rows)/8 + p.penalty[k%p.terms]
			}
			return v
		}
	}
	var factor linalg.Cholesky
	products := p.crossProducts(ctx)
	floor := 1e-9*products.At(p.terms-1, p.terms-1) + 1e-100
	for j, penalty := range p.penalty {
		row, extra := products.Row(j), floor
		for extra < 1e100 && !factor.Append(slices.Clone(row[:j]), row[j]+penalty+extra, 0) {
			extra *= 1000
		}
		if factor.Len() == j {
			return slices.Clone
		}
	}
	return func(v []float64) []float64 {
		v = slices.Clone(v)
		for part := range slices.Chunk(v, p.terms) {
			factor.Solve(part)
		}
		return v
	}
}

// Softmax turns scores into probabilities. It returns the top score, and the sum
// of exp(score − top).
func Softmax(scores []float64) (top, sum float64) {
	top = slices.Max(scores)
	for c, score := range scores {
		scores[c] = 1
		if score != top {
			scores[c] = math.Exp(score - top)
		}
		sum += scores[c]
	}
	for c := range scores {
		scores[c] /= sum
	}
	return top, sum
}
