package bvt

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// maxGridLearners is the most learners in a grid.
const maxGridLearners = 100_000

// Grid returns the learners of family(v) for each of values, as one family. Each
// family(v) must vary the same setting over the same values, and may be a Grid
// itself. A curve or sweep over a grid shows as a heat map.
//
//	bvt.Grid("depth", []int{2, 4, 6}, func(depth int) bvt.Family {
//		return bvt.Vary("leaf", []int{1, 5, 25}, func(leaf int) bvt.Learner {
//			return bvt.Tree{Depth: depth, MinLeaf: leaf}
//		})
//	})
//
// Only the learners of one family(v) share their work, so make the innermost setting
// the one that is cheap to vary: depth, λ, k or the number of trees.
func Grid[T int | float64](setting string, values []T, family func(T) Family) Family {
	rows, err := guarded(func() ([]Family, error) { return gridRows(values, family) })
	if err != nil || len(rows) == 0 {
		return Family{err: err}
	}
	firsts := map[T]Learner{}
	for k, v := range values {
		firsts[v] = rows[k].Learners[0]
	}
	outer := Vary(setting, values, func(v T) Learner { return firsts[v] }).Setting
	all := Family{Name: rows[0].Name, Setting: Setting{Axes: append([]Setting{outer}, rows[0].Setting.axes()...)}}
	all.Setting.Name = strings.Join(collect(all.Setting.Axes, func(s Setting) string { return s.Name }), ", ")
	for k, row := range rows {
		for j, l := range row.Learners {
			all.Setting.Values = append(all.Setting.Values, float64(len(all.Learners)))
			all.Setting.Labels = append(all.Setting.Labels, outer.describeStep(k)+", "+row.Setting.describeStep(j))
			all.Learners = append(all.Learners, l)
		}
	}
	return all
}

func gridRows[T any](values []T, family func(T) Family) ([]Family, error) {
	rows := make([]Family, len(values))
	for k, v := range values {
		rows[k] = family(v)
		if err := rows[k].check(); err != nil {
			return nil, err
		}
		if size := len(values) * len(rows[k].Learners); size > maxGridLearners {
			return nil, fmt.Errorf("bvt: the grid has %d learners, and the limit is %d", size, maxGridLearners)
		}
		if !slices.EqualFunc(rows[k].Setting.axes(), rows[0].Setting.axes(), sameAxis) {
			return nil, fmt.Errorf("bvt: a grid needs the same settings in every row, but those at %v and %v differ",
				values[0], v)
		}
	}
	return rows, nil
}

func sameAxis(a, b Setting) bool { return a.Name == b.Name && slices.Equal(a.Values, b.Values) }

// axes returns the settings of a grid, or else s alone.
func (s Setting) axes() []Setting {
	if s.Axes == nil {
		return []Setting{s}
	}
	return s.Axes
}

// places returns where a step lies along each axis.
func (s Setting) places(step int) []int {
	axes := s.axes()
	places := make([]int, len(axes))
	for k, axis := range slices.Backward(axes) {
		step, places[k] = step/len(axis.Values), step%len(axis.Values)
	}
	return places
}

// flexibility adds up, over the axes of a grid, the share of each one's values that
// are simpler than a step's.
func (s Setting) flexibility(step int) float64 {
	sum := 0.0
	for k, place := range s.places(step) {
		axis := s.Axes[k]
		simpler := floats.Count(func(v float64) bool {
			return axis.simpler(Choice{Value: v}, Choice{Value: axis.Values[place]})
		}, axis.Values)
		sum += float64(simpler) / float64(len(axis.Values))
	}
	return sum
}
