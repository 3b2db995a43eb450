package display

import (
	"iter"
	"slices"

	"github.com/bvtlab/bvtlab/internal/output"
)

// maxFrames bounds the frames of one panel on a published page.
const maxFrames = 100

// A thinning lists, for each control of a panel, the positions that a published
// page offers.
type thinning [][]int

// thin takes values from the longest control until all combinations fit in
// maxFrames. Each control keeps the position that it stands at.
func thin(controls []output.Control) thinning {
	counts := make([]int, len(controls))
	for i, c := range controls {
		counts[i] = len(c.Values)
	}
	for combinations(counts) > maxFrames {
		counts[nextToThin(controls, counts)]--
	}
	kept := make(thinning, len(controls))
	for i, c := range controls {
		kept[i] = spread(counts[i], len(c.Values))
		if !slices.Contains(kept[i], c.Position) {
			others := spread(counts[i]-1, len(c.Values))
			kept[i] = slices.Compact(slices.Sorted(slices.Values(append(others, c.Position))))
		}
	}
	return kept
}

func combinations(counts []int) float64 {
	product := 1.0 // an int could overflow
	for _, count := range counts {
		product *= float64(count)
	}
	return product
}

// nextToThin prefers sliders, which still show their range with three values.
// Any other control loses something that its neighbours cannot stand in for.
func nextToThin(controls []output.Control, counts []int) int {
	longestSlider := -1
	for i, count := range counts {
		if controls[i].Kind == output.Slider && count > 3 && (longestSlider < 0 || count > counts[longestSlider]) {
			longestSlider = i
		}
	}
	if longestSlider >= 0 {
		return longestSlider
	}
	return slices.Index(counts, slices.Max(counts))
}

// spread returns count evenly spaced positions among n, from the first to the last.
func spread(count, n int) []int {
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i * (n - 1) / max(count-1, 1)
	}
	return positions
}

// offer returns the controls as the page has them, with only the kept values.
func (kept thinning) offer(controls []output.Control) []output.Control {
	offered := slices.Clone(controls)
	for i, c := range controls {
		offered[i].Position = slices.Index(kept[i], c.Position)
		offered[i].Values = nil
		for _, position := range kept[i] {
			offered[i].Values = append(offered[i].Values, c.Values[position])
		}
	}
	return offered
}

// settings yields the controls at every combination of kept positions.
func (kept thinning) settings(controls []output.Control) iter.Seq[[]output.Control] {
	return func(yield func([]output.Control) bool) {
		for number := 0; ; number++ {
			moved, rest := slices.Clone(controls), number
			for i, positions := range kept {
				moved[i].Position = positions[rest%len(positions)]
				rest /= len(positions)
			}
			if rest > 0 || !yield(moved) {
				return
			}
		}
	}
}
