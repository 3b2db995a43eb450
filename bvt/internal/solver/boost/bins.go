package boost

import (
	"context"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/parallel"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

const (
	// MaxBins is the most that a feature has. Bin 0 holds its gaps, or its rarest levels.
	MaxBins = 256
	// The bins of a row in this many adjacent features share one word.
	groupSize = 4
)

// A feature is the meaning of one feature's bins.
type feature struct {
	bins   int
	edges  []float64 // for a number: edges[b] lies between bin b and the next
	levels [][]int32 // for a category: those in each bin
}

// binned is data reduced to the bin of each value.
type binned struct {
	features []feature
	groups   [][]uint32 // by group of features, and then row
}

func newBinned(ctx context.Context, data tree.Data) (*binned, error) {
	sorted, err := tree.Sort(ctx, data)
	if err != nil {
		return nil, err
	}
	width := len(data.X[0])
	b := &binned{make([]feature, width), make([][]uint32, (width+groupSize-1)/groupSize)}
	return b, parallel.Run(ctx, len(b.groups), func(_ context.Context, group int) error {
		b.groups[group] = make([]uint32, len(data.X))
		for j := group * groupSize; j < min((group+1)*groupSize, width); j++ {
			c := column{sorted, j, b.groups[group]}
			if data.IsCategory(j) {
				b.features[j] = c.binLevels()
			} else {
				b.features[j] = c.binNumbers()
			}
		}
		return nil
	})
}

// shift returns where a feature's bin lies in the words of its group.
func shift(feature int) uint { return uint(feature%groupSize) * 8 }

// A column is one feature on its way into bins.
type column struct {
	*tree.Sorted
	feature int
	words   []uint32
}

func (c column) value(e tree.Entry) float64 { return c.X[e.Row()][c.feature] }

func (c column) put(run []tree.Entry, bin int) {
	for _, e := range run {
		c.words[e.Row()] |= uint32(bin) << shift(c.feature)
	}
}

// binNumbers gives each value a bin if there are enough, and otherwise each bin about
// as many rows. A very common value counts as just enough rows to have its own.
func (c column) binNumbers() feature {
	entries := tree.Numbers(c.Entries(c.feature))
	heaviest, values, total := 1+2*len(entries)/(MaxBins-1), 0, 0
	for run := range tree.Runs(entries) {
		values, total = values+1, total+min(len(run), heaviest)
	}
	if values < MaxBins {
		heaviest, total = 1, values
	}
	f := feature{edges: []float64{math.Inf(-1)}}
	var last tree.Entry
	passed, lastPlace := 0, 0
	for run := range tree.Runs(entries) {
		weight := min(len(run), heaviest)
		place := (2*passed + weight) * (MaxBins - 1) / (2 * total) // of the run's middle
		if passed > 0 && place != lastPlace {
			f.edges = append(f.edges, tree.Between(c.value(last), c.value(run[0])))
		}
		c.put(run, len(f.edges))
		passed, lastPlace, last = passed+weight, place, run[0]
	}
	f.edges = append(f.edges, math.Inf(1))
	f.bins = len(f.edges)
	return f
}

// binLevels gives each level a bin, the most frequent first.
func (c column) binLevels() feature {
	runs := slices.Collect(tree.Runs(c.Entries(c.feature)))
	slices.SortStableFunc(runs, func(a, b []tree.Entry) int { return len(b) - len(a) })
	f := feature{bins: min(1+len(runs), MaxBins)}
	f.levels = make([][]int32, f.bins)
	for k, run := range runs {
		bin := k + 1
		if bin >= MaxBins {
			bin = 0
		}
		c.put(run, bin)
		f.levels[bin] = append(f.levels[bin], int32(c.value(run[0])))
	}
	return f
}
