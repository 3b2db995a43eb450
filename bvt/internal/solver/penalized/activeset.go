package penalized

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// An activeSet solves the lasso and the elastic net. Given which weights are not
// zero, and their signs, the optimum solves a linear system. So it steps towards
// that solution, drops any weight that reaches zero on the way, admits the
// features whose gradient exceeds the threshold, and repeats. Every round lowers
// the objective, and the last is exact however correlated the features are.
type activeSet struct {
	system
	threshold, ridge float64

	active         []int
	weights, signs []float64 // of the active features
	factor         linalg.Cholesky
	dual           bool // solveDual has taken over, and only active and weights are kept up

	isActive         []bool
	length, gradient []float64
	rounding         float64 // the error in a gradient, per unit of length

	violators []int
	scratch   []float64
}

func newActiveSet(sys system) *activeSet {
	width := len(sys.target)
	s := &activeSet{system: sys, threshold: floats.Norm(sys.target, math.Inf(1)), isActive: make([]bool, width)}
	s.length, s.gradient, s.scratch = make([]float64, width), make([]float64, width), make([]float64, width)
	for j, squares := range sys.squares {
		s.length[j] = math.Sqrt(squares)
	}
	if w, isWide := sys.design.(*wide); isWide {
		w.restart(sys.target)
	}
	return s
}

// moveTo solves for a new penalty, starting from the last solution.
func (s *activeSet) moveTo(ctx context.Context, threshold, ridge float64) (converged bool) {
	if ridge != s.ridge {
		s.ridge = ridge
		s.refactor()
	}
	// A long way is faster in stages, which admit few features by mistake.
	for stages := 0; stages < 20 && s.threshold/2 > threshold && !s.dual; stages++ {
		s.threshold /= 2
		s.optimise(ctx)
	}
	s.threshold = threshold
	return s.optimise(ctx)
}

func (s *activeSet) refactor() {
	if s.dual {
		return
	}
	s.factor.Clear()
	for _, j := range s.active {
		s.extend(j, true)
	}
}

func (s *activeSet) optimise(ctx context.Context) (converged bool) {
	w, isWide := s.design.(*wide)
	for range 1000 + 10*len(s.target) {
		s.dual = s.dual || isWide && s.ridge > 0 && len(s.active) > max(3*len(w.y), 100)
		if s.dual {
			return w.solveDual(ctx, s)
		}
		s.settle()
		s.violators = s.violators[:0]
		for _, j := range s.correlate(s) {
			if s.violates(j) {
				s.violators = append(s.violators, j)
			}
		}
		if len(s.violators) == 0 {
			return true
		}
		if ctx.Err() != nil {
			break
		}
		s.admit()
	}
	s.settle()
	return false
}

func (s *activeSet) violates(j int) bool {
	return math.Abs(s.gradient[j]) > s.threshold+s.rounding*s.length[j]
}

// settle finds the optimum over the active features that keeps their signs.
func (s *activeSet) settle() {
	for {
		goal := s.scratch[:len(s.active)]
		for k, j := range s.active {
			goal[k] = s.target[j] - s.threshold*s.signs[k]
		}
		s.factor.Solve(goal)
		blocked, share := -1, math.Inf(1)
		for k, to := range goal {
			if to*s.signs[k] < 0 {
				// Of newcomers, which block at once, the weakest goes first.
				if reach := max(s.weights[k]/(s.weights[k]-to), 0); reach <= share {
					blocked, share = k, reach
				}
			}
		}
		if blocked < 0 {
			copy(s.weights, goal)
			break
		}
		for k, to := range goal {
			s.weights[k] += share * (to - s.weights[k])
		}
		s.isActive[s.active[blocked]] = false
		s.active = slices.Delete(s.active, blocked, blocked+1)
		s.weights = slices.Delete(s.weights, blocked, blocked+1)
		s.signs = slices.Delete(s.signs, blocked, blocked+1)
		s.factor.Delete(blocked)
	}
	size := math.Sqrt(s.total)
	for k, j := range s.active {
		size += math.Abs(s.weights[k]) * s.length[j]
	}
	s.rounding = 1e-14 * size
}

// admit makes the strongest violators active.
func (s *activeSet) admit() {
	slices.SortFunc(s.violators, func(a, b int) int {
		return cmp.Compare(math.Abs(s.gradient[b]), math.Abs(s.gradient[a]))
	})
	for k, j := range s.violators[:min(len(s.violators), 4+len(s.active)/4)] {
		independent := s.extend(j, k == 0)
		if independent || k == 0 {
			s.active, s.isActive[j] = append(s.active, j), true
			s.weights, s.signs = append(s.weights, 0), append(s.signs, math.Copysign(1, s.gradient[j]))
		}
		if !independent {
			return
		}
	}
}

// extend adds feature j to the factor if it is independent of those there. With
// force it adds a dependent one too, on a tiny pivot: the next step then runs
// along the dependence until some other weight reaches zero, which swaps the two.
func (s *activeSet) extend(j int, force bool) (independent bool) {
	others, diagonal := s.active[:s.factor.Len()], s.squares[j]+s.ridge
	products, floor := s.scratch[:len(others)], 1e-14*diagonal
	s.products(products, j, others)
	if s.factor.Append(products, diagonal, floor) {
		return true
	}
	if force {
		diagonal = floats.Dot(products, products)*(1+1e-14) + floor
		s.products(products, j, others)
		s.factor.Append(products, diagonal, 0)
	}
	return false
}
