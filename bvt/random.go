package bvt

import (
	"math/rand/v2"
	"sync"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// Each use of randomness has a stream of its own, and each round its own place in
// that stream, so that no result depends on the order in which work is done.
const (
	streamRounds = iota
	streamDesign
	streamTest
	streamPopulation
	streamSplit
	streamSizes
	streamBags
	streamImportance
)

// A draw is a random generator with reusable memory for the sample that it draws.
type draw struct {
	*rand.Rand
	state rand.PCG

	fresh    rowBuffer   // for new rows
	x        [][]float64 // these are for rows picked from a dataset
	y, times []float64
	groups   []string
	taken    map[int]int
}

var draws = sync.Pool{New: func() any { return new(draw) }}

func newDraw(seed, stream, round int) *draw {
	d := new(draw)
	d.reseed(seed, stream, round)
	return d
}

func (d *draw) reseed(seed, stream, round int) {
	if d.Rand == nil {
		d.Rand = rand.New(&d.state)
	}
	high := scramble(scramble(uint64(seed)) + uint64(stream))
	d.state.Seed(high, scramble(high+uint64(round)))
}

// scramble is the SplitMix64 mixing function.
func scramble(v uint64) uint64 {
	v += 0x9e3779b97f4a7c15
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

// pick returns n rows of data, each chosen by row. Like every sample, it is valid
// until the draw's next.
func (d *draw) pick(data Dataset, n int, row func(k int) int) Dataset {
	hasGroups, hasTimes := len(data.Groups) == data.Len(), len(data.Times) == data.Len()
	picked := data
	d.x, d.y = linalg.Sized(d.x, n), linalg.Sized(d.y, n)
	picked.X, picked.Y, picked.Groups, picked.Times = d.x, d.y, nil, nil
	picked.resampled = true
	if hasGroups {
		d.groups = linalg.Sized(d.groups, n)
		picked.Groups = d.groups
	}
	if hasTimes {
		d.times = linalg.Sized(d.times, n)
		picked.Times = d.times
	}
	for k := range n {
		i := row(k)
		d.x[k], d.y[k] = data.X[i], data.Y[i]
		if hasGroups {
			d.groups[k] = data.Groups[i]
		}
		if hasTimes {
			d.times[k] = data.Times[i]
		}
	}
	return picked
}

// bootstrap draws as many rows as there are, with replacement.
func (d *draw) bootstrap(data Dataset) Dataset {
	n := data.Len()
	return d.pick(data, n, func(int) int { return d.IntN(n) })
}

// choose draws n rows without replacement, by a shuffle that stops early and
// remembers only the places that it has changed.
func (d *draw) choose(data Dataset, n int) Dataset {
	if d.taken == nil {
		d.taken = make(map[int]int)
	}
	clear(d.taken)
	at := func(place int) int {
		if row, moved := d.taken[place]; moved {
			return row
		}
		return place
	}
	return d.pick(data, n, func(k int) int {
		place := k + d.IntN(data.Len()-k)
		row := at(place)
		d.taken[place] = at(k)
		return row
	})
}
