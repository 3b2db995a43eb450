package bvt

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/logistic"
)

// Logistic is logistic regression, multinomial for three or more classes. It
// minimises the deviance (twice the negative log likelihood) plus Lambda·‖w‖²,
// with terms standardised as for [ElasticNet]. With Unscaled it matches
// scikit-learn's LogisticRegression(C=1/Lambda).
//
// With Lambda 0 and classes that a plane separates there is no optimum: the fit
// separates them, and reports that it has not converged.
type Logistic struct {
	Lambda   float64
	Features Features // the terms; nil for the features themselves
	Unscaled bool     // penalise the weights of the terms as they are
}

// Fit implements Learner.
func (l Logistic) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, l, train)
}

func (l Logistic) check(loss Loss) error {
	if loss != ZeroOneLoss {
		return errors.New("it predicts classes, but the target is numeric; " +
			"mark it with Table.Categorical, or set the dataset's Classes")
	}
	return notNegative("Lambda", l.Lambda)
}

func (l Logistic) batch(learners []Learner) batch { return alone(learners, l) }

func (l Logistic) stiffness() float64 { return l.Lambda }

func (l Logistic) withLambda(v float64) Learner {
	l.Lambda = v
	return l
}

// penalties returns the penalty on the weight of each scaled term.
func (l Logistic) penalties(scaler linalg.Scaler) []float64 {
	penalties := slices.Repeat([]float64{l.Lambda}, len(scaler.Factor))
	if l.Unscaled {
		for j, factor := range scaler.Factor {
			penalties[j] = min(l.Lambda*factor*factor, 1e100)
		}
	}
	return penalties
}

type logisticFit struct {
	classScores
	scores *linearFits // a learner for each class that is present
}

func (l Logistic) fit(ctx context.Context, train Dataset) (fits, error) {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	e, rows, err := buffer.learn(l.Features, train, l.Unscaled)
	if err != nil {
		return nil, err
	}
	scaler, err := linalg.Standardize(rows)
	if err != nil {
		return nil, err
	}
	classes, y := newClassScores(train)
	present, width := classes.present, len(rows[0])
	f := &logisticFit{classes, newLinearFits(e, scaler, len(present))}
	var weights [][]float64
	converged := true
	if len(present) > 1 {
		weights, converged, err = logistic.Fit(ctx, rows, scaler, y, len(present), l.penalties(scaler))
		if err != nil {
			return nil, err
		}
	}
	for c := range present {
		f.scores.each[c] = linearFit{terms: width, converged: converged}
		if k := c - (len(present) - len(weights)); k >= 0 { // of two classes, the first scores 0
			copy(f.scores.weights.Row(c), weights[k])
			f.scores.each[c].intercept = weights[k][width]
		}
	}
	return f, f.scores.check()
}

func (f *logisticFit) converged(int) bool { return f.scores.converged(0) }

func (f *logisticFit) predict(out *linalg.Matrix, points [][]float64) error {
	scores := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(scores)
	scores.Resize(len(f.present), len(points))
	if err := f.scores.predict(scores, points); err != nil {
		return err
	}
	f.pick(out.Row(0), scores)
	return nil
}

func (f *logisticFit) probabilities(out *linalg.Matrix, points [][]float64) error {
	scores := linalg.New(len(f.present), len(points))
	if err := f.scores.predict(scores, points); err != nil {
		return err
	}
	f.softmax(out, 0, scores)
	return nil
}

// coefficients are the log odds of the second class, if only two occur. Otherwise a
// class with no training rows has an intercept of −∞.
func (f *logisticFit) coefficients(train Dataset) Coefficients {
	if len(f.present) == 2 {
		return f.scores.only(1).(weighted).coefficients(train)
	}
	byClass := make([]Coefficients, f.classes)
	for class := range byClass {
		c := slices.Index(f.present, class)
		byClass[class] = f.scores.only(max(c, 0)).(weighted).coefficients(train)
		if c < 0 {
			clear(byClass[class].Weights)
			clear(byClass[class].Scaled)
			byClass[class].Intercept = math.Inf(-1)
		}
	}
	if f.classes == 2 {
		byClass[1].Intercept -= byClass[0].Intercept
		return byClass[1]
	}
	return Coefficients{Terms: byClass[0].Terms, ByClass: byClass}
}
