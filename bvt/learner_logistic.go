package bvt

import (
	"context"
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

type logisticFit struct {
	scores  *linearFits // a learner for each class that is present
	present []int       // the classes in the training rows
	classes int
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
	present, y := presentClasses(train)
	width := len(rows[0])
	f := &logisticFit{&linearFits{e, scaler, linalg.New(len(present), width), make([]linearFit, len(present))}, present, len(train.Classes)}
	var weights [][]float64
	converged := true
	if len(present) > 1 {
		penalty := make([]float64, width)
		for j, factor := range scaler.Factor {
			if penalty[j] = l.Lambda; l.Unscaled {
				penalty[j] = min(l.Lambda*factor*factor, 1e100)
			}
		}
		if weights, converged, err = logistic.Fit(ctx, rows, scaler, y, len(present), penalty); err != nil {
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

// presentClasses returns the classes that occur, and each row's place among them.
func presentClasses(train Dataset) (present, y []int) {
	place := make([]int, len(train.Classes))
	for _, class := range train.Y {
		place[int(class)] = 1
	}
	for class, occurs := range place {
		if place[class] = len(present); occurs == 1 {
			present = append(present, class)
		}
	}
	y = make([]int, train.Len())
	for i, class := range train.Y {
		y[i] = place[int(class)]
	}
	return present, y
}

func (f *logisticFit) converged(int) bool { return f.scores.converged(0) }

func (f *logisticFit) predict(out *linalg.Matrix, points [][]float64) error {
	scores := matrices.Get().(*linalg.Matrix)
	defer matrices.Put(scores)
	scores.Resize(len(f.present), len(points))
	if err := f.scores.predict(scores, points); err != nil {
		return err
	}
	for i := range points {
		out.Set(0, i, float64(f.present[scores.Top(i)]))
	}
	return nil
}

func (f *logisticFit) probabilities(x []float64) ([]float64, error) {
	scores := linalg.New(len(f.present), 1)
	if err := f.scores.predict(scores, [][]float64{x}); err != nil {
		return nil, err
	}
	present := make([]float64, len(f.present))
	for c := range present {
		present[c] = scores.At(c, 0)
	}
	logistic.Softmax(present)
	all := make([]float64, f.classes)
	for c, class := range f.present {
		all[class] = present[c]
	}
	return all, nil
}

// coefficients are the log odds of class 1 if there are two classes. A class with
// no training rows has an intercept of −∞.
func (f *logisticFit) coefficients(train Dataset) Coefficients {
	byClass := make([]Coefficients, f.classes)
	for class := range byClass {
		c := slices.Index(f.present, class)
		byClass[class] = f.scores.only(max(c, 0)).coefficients(train)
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
