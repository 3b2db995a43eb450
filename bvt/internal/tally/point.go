package tally

import "gonum.org/v1/gonum/floats"

// A point decomposes one learner's error at one test point after another. Each
// method also sets without to the parts with each group left out.
type point struct {
	*Tally
	learner int
	without []Parts

	spreads              []spread   // by group
	divisors             []divisors // by group left out
	votes, rest, chances []float64  // by class
}

// cell returns a group's fields at point i, which lie a stride of points apart.
func (p *point) cell(g, i int) (fields []float64, stride int) {
	group := &p.Groups[g]
	return group.cells[p.learner*group.width*group.points+i:], group.points
}

// A spread is the sum of some predictions' differences from a centre, the sum of
// their squares, and the sum of their losses.
type spread struct{ centre, sum, squares, loss float64 }

func (p *point) squared(i int, truth Truth) (mean float64, parts Parts) {
	var all spread
	for g := range p.spreads {
		fields, stride := p.cell(g, i)
		s := spread{
			fields[fieldOrigin*stride], fields[fieldSum*stride], fields[fieldSquares*stride], fields[fieldLoss*stride],
		}
		p.spreads[g] = s
		all.sum += p.Groups[g].size()*(s.centre-p.spreads[0].centre) + s.sum
		all.loss += s.loss
	}
	mean = p.spreads[0].centre + all.sum/float64(p.rounds)
	for g := range p.spreads {
		s, size := &p.spreads[g], p.Groups[g].size()
		offset := s.centre - mean
		s.sum, s.squares = s.sum+size*offset, s.squares+offset*(2*s.sum+size*offset)
		all.squares += s.squares
	}
	// The mean of n fits is itself noisy, which adds variance/n to its squared
	// distance from the truth; that is taken off.
	bias, noise := mean-truth.Best[i], truth.Variance
	decompose := func(parts *Parts, over divisors, sum, squares, loss float64) {
		shift := sum * over.n
		variance := (squares - sum*shift) * over.nLess1
		if variance < 0 {
			variance = 0
		}
		bias2 := (bias+shift)*(bias+shift) - variance*over.n
		parts.Bias2, parts.Variance, parts.Noise = bias2, variance, noise
		parts.Bias2PlusNoise, parts.Total = bias2+noise, loss*over.n
	}
	for g := range p.spreads {
		s := &p.spreads[g]
		decompose(&p.without[g], p.divisors[g], -s.sum, all.squares-s.squares, all.loss-s.loss)
	}
	decompose(&parts, newDivisors(float64(p.rounds)), 0, all.squares, all.loss)
	return mean, parts
}

// divisors are 1/n and 1/(n−1).
type divisors struct{ n, nLess1 float64 }

func newDivisors(n float64) divisors { return divisors{1 / n, 1 / (n - 1)} }

func (p *point) zeroOne(i int, truth Truth) (mode float64, parts Parts) {
	best := int(truth.Best[i])
	if truth.Chances != nil {
		copy(p.chances, truth.Chances[i])
	} else {
		clear(p.chances)
		p.chances[best] = 1
	}
	clear(p.votes)
	loss := 0.0
	for g := range p.Groups {
		fields, stride := p.cell(g, i)
		for class := range p.votes {
			p.votes[class] += fields[(fieldVotes+class)*stride]
		}
		loss += fields[fieldLoss*stride]
	}
	for g := range p.Groups {
		fields, stride := p.cell(g, i)
		for class, votes := range p.votes {
			p.rest[class] = votes - fields[(fieldVotes+class)*stride]
		}
		p.without[g] = domingos(p.rest, p.chances, best, loss-fields[fieldLoss*stride])
	}
	return float64(floats.MaxIdx(p.votes)), domingos(p.votes, p.chances, best, loss)
}

// domingos returns the terms of loss = c₁·noise + bias + c₂·variance, with their
// factors, from "A Unified Bias-Variance Decomposition" (Domingos, 2000).
func domingos(votes, chances []float64, best int, loss float64) Parts {
	n := floats.Sum(votes)
	right := votes[best] / n
	// Noise costs a fit that picks the best class, and can save one that does not.
	parts := Parts{Variance: 1 - right, Noise: right - floats.Dot(votes, chances)/n, Total: loss / n}
	if floats.MaxIdx(votes) != best {
		parts.Bias2, parts.Variance = 1, -right
	}
	parts.Bias2PlusNoise = parts.Bias2 + parts.Noise
	return parts
}
