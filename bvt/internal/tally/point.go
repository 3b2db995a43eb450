package tally

import "gonum.org/v1/gonum/floats"

// A point decomposes one learner's error at one test point after another. Each
// method also sets without to the parts with each group left out.
type point struct {
	*Tally
	learner int
	without []Parts

	sums                 [][2]float64 // by group: Σd and Σd² about the overall mean
	votes, rest, chances []float64    // by class
}

func (p *point) squared(i int, truth Truth) (mean float64, parts Parts) {
	rounds, origin := float64(p.rounds), p.Groups[0].cell(p.learner, i)[0]
	var loss, squares float64
	for g := range p.Groups {
		cell := p.Groups[g].cell(p.learner, i)
		mean += p.Groups[g].size()*(cell[0]-origin) + cell[1]
		loss += cell[3]
	}
	mean = origin + mean/rounds
	for g := range p.Groups {
		cell, size := p.Groups[g].cell(p.learner, i), p.Groups[g].size()
		offset := cell[0] - mean
		p.sums[g] = [2]float64{cell[1] + size*offset, cell[2] + offset*(2*cell[1]+size*offset)}
		squares += p.sums[g][1]
	}
	// The mean of n fits is itself noisy, which adds variance/n to its squared
	// distance from the truth; that is taken off.
	decompose := func(n, sum, squares, loss float64) Parts {
		each := 1 / n
		bias, variance := mean-truth.Best[i]+sum*each, (squares-sum*sum*each)/(n-1)
		if variance < 0 {
			variance = 0
		}
		bias2 := bias*bias - variance*each
		return Parts{bias2, variance, truth.Variance, bias2 + truth.Variance, loss * each}
	}
	for g, sums := range p.sums {
		p.without[g] = decompose(rounds-p.Groups[g].size(), -sums[0], squares-sums[1], loss-p.Groups[g].cell(p.learner, i)[3])
	}
	return mean, decompose(rounds, 0, squares, loss)
}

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
		cell := p.Groups[g].cell(p.learner, i)
		floats.Add(p.votes, cell[:p.classes])
		loss += cell[p.classes]
	}
	for g := range p.Groups {
		cell := p.Groups[g].cell(p.learner, i)
		p.without[g] = domingos(floats.SubTo(p.rest, p.votes, cell[:p.classes]), p.chances, best, loss-cell[p.classes])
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
