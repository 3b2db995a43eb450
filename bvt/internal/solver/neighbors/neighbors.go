// Package neighbors finds the nearest points by Euclidean distance, exactly.
//
// The index is a k-d tree whose leaves are blocks that one vector kernel
// screens at once, in single precision; the points that pass are then measured in
// full. In few dimensions the tree skips most leaves; in many it
// skips none, and the search is as fast as a plain vectorised scan.
package neighbors

import (
	"math"

	"github.com/bvtlab/bvtlab/bvt/internal/distinct"
	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
)

// An Index holds points, each of which stands for all the rows that are equal to
// it. It is safe for concurrent searches.
type Index struct {
	// PointOf gives the point of each row, and Counts the rows of each point.
	// Leaf b has the points from b·Lanes.
	PointOf, Counts []int32

	scaler linalg.Scaler
	width  int
	points []float64 // unscaled, so that equal differences give equal distances
	blocks []float32 // the leaves, scaled and laid out for linalg.Near
	// splits[b] divides a range of leaves into those before b and the rest.
	splits []split
}

type split struct {
	feature int
	at      float64
}

// New indexes the rows of x as scaled by scaler. If classes is not nil, rows of
// different classes are different points.
func New(x [][]float64, classes []float64, scaler linalg.Scaler) *Index {
	var rows distinct.Rows
	rows.Find(x, classes)
	order, count := rows.First, len(rows.First)
	leaves := (count + linalg.Lanes - 1) / linalg.Lanes
	ix := &Index{PointOf: rows.Of, Counts: make([]int32, count), scaler: scaler, width: len(x[0])}
	ix.splits, ix.blocks = make([]split, leaves), make([]float32, leaves*linalg.Lanes*ix.width)
	ix.divide(x, order, make([]float64, count), 0, leaves)

	ix.points = make([]float64, 0, count*ix.width)
	moved := make([]int32, count)
	for point, row := range order {
		moved[rows.Of[row]] = int32(point)
		ix.points = append(ix.points, x[row]...)
		block := ix.blocks[point/linalg.Lanes*linalg.Lanes*ix.width+point%linalg.Lanes:]
		for j, v := range x[row] {
			block[j*linalg.Lanes] = float32(ix.scaled(v, j))
		}
	}
	for row, before := range ix.PointOf {
		ix.PointOf[row] = moved[before]
		ix.Counts[moved[before]]++
	}
	return ix
}

// Point returns the features of a point, in the index's own memory.
func (ix *Index) Point(point int32) []float64 { return ix.points[int(point)*ix.width:][:ix.width] }

func (ix *Index) scaled(v float64, j int) float64 {
	return (v - ix.scaler.Shift[j]) * ix.scaler.Factor[j]
}

// divide orders the rows of the leaves from and up to to.
func (ix *Index) divide(x [][]float64, order []int32, keys []float64, from, to int) {
	if to-from < 2 {
		return
	}
	rows := order[from*linalg.Lanes : min(to*linalg.Lanes, len(order))]
	feature, middle := ix.widest(x, rows), (from+to)/2
	for i, row := range rows {
		keys[i] = ix.scaled(x[row][feature], feature)
	}
	nth := (middle - from) * linalg.Lanes
	selectNth(keys[:len(rows)], rows, nth)
	ix.splits[middle] = split{feature, keys[nth]}
	ix.divide(x, order, keys, from, middle)
	ix.divide(x, order, keys, middle, to)
}

// widest returns the feature that varies most in a few of the rows.
func (ix *Index) widest(x [][]float64, rows []int32) (feature int) {
	const pairs = 16
	step, most := len(rows)/(2*pairs), 0.0
	for j := range ix.width {
		spread := 0.0
		for k := range pairs {
			spread += math.Abs(x[rows[k*step]][j] - x[rows[(k+pairs)*step]][j])
		}
		spread *= ix.scaler.Factor[j]
		if spread > most {
			feature, most = j, spread
		}
	}
	return feature
}

// selectNth reorders keys, and rows alike, so that none before n is greater than
// keys[n] and none after it is less.
func selectNth(keys []float64, rows []int32, n int) {
	random := uint32(1)
	for low, high := 0, len(keys)-1; low < high; {
		random = random*1664525 + 1013904223
		pivot, i, j := keys[low+int(uint64(random)*uint64(high-low+1)>>32)], low, high
		for i <= j {
			for keys[i] < pivot {
				i++
			}
			for keys[j] > pivot {
				j--
			}
			if i <= j {
				keys[i], keys[j], rows[i], rows[j] = keys[j], keys[i], rows[j], rows[i]
				i, j = i+1, j-1
			}
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
}
