package bvt

import "math"

// Fitted is a model together with the data that it was fitted to.
type Fitted struct {
	Name  string // of the learner, as by [Describe]
	Data  Dataset
	Model Model

	// Coefficients are set for the learners that have them: Linear,
	// Polynomial, Ridge, Lasso, ElasticNet and Logistic. With steps before the
	// learner, they are of what comes out of the steps.
	Coefficients
	// Converged is false if an iterative solver stopped short of the optimum,
	// as unpenalised Logistic must on classes that a plane separates.
	Converged bool

	learner     Learner
	levelCounts [][]int // of each of Data.Categories
	weightsFor  string  // the target of the coefficients, which a step may have transformed
}

// Coefficients describe the function Intercept + Σ Weights[j]·Terms[j].
type Coefficients struct {
	Intercept float64
	Terms     []string
	Weights   []float64 // in the units of the terms
	// Scaled is each weight times the standard deviation of its term, which
	// makes weights comparable.
	Scaled []float64
	// Rank is the number of independent columns, the intercept among them, in
	// a fit with no penalty; otherwise 0. If it is below their count, the fit
	// is the one of least norm.
	Rank int
	// ByClass replaces the above for Logistic with three or more classes.
	ByClass []Coefficients
}

// Parts are the parts of the expected error, at one point or averaged over
// many. Bias2 + Variance + Noise estimates the same quantity as Total.
//
// Under 0-1 loss they are the signed terms of Domingos (2000), which add up in
// the same way: Bias2 is 1 where the most frequent prediction is not the best
// class, and Variance and Noise are negative where they undo a mistake.
type Parts struct {
	// Bias2 is the squared bias, corrected for the finite number of rounds, so
	// it can fall just below 0. It is NaN where the truth is unknown.
	Bias2    float64
	Variance float64
	// Noise is the error that no learner avoids: σ² under squared loss. It is
	// NaN where the truth is unknown.
	Noise float64
	// Bias2PlusNoise is all that real data can tell of those two.
	Bias2PlusNoise float64
	// Total is measured on its own, by scoring each fit against targets that
	// it has not seen. It is never computed from the other parts.
	Total float64
}

// Sum returns bias² + variance + noise, to be compared with Total.
func (p Parts) Sum() float64 { return p.Bias2PlusNoise + p.Variance }

// A Point is the decomposition at one test point.
type Point struct {
	X []float64
	// Truth is the noise-free target or the best class; where that is unknown,
	// the observed target.
	Truth float64
	// Mean is the mean prediction, or the most frequent class.
	Mean float64
	// Bias is Mean − Truth; under 0-1 loss, 1 if they differ and else 0.
	Bias float64
	Parts
	SE Parts // standard errors
}

// A Decomposition splits the expected error of a learner into its parts.
type Decomposition struct {
	Name       string // of the learner
	Loss       Loss
	Rounds     int  // refits; 0 for the closed form
	N          int  // rows in each training set
	KnownTruth bool // false for resampled real data

	Parts       // averaged over Points
	SE    Parts // standard errors of the averages

	// Train is the mean error of the fits on their own training rows.
	Train, TrainSE float64
	// ZeroOne holds the unsigned quantities behind Parts under 0-1 loss.
	ZeroOne ZeroOneParts
	// Unconverged counts the fits whose solver stopped short.
	Unconverged int

	// Points are the test points. For a world of one feature they are in order.
	Points   []Point
	Features []string
	Target   string
	Classes  []string

	// Refits holds every fit if [KeepFits] was given, and is nil otherwise.
	Refits *Refits
}

// ZeroOneParts are averages over all test points under 0-1 loss.
type ZeroOneParts struct {
	// Variance is how often a fit departs from the most frequent prediction.
	Variance float64
	// Harmful is the error that such departures add at unbiased points, and
	// Helpful the error that they remove at biased ones. Parts.Variance is
	// Harmful − Helpful.
	Harmful, Helpful float64
	// Noise is the error rate of the best possible classifier, or NaN.
	Noise float64
}

// Refits are fits of one learner to many samples.
type Refits struct {
	Name string    // of the learner
	Fits []*Fitted // each with its own sample, which carries names and Truth

	// X holds the test points. For a world of one feature they are in order.
	X [][]float64
	// Truth is the truth at each test point, or nil if it is unknown.
	Truth []float64
	// Predictions[r][i] is the prediction of Fits[r] at X[i].
	Predictions [][]float64
	// Mean is the mean prediction, or the most frequent class, at each point.
	Mean []float64
}

// A Setting is the quantity that varies along a sweep, a curve or a path.
type Setting struct {
	Name   string // such as "degree", "λ" or "training rows"
	Values []float64
	// Labels, if not nil, name unrelated learners; Values are then 0, 1, ...
	Labels []string
	// Log says that the values are best shown on a logarithmic axis.
	Log bool
	// LargerIsSimpler is true for settings such as λ and k.
	LargerIsSimpler bool
	// Axes, if not nil, are the settings of a [Grid], the outermost first. Each step
	// then has a label.
	Axes []Setting
}

// A Sweep is a decomposition at each value of a setting.
type Sweep struct {
	Name     string // of the family
	Setting  Setting
	Learners []Learner
	Steps    []*Decomposition
}

// A Validation is the score of a learner on rows held out from its training.
type Validation struct {
	Name   string // of the learner
	Method string // such as "10-fold" or "leave-one-out"
	Loss   Loss
	Metric Metric // of all the scores here; by default, the Loss

	// Mean is the mean of Folds. SE is its standard error: from the spread of
	// Folds or, if there is only one, from the spread of its rows (NaN for one).
	Mean, SE float64
	// Train is the mean score on the training rows. For leave-one-out it is
	// the score of one fit to all rows.
	Train, TrainSE float64
	// Folds holds the score on each held-out set.
	Folds []float64
	// Pooled says that some held-out set was too small for the metric, as one row is
	// for AUC. Folds then holds one score, of all held-out rows together.
	Pooled bool
	// Unconverged counts the fits whose solver stopped short.
	Unconverged int
	// Unseen counts the held-out rows with a category that their fold's training rows
	// lack, unless the learner has a step for those. More than a few are an error.
	Unseen int

	accuracy float64      // if the metric is another
	repeats  int          // of the folds
	overlap  float64      // see plan.overlap
	held     *Predictions // if a comparison needs them
}

// Accuracy returns the share of classes predicted correctly, whatever the metric.
// For a numeric target it is NaN.
func (v Validation) Accuracy() float64 {
	switch {
	case v.Loss != ZeroOneLoss:
		return math.NaN()
	case v.byLoss():
		return 1 - v.Mean
	}
	return v.accuracy
}

// byLoss reports whether the scores are mean squared errors or error rates.
func (v Validation) byLoss() bool { return v.Metric.isZero() || v.Metric.isLoss() }

// measure names the scores.
func (v Validation) measure() string {
	if v.byLoss() {
		return string(v.Loss)
	}
	return v.Metric.String()
}

// A Curve is a validation at each value of a setting: a validation curve, or a
// learning curve if the setting is the number of training rows.
type Curve struct {
	Name     string // of the family or learner
	Setting  Setting
	Learners []Learner
	Steps    []*Validation
	// Learning is true for a learning curve, which has no best step to mark.
	Learning bool
}

// A Choice is one step of a Curve or a Sweep.
type Choice struct {
	Index     int
	Value     float64 // of the setting
	Learner   Learner
	Error, SE float64 // or the score, if the curve is by a Metric

	metric *Metric // nil for an error
}

// A Path is the coefficients of a family at each value of its setting.
type Path struct {
	Name    string // of the family
	Setting Setting
	Terms   []string
	Steps   []*Fitted
}

// A Verdict sums up a Diagnosis.
type Verdict string

// The verdicts.
const (
	Underfitting Verdict = "underfitting"
	Overfitting  Verdict = "overfitting"
	GoodFit      Verdict = "a good fit"
	NoSignal     Verdict = "no signal found"
	// WorseLater is for rows in order of time: the learner fills in between rows that
	// it has seen much better than it predicts later ones.
	WorseLater Verdict = "worse on later rows"
)

// A Diagnosis says in plain words how a learner fares on a dataset.
type Diagnosis struct {
	Name          string // of the learner
	Verdict       Verdict
	MoreDataHelps bool
	// Findings are whole sentences: the evidence, then what to try.
	Findings []string

	// These are mean squared errors or, for classes, Brier scores.
	Validation *Validation // of the learner
	Baseline   *Validation // of Constant
	Rival      *Validation // of the best of a few standard learners
	Curve      *Curve      // the learner's learning curve

	// If the rows are in order of time, Forward scores the learner on later rows, and
	// Shuffled scores it on shuffled folds. Otherwise both are nil.
	Forward, Shuffled *Validation
}

// Samples are datasets drawn from one source.
type Samples []Dataset
