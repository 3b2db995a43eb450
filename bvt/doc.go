// Package bvt measures the bias-variance tradeoff: it fits learners, splits
// their error into bias², variance and noise, validates them, and draws the
// results.
//
// A [Dataset] holds rows of features and a target. A [World] is a simulation
// whose truth is known, and from which any number of datasets can be drawn.
// A [Learner] is an immutable value, such as Polynomial{Degree: 3}, that turns
// a dataset into a [Model]; a [Family] is one learner at many settings.
//
//	one learner       a family           measures
//	Fit               CoefficientPath    one fit to all rows
//	Decompose         DecomposeSweep     bias², variance and noise
//	CrossValidate     ValidationCurve    error on held-out rows
//
// [Refit], [DecomposeSizes], [LearningCurve], [OutOfFold], [Versus] and [Diagnose]
// build on these. A [Splitter] says which rows are held out, and a [Metric] how
// they are scored. [Prepare] puts a [Step], such as filling gaps, before a learner,
// and [Tuned] makes a learner of choosing from a family. [Fitted.PredictTable]
// predicts for a new [Table].
//
// Everything random is seeded, and gives the same numbers on any number of
// cores. Bad data gives an error, never a panic; [Must] unwraps a result where
// an error should simply stop the cell. Long work stops when its context is
// cancelled.
//
// Functions that you supply, such as a world's Truth or a [LearnerFunc], are
// called from several goroutines at once, so they must not write to shared
// variables. A panic in one comes back as an error.
package bvt

// Must returns v, or panics with err if it is not nil. It suits notebooks and
// examples, where an error should stop the work and be shown.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
