package bvt

import "math/rand/v2"

// A World is a simulation with a known truth. Set exactly one of Truth,
// Surface, Chance and Chances. These functions, and Draw, are called from
// several goroutines at once. Only Draw may change its x.
type World struct {
	// Truth is the noise-free target for one feature: y = Truth(x) + noise.
	Truth func(x float64) float64
	// Surface is the noise-free target for any number of features.
	Surface func(x []float64) float64
	// Chance is the probability of class 1 rather than class 0.
	Chance func(x []float64) float64
	// Chances is the probability of each of Classes.
	Chances func(x []float64) []float64
	// Classes names the classes. With Chance it defaults to "0" and "1".
	Classes []string

	// Sigma is the standard deviation of the normal noise on a numeric target.
	Sigma float64
	// N is the number of rows in a sample.
	N int
	// Features is the number of features; 0 means 1.
	Features int

	// Min and Max bound each feature, which is uniform between them. If both
	// are 0, features are standard normal instead.
	Min, Max float64
	// Correlation, from 0 to 1, holds between every two normal features.
	Correlation float64
	// Draw, if set, fills x with one row of features, in place of the above.
	Draw func(rng *rand.Rand, x []float64)

	// FixedX gives every sample the same x, so that only the noise differs.
	// One uniform feature is spaced evenly from Min to Max; any other design
	// is drawn once, and is the same for every seed.
	FixedX bool
}

// A Population is a finite set of rows from which samples of N rows are drawn
// without replacement. [World.Population] makes one with a known truth.
type Population struct {
	Data Dataset
	N    int

	world *World
}
