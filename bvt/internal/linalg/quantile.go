package linalg

import "math"

// Quantile returns the value below which a share p of some sorted values lies. It interpolates
// between neighbours as R and NumPy do by default, which none of gonum's kinds does.
func Quantile(sorted []float64, p float64) float64 {
	below, share := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(below)]
	if share == 0 || low == sorted[int(below)+1] {
		return low
	}
	return (1-share)*low + share*sorted[int(below)+1]
}
