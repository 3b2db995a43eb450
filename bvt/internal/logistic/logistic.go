// Package logistic fits binary and multinomial logistic regression.
//
// It takes Newton steps, each found by conjugate gradients from products with
// the data, so the Hessian is never stored and dependent columns do no harm.
package logistic

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/dense"
	"gonum.org/v1/gonum/floats"
)

const maxSteps = 100

type problem struct {
	z       *dense.Matrix // a row for each term
	y       []int
	scores  int       // 1 for two classes, whose first scores 0; else one per class
	penalty []float64 // for each term

	// These have a row for each score and a column for each row of data.
	linear, chance, change *dense.Matrix
}

// Fit minimises the deviance plus Σ penalty[j]·w[j]². Row j of z holds term j, of
// about unit size, for every row of data; y holds classes, each of which occurs.
// The weights come in one row, the log odds of class 1, if there are two classes,
// and otherwise in a row for each class.
func Fit(ctx context.Context, z *dense.Matrix, y []int, classes int, penalty []float64) (weights [][]float64, converged bool, err error) {
	p := problem{z: z, y: y, scores: classes, penalty: penalty}
	if classes == 2 {
		p.scores = 1
	}
	p.linear, p.chance, p.change = dense.New(p.scores, len(y)), dense.New(p.scores, len(y)), dense.New(p.scores, len(y))
	size := p.scores * z.Rows
	w, trial, gradient := make([]float64, size), make([]float64, size), make([]float64, size)
	loss := p.evaluate(w)
	for range maxSteps {
		p.gradient(gradient, w)
		step := p.newton(ctx, gradient)
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		decrease := -floats.Dot(gradient, step)
		if decrease <= 1e-11*(1+loss) {
			// At an optimum the step has shrunk too. On separable classes it
			// has not: the weights would grow for ever, to ever less effect.
			floats.Add(w, step)
			converged = floats.Norm(step, math.Inf(1)) <= 1e-3*(1+floats.Norm(w, math.Inf(1))/10)
			break
		}
		length := 1.0
		for ; length > 1e-10; length /= 2 {
			if next := p.evaluate(floats.AddScaledTo(trial, w, length, step)); next <= loss-1e-4*length*decrease {
				w, trial, loss = trial, w, next
				break
			}
		}
		if length <= 1e-10 {
			break
		}
	}
	return slices.Collect(slices.Chunk(w, z.Rows)), converged, nil
}

// apply sets each row of out to the scores that its part of w gives.
func (p *problem) apply(out *dense.Matrix, w []float64) {
	clear(out.Data)
	for c := range p.scores {
		p.z.Combine(out.Row(c), w[c*p.z.Rows:][:p.z.Rows])
	}
}

// collect sets out to z·change plus the penalty's pull on w.
func (p *problem) collect(out, w []float64) {
	for c := range p.scores {
		out, w := out[c*p.z.Rows:][:p.z.Rows], w[c*p.z.Rows:]
		p.z.Dots(out, 0, p.change.Row(c))
		for j, penalty := range p.penalty {
			out[j] += penalty * w[j]
		}
	}
}

// evaluate returns half the objective at w, and sets the chances there.
func (p *problem) evaluate(w []float64) (loss float64) {
	p.apply(p.linear, w)
	for k, weight := range w {
		loss += p.penalty[k%p.z.Rows] * weight * weight / 2
	}
	all := make([]float64, max(p.scores, 2))
	scored := all[len(all)-p.scores:]
	// One logarithm serves many rows: each sum is from 1 to the class count.
	product := 1.0
	for i, class := range p.y {
		all[0] = 0
		for c := range scored {
			scored[c] = p.linear.At(c, i)
		}
		own := all[class]
		top, sum := Softmax(all)
		loss += top - own
		if product *= sum; product > 1e200 {
			loss, product = loss+math.Log(product), 1
		}
		p.chance.SetColumn(i, scored)
	}
	return loss + math.Log(product)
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

func (p *problem) gradient(out, w []float64) {
	copy(p.change.Data, p.chance.Data)
	for i, class := range p.y {
		if p.scores == 1 {
			p.change.Data[i] -= float64(class)
		} else {
			p.change.Data[class*p.change.Stride+i]--
		}
	}
	p.collect(out, w)
}

// curvature sets out to the Hessian times v.
func (p *problem) curvature(out, v []float64) {
	p.apply(p.change, v)
	mean := p.linear.Row(0) // free until the next evaluate
	clear(mean)
	for c := range p.scores {
		change := p.change.Row(c)
		for i, chance := range p.chance.Row(c) {
			mean[i] += chance * change[i]
		}
	}
	for c := range p.scores {
		change := p.change.Row(c)
		for i, chance := range p.chance.Row(c) {
			change[i] = chance * (change[i] - mean[i])
		}
	}
	p.collect(out, v)
}

// newton solves Hessian·step = −gradient, the more exactly the smaller that is.
func (p *problem) newton(ctx context.Context, gradient []float64) []float64 {
	size, n := len(gradient), float64(len(p.y))
	vector := func() []float64 { return make([]float64, size) }
	step, direction, bent, scaled, scale := vector(), vector(), vector(), vector(), vector()
	for k := range scale {
		scale[k] = 1 / (n/8 + p.penalty[k%p.z.Rows])
	}
	residual := floats.ScaleTo(vector(), -1, gradient)
	squares := floats.Dot(residual, floats.MulTo(direction, scale, residual))
	enough := max(squares*min(0.01, math.Sqrt(squares/n)), 1e-28*n)
	for range 20 + 5*size {
		if squares <= enough || ctx.Err() != nil {
			break
		}
		p.curvature(bent, direction)
		curve := floats.Dot(direction, bent)
		if curve <= 1e-18*n*floats.Dot(direction, direction) {
			break
		}
		floats.AddScaled(step, squares/curve, direction)
		floats.AddScaled(residual, -squares/curve, bent)
		next := floats.Dot(residual, floats.MulTo(scaled, scale, residual))
		floats.AddScaledTo(direction, scaled, next/squares, direction)
		squares = next
	}
	return step
}
