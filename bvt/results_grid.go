package bvt

import "github.com/bvtlab/bvtlab/internal/grid"

// rounded writes one number as a table would.
func rounded(v float64) string { return grid.Round(v)[0] }

// counted writes a count with its noun, as in "1 row" and "1,000 rows".
func counted(n int, noun string) string { return grid.Count(n, noun) }
