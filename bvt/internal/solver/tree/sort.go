package tree

import (
	"cmp"
	"math"
	"slices"
)

// merge collects the distinct rows, and counts each.
func (g *grower) merge(x [][]float64, y []float64) {
	g.distinct.Find(x, y)
	g.x, g.y, g.samples = g.x[:0], g.y[:0], g.samples[:0]
	for _, i := range g.distinct.First {
		g.x, g.y, g.samples = append(g.x, x[i]), append(g.y, y[i]), append(g.samples, sample{class: int32(y[i])})
	}
	for _, k := range g.distinct.Of {
		g.samples[k].count++
	}
}

// sort fills the list of one feature. It sorts on the leading 32 bits of each
// value, and then puts right the few runs that those bits do not tell apart.
func (g *grower) sort(feature int) {
	entries, column := g.entries(feature, span{to: len(g.y)}), g.column
	for i, row := range g.x {
		column[i] = row[feature]
		key := math.Float64bits(column[i])
		key ^= uint64(int64(key)>>63) | 1<<63
		entries[i] = entry(key>>32<<32 | uint64(i))
	}
	if len(entries) < 64 {
		slices.Sort(entries)
	} else {
		radixSort(entries, g.spare)
	}

	start := 0
	for i := 1; i < len(entries); i++ {
		if entries[i].rank() != entries[i-1].rank() {
			start = i
		} else if column[entries[i].row()] < column[entries[i-1].row()] {
			for i+1 < len(entries) && entries[i+1].rank() == entries[i].rank() {
				i++
			}
			slices.SortFunc(entries[start:i+1], func(a, b entry) int { return cmp.Compare(column[a.row()], column[b.row()]) })
		}
	}
	rank, last := entry(0), column[entries[0].row()]
	for i, e := range entries {
		value, step := column[e.row()], entry(0)
		if value > last {
			step = 1 << 32
		}
		rank, last = rank+step, value
		entries[i] = rank | entry(e.row())
	}
}

// radixSort orders entries by their high halves.
func radixSort(entries, spare []entry) {
	var places [4][256]uint32
	for _, e := range entries {
		places[0][uint8(e>>32)]++
		places[1][uint8(e>>40)]++
		places[2][uint8(e>>48)]++
		places[3][uint8(e>>56)]++
	}
	for pass := range places {
		place, sum := &places[pass], uint32(0)
		for digit, count := range place {
			place[digit], sum = sum, sum+count
		}
		shift := (32 + 8*uint(pass)) & 63
		for _, e := range entries {
			digit := uint8(e >> shift)
			spare[place[digit]] = e
			place[digit]++
		}
		entries, spare = spare, entries
	}
}
