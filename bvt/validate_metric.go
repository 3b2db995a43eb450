package bvt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// A Metric scores predictions. As an [Option] it makes a validation score, and a
// curve choose, by it. To write your own, fill in the three fields.
type Metric struct {
	Name           string
	HigherIsBetter bool
	// Func returns the score, or NaN where there is none. It is called from several
	// goroutines at once, each time with a copy that it may change.
	Func func(p *Predictions) float64

	target     Loss // the kind of target that it is for; "" for either
	labelsOnly bool // it reads no probabilities
	// ofRow is set if the score is the mean of a score for each row.
	ofRow func(p *Predictions, i int) float64
	// ofClass is set if the score is of one class against the rest.
	ofClass func(p *Predictions, class int) float64
	class   string // chosen by Of
}

// The metrics for numbers.
var (
	// MSE is the mean squared error, the default.
	MSE = Metric{Name: string(SquaredLoss), target: SquaredLoss}.meanOf(squaredError)
	// RMSE is the square root of MSE, and so in the units of the target.
	RMSE = Metric{Name: "root mean squared error", target: SquaredLoss, Func: rootMeanSquaredError}
	// MAE is the mean absolute error.
	MAE = Metric{Name: "mean absolute error", target: SquaredLoss}.meanOf(absoluteError)
	// R2 is 1 − MSE/variance, with the variance of the targets that are scored.
	R2 = Metric{Name: "R²", HigherIsBetter: true, target: SquaredLoss, Func: rSquared}
)

// The metrics for classes.
//
// With two classes, Precision, Recall, F1, AUC and AveragePrecision are of the second.
// With more they are plain means over the classes, each against the rest. [Metric.Of]
// picks a class.
var (
	// ErrorRate is the share of rows whose class is predicted wrongly, the default.
	ErrorRate = Metric{Name: string(ZeroOneLoss), target: ZeroOneLoss, labelsOnly: true}.meanOf(miss)
	// Accuracy is 1 − ErrorRate.
	Accuracy = labelMetric("accuracy", nil).meanOf(hit)
	// BalancedAccuracy is the mean recall of the classes that occur.
	BalancedAccuracy = labelMetric("balanced accuracy", balancedAccuracy)
	// Precision is the share of the rows predicted to be of a class that are; 0 if
	// none is predicted to be.
	Precision = labelMetric("precision", nil).byClass(precision)
	// Recall is the share of the rows of a class that are predicted to be.
	Recall = labelMetric("recall", nil).byClass(recall)
	// F1 is the harmonic mean of Precision and Recall.
	F1 = labelMetric("F1", nil).byClass(f1)

	// LogLoss is the mean of −ln p, where p is the probability given to the actual
	// class, or 2⁻⁵² if that is more.
	LogLoss = Metric{Name: "log loss", target: ZeroOneLoss}.meanOf(logLoss)
	// Brier is the mean squared error of the probabilities: of one class if there
	// are two, and otherwise summed over the classes.
	Brier = Metric{Name: "Brier score", target: ZeroOneLoss}.meanOf(brier)
	// AUC is the area under the ROC curve: the chance that a row of a class is given
	// a higher probability of it than a row of another class, with ties as halves.
	AUC = Metric{Name: "AUC", HigherIsBetter: true, target: ZeroOneLoss}.byClass(areaUnderROC)
	// AveragePrecision is the area under the steps of the precision-recall curve.
	AveragePrecision = Metric{Name: "average precision", HigherIsBetter: true, target: ZeroOneLoss}.
				byClass(averagePrecision)
)

func labelMetric(name string, score func(*Predictions) float64) Metric {
	return Metric{Name: name, HigherIsBetter: true, Func: score, target: ZeroOneLoss, labelsOnly: true}
}

func (m Metric) meanOf(ofRow func(p *Predictions, i int) float64) Metric {
	m.ofRow = ofRow
	m.Func = func(p *Predictions) float64 { return stat.Mean(p.eachRow(ofRow), nil) }
	return m
}

func (m Metric) byClass(ofClass func(p *Predictions, class int) float64) Metric {
	m.ofClass = ofClass
	// A class that is predicted but never occurs has a precision, but no ROC curve.
	m.Func = func(p *Predictions) float64 {
		if class := p.positiveClass(); class > 0 {
			return p.scoreOfClass(ofClass, class)
		}
		return p.meanOverClasses(ofClass, m.labelsOnly)
	}
	return m
}

// Of returns Precision, Recall, F1, AUC or AveragePrecision for one class against the rest.
func (m Metric) Of(class string) Metric {
	m.Name, m.class = strings.TrimSuffix(m.Name, " of "+m.class)+" of "+class, class
	m.Func = func(p *Predictions) float64 { return p.scoreOfClass(m.ofClass, slices.Index(p.Classes, class)) }
	return m
}

// String returns the metric's name.
func (m Metric) String() string { return cmp.Or(m.Name, "score") }

func (m Metric) apply(o *options) {
	o.given, o.metric = append(o.given, metricOption), m
}

func (m Metric) isZero() bool { return m.Name == "" && m.Func == nil }

func (m Metric) readsProbabilities() bool {
	return !m.isZero() && !m.labelsOnly && m.target != SquaredLoss
}

// isLoss reports whether m is the default for its target, which has faster paths.
func (m Metric) isLoss() bool { return m.target != "" && m.Name == string(m.target) }

// forClasses checks that m can score a target with the given classes, nil for
// numbers. It returns m or, in place of the zero Metric, the default.
func (m Metric) forClasses(classes []string) (Metric, error) {
	switch {
	case m.isZero() && classes == nil:
		return MSE, nil
	case m.isZero():
		return ErrorRate, nil
	case m.Func == nil:
		return m, fmt.Errorf("the metric %s has no Func", m)
	case m.target == SquaredLoss && classes != nil:
		return m, fmt.Errorf("%s is for numbers, but the target holds classes; use Accuracy, LogLoss or AUC", m)
	case m.target == ZeroOneLoss && classes == nil:
		return m, fmt.Errorf("%s is for classes, but the target is numeric; use RMSE, MAE or R2, "+
			"or mark the target with Table.Categorical", m)
	case m.class != "" && m.ofClass == nil:
		return m, fmt.Errorf("there is no %s; Of is for Precision, Recall, F1, AUC and AveragePrecision", m)
	case m.class != "" && !slices.Contains(classes, m.class):
		return m, fmt.Errorf("there is no %s; the classes are %s", m, quotedList(classes))
	}
	return m, nil
}

// score returns NaN where the metric is not defined.
func (m Metric) score(p *Predictions) float64 {
	if m.target == "" { // a user's function may sort what it is given
		p = p.subset(rowNumbers(0, p.Len()))
	}
	return m.Func(p)
}

// undefinedError says why the score of p is NaN.
func (m Metric) undefinedError(p *Predictions) error {
	cause := "its Func returned NaN"
	switch m.target {
	case SquaredLoss:
		cause = "their targets are all the same"
	case ZeroOneLoss:
		cause = "it needs rows of the class that it scores, and AUC rows of another too"
	}
	return fmt.Errorf("%s is not defined on the %s scored: %s", m, counted(p.Len(), "row"), cause)
}

// better reports whether score a is better than b.
func (m Metric) better(a, b float64) bool { return m.gain(a, b) > 0 }

// gain returns by how much score a is better than b.
func (m Metric) gain(a, b float64) float64 {
	if m.HigherIsBetter {
		return a - b
	}
	return b - a
}

// jackknifeBlocks is into how many blocks rows are dealt, for the standard error
// of a score that is no mean over rows.
const jackknifeBlocks = 30

// replicates returns values whose spread gives the standard error of the score of p:
// the scores of its rows, or else jackknife pseudo-values. A row that is in p several
// times stays in one block.
func (m Metric) replicates(p *Predictions) []float64 {
	if m.ofRow != nil {
		return p.eachRow(m.ofRow)
	}
	rows := slices.Compact(slices.Sorted(slices.Values(p.Rows)))
	blocks := make([]int, p.Len())
	values, whole := make([]float64, min(jackknifeBlocks, len(rows))), m.score(p)
	for i, row := range p.Rows {
		place, _ := slices.BinarySearch(rows, row)
		blocks[i] = place % len(values)
	}
	if len(values) == 1 {
		return []float64{whole}
	}
	for block := range values {
		rest := p.subset(indexesWhere(p.Len(), func(i int) bool { return blocks[i] != block }))
		values[block] = whole + float64(len(values)-1)*(whole-m.Func(rest))
	}
	return values
}
