package logistic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

const blockRows = 192

// A problem gives the objective and its derivatives, each in one pass over the data.
// Vectors of weights hold one score's terms after another's.
type problem struct {
	rows, terms int       // the last term is the intercept
	scores      int       // 1 for two classes, whose first scores 0; else one per class
	penalty     []float64 // for each term
	blocks      []block
	err         error // why a pass was cut short
}

// A block is some rows, few enough to stay in cache. Each is a column of the matrices.
type block struct {
	y      []int
	z      linalg.Matrix // by term
	chance linalg.Matrix // by score, at the weights last evaluated
}

func newProblem(x [][]float64, scaler linalg.Scaler, y []int, classes int, penalty []float64) *problem {
	p := &problem{rows: len(y), terms: len(penalty) + 1, scores: classes, penalty: append(slices.Clone(penalty), 0)}
	if classes == 2 {
		p.scores = 1
	}
	for from := 0; from < len(y); from += blockRows {
		b := block{y: y[from:min(from+blockRows, len(y))]}
		b.z.Resize(p.terms, len(b.y))
		scaler.Columns(&b.z, 0, x[from:][:len(b.y)])
		floats.AddConst(1, b.z.Row(p.terms-1))
		p.blocks = append(p.blocks, b)
	}
	return p
}

// A pass is one goroutine's sums and scratch memory.
type pass struct {
	sums, scratch, other linalg.Matrix
	loss                 float64
}

// sum visits every block, and returns the total of the passes.
func (p *problem) sum(ctx context.Context, rows int, visit func(*pass, *block)) *pass {
	passes := make([]pass, min(parallel.Parts(len(p.blocks), 1+1024/(p.terms*p.scores)), 16))
	for k := range passes {
		passes[k].sums.Reset(rows, p.terms)
	}
	err := parallel.Spans(ctx, len(p.blocks), len(passes), func(ctx context.Context, part, from, to int) error {
		for k := from; k < to && ctx.Err() == nil; k++ {
			visit(&passes[part], &p.blocks[k])
		}
		return ctx.Err()
	})
	p.err = cmp.Or(p.err, err)
	for _, other := range passes[1:] {
		floats.Add(passes[0].sums.Data, other.sums.Data)
		passes[0].loss += other.loss
	}
	return &passes[0]
}

// score sets each row of out to the scores that that row of w gives.
func score(out *linalg.Matrix, b *block, w *linalg.Matrix) {
	if w.Rows > 1 {
		out.Mul(w, &b.z)
		return
	}
	out.Reset(1, len(b.y))
	b.z.Combine(out.Row(0), w.Row(0))
}

func (p *problem) byScore(w []float64) *linalg.Matrix {
	m := linalg.New(p.scores, p.terms)
	for c := range p.scores {
		copy(m.Row(c), w[c*p.terms:])
	}
	return m
}

// collect adds each term's product with each row of scratch to the sums.
func (s *pass) collect(b *block) {
	s.other.Resize(1, b.z.Rows)
	for c := range s.scratch.Rows {
		b.z.Dots(s.other.Row(0), 0, s.scratch.Row(c))
		floats.Add(s.sums.Row(c), s.other.Row(0))
	}
}

// penalised returns the sums plus the penalty's pull on w.
func (p *problem) penalised(s *pass, w []float64) []float64 {
	out := make([]float64, len(w))
	for k, weight := range w {
		out[k] = s.sums.At(k/p.terms, k%p.terms) + p.penalty[k%p.terms]*weight
	}
	return out
}

// evaluate returns half the objective at w and its gradient, and sets the chances.
func (p *problem) evaluate(ctx context.Context, w []float64) (loss float64, gradient []float64) {
	weights := p.byScore(w)
	total := p.sum(ctx, p.scores, func(s *pass, b *block) {
		score(&b.chance, b, weights)
		s.scratch.Resize(p.scores, len(b.y))
		all := make([]float64, max(p.scores, 2))
		first := len(all) - p.scores
		// One logarithm serves many rows: each sum is from 1 to the class count.
		product := 1.0
		for i, class := range b.y {
			all[0] = 0
			for c := range p.scores {
				all[first+c] = b.chance.At(c, i)
			}
			own := all[class]
			top, sum := Softmax(all)
			s.loss += top - own
			product *= sum
			if product > 1e200 {
				s.loss, product = s.loss+math.Log(product), 1
			}
			b.chance.SetColumn(i, all[first:])
			all[class]--
			s.scratch.SetColumn(i, all[first:])
		}
		s.loss += math.Log(product)
		s.collect(b)
	})
	for k, weight := range w {
		total.loss += p.penalty[k%p.terms] * weight * weight / 2
	}
	return total.loss, p.penalised(total, w)
}

// curvature returns the Hessian times v.
func (p *problem) curvature(ctx context.Context, v []float64) []float64 {
	direction := p.byScore(v)
	return p.penalised(p.sum(ctx, p.scores, func(s *pass, b *block) {
		score(&s.scratch, b, direction)
		var mean [blockRows]float64
		for c := range p.scores {
			change := s.scratch.Row(c)
			for i, chance := range b.chance.Row(c) {
				mean[i] += chance * change[i]
			}
		}
		for c := range p.scores {
			change := s.scratch.Row(c)
			for i, chance := range b.chance.Row(c) {
				change[i] = chance * (change[i] - mean[i])
			}
		}
		s.collect(b)
	}), v)
}

// crossProducts returns the lower triangle of the Hessian's blocks, averaged over
// the scores and without the penalty.
func (p *problem) crossProducts(ctx context.Context) *linalg.Matrix {
	return &p.sum(ctx, p.terms, func(s *pass, b *block) {
		var weight, zeros [blockRows]float64
		for c := range p.scores {
			for i, chance := range b.chance.Row(c) {
				weight[i] += chance * (1 - chance) / float64(max(p.scores-1, 1))
			}
		}
		for i := range b.y {
			weight[i] = math.Sqrt(weight[i])
		}
		terms := make([][]float64, p.terms)
		for j := range terms {
			terms[j] = b.z.Row(j)
		}
		s.scratch.Resize(len(b.y), p.terms)
		linalg.Scaler{Shift: zeros[:len(b.y)], Factor: weight[:]}.Columns(&s.scratch, 0, terms)
		s.sums.AddGram(&s.scratch)
	}).sums
}
