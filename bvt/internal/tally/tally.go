// Package tally sums the predictions of many refits, in memory that does not
// grow with their number, and turns the sums into bias, variance and noise.
//
// Rounds are dealt into groups. Each group is one job for one core, and leaving
// out one group at a time gives jackknife standard errors.
package tally

import (
	"sync"

	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Parts are as in package bvt.
type Parts struct{ Bias2, Variance, Noise, Bias2PlusNoise, Total float64 }

// Truth is what is known at the test points.
type Truth struct {
	Best     []float64   // the noise-free target, or the likeliest class
	Variance float64     // of the noise on a numeric target
	Chances  [][]float64 // of each class; nil if Best is certain
	// Sampled says that the points are a random sample, whose luck adds to the
	// standard error of an average over them.
	Sampled bool
}

// A Tally holds, for each group, learner and point, the sum of the losses and then
// the votes for each class or, for a numeric target, the fields below.
type Tally struct {
	Groups          []Group
	rounds, classes int
}

// The fields of a tally.
const (
	fieldLoss    = iota
	fieldVotes                     // of class 0; those of the other classes follow
	fieldOrigin  = fieldVotes      // the group's first prediction
	fieldSum     = fieldOrigin + 1 // of the differences from it
	fieldSquares = fieldOrigin + 2
)

// A Group sums the rounds from From and up to To.
type Group struct {
	From, To int

	learners, points, width int
	classes                 bool
	cells                   []float64 // by learner, field and point
	unused                  []float64
	train                   []float64 // by learner
}

// New returns an empty tally, for at least 3 rounds. classes is 0 for a numeric
// target.
func New(rounds, learners, points, classes int) *Tally {
	const budget = 1 << 24 // values in all
	width := 4
	if classes > 0 {
		width = classes + 1
	}
	count := min(max(rounds/10, 20), 64, max(budget/(learners*points*width), 8), rounds)
	t := &Tally{make([]Group, count), rounds, classes}
	for g := range t.Groups {
		t.Groups[g] = Group{
			From: g * rounds / count, To: (g + 1) * rounds / count,
			learners: learners, points: points, width: width, classes: classes > 0,
		}
	}
	return t
}

var spareCells = sync.Pool{New: func() any { return new([]float64) }}

// Release gives up the tally's memory, for the next one to use.
func (t *Tally) Release() {
	for _, g := range t.Groups {
		spareCells.Put(new(g.cells))
	}
	t.Groups = nil
}

// Add records one round's predictions, a row for each learner, at the points from
// first on, and their losses against targets.
func (g *Group) Add(round, first int, predictions *linalg.Matrix, targets []float64) {
	if g.cells == nil {
		g.cells = linalg.Sized(*spareCells.Get().(*[]float64), g.learners*g.points*g.width)
		clear(g.cells)
	}
	g.unused = linalg.Sized(g.unused, len(targets))
	for l := range g.learners {
		row, loss := predictions.Row(l), g.field(l, fieldLoss)[first:]
		if g.classes {
			for i, class := range row {
				g.field(l, fieldVotes+int(class))[first+i]++
				if class != targets[i] {
					loss[i]++
				}
			}
			continue
		}
		origin := g.field(l, fieldOrigin)[first:]
		if round == g.From {
			copy(origin, row)
		}
		linalg.Moments(g.field(l, fieldSum)[first:][:len(row)], g.field(l, fieldSquares)[first:], row, origin)
		linalg.Moments(g.unused, loss, row, targets)
	}
}

// AddTrain records one round's training error for each learner.
func (g *Group) AddTrain(errors []float64) {
	if g.train == nil {
		g.train = make([]float64, g.learners)
	}
	floats.Add(g.train, errors)
}

func (g *Group) size() float64 { return float64(g.To - g.From) }

func (g *Group) field(learner, field int) []float64 {
	return g.cells[(learner*g.width+field)*g.points:][:g.points]
}

// A Summary is the decomposition of one learner, averaged over the points.
type Summary struct {
	Parts, SE      Parts
	Train, TrainSE float64
	// Under 0-1 loss: the unsigned variance and noise, and the variance's
	// effect at unbiased and at biased points.
	Variance, Harmful, Helpful, Noise float64
}

// Summarise decomposes one learner's error. It passes each point's mean or most
// frequent prediction, parts and standard errors to visit.
func (t *Tally) Summarise(learner int, truth Truth, visit func(point int, centre float64, parts, se Parts)) Summary {
	var s Summary
	rounds, points, groups := float64(t.rounds), len(truth.Best), len(t.Groups)
	p := point{
		Tally: t, learner: learner,
		without: make([]Parts, groups), spreads: make([]spread, groups), divisors: make([]divisors, groups),
	}
	// The weights make the jackknife exact for a mean, even with uneven groups.
	weights := make([]float64, groups)
	for g := range weights {
		size := t.Groups[g].size()
		weights[g], p.divisors[g] = (rounds-size)*(rounds-size)/(size*rounds*float64(groups-1)), newDivisors(rounds-size)
	}
	p.votes, p.rest, p.chances = make([]float64, t.classes), make([]float64, t.classes), make([]float64, t.classes)
	all, without, share := make([]Parts, points), make([]Parts, groups), 1/float64(points)
	for i := range all {
		var centre float64
		if t.classes == 0 {
			centre, all[i] = p.squared(i, truth)
		} else {
			centre, all[i] = p.zeroOne(i, truth)
			s.Variance += share * (1 - p.votes[int(centre)]/rounds)
			s.Noise += share * (1 - slices.Max(p.chances))
			s.Harmful += share * max(all[i].Variance, 0)
			s.Helpful += share * max(-all[i].Variance, 0)
		}
		var squares Parts
		for g := range p.without {
			without[g].add(&p.without[g], share)
			squares.addSquare(&p.without[g], &all[i], weights[g])
		}
		s.Parts.add(&all[i], share)
		visit(i, centre, all[i], squares.root())
	}

	var squares Parts
	for g := range without {
		squares.addSquare(&without[g], &s.Parts, weights[g])
	}
	if truth.Sampled && points > 1 {
		for i := range all {
			squares.addSquare(&all[i], &s.Parts, share/float64(points-1))
		}
	}
	s.SE = squares.root()

	train := make([]float64, groups)
	for g := range train {
		weights[g] = t.Groups[g].size()
		train[g] = t.Groups[g].train[learner] / weights[g]
	}
	mean, variance := stat.PopMeanVariance(train, weights)
	s.Train, s.TrainSE = mean, math.Sqrt(max(variance, 0)/float64(groups-1))
	return s
}

func (p *Parts) add(q *Parts, weight float64) {
	p.Bias2 += weight * q.Bias2
	p.Variance += weight * q.Variance
	p.Noise += weight * q.Noise
	p.Bias2PlusNoise += weight * q.Bias2PlusNoise
	p.Total += weight * q.Total
}

// addSquare adds weight·(a − b)².
func (p *Parts) addSquare(a, b *Parts, weight float64) {
	square := func(d float64) float64 { return weight * d * d }
	p.Bias2 += square(a.Bias2 - b.Bias2)
	p.Variance += square(a.Variance - b.Variance)
	p.Noise += square(a.Noise - b.Noise)
	p.Bias2PlusNoise += square(a.Bias2PlusNoise - b.Bias2PlusNoise)
	p.Total += square(a.Total - b.Total)
}

func (p *Parts) root() Parts {
	return Parts{
		math.Sqrt(p.Bias2), math.Sqrt(p.Variance), math.Sqrt(p.Noise), math.Sqrt(p.Bias2PlusNoise), math.Sqrt(p.Total),
	}
}
