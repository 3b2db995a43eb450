package bvt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

type scikitCase struct {
	Kind                                 string
	L1, L2                               float64
	K                                    int
	Unscaled                             bool
	Predictions, Weights, Chances, Folds []float64
	Train                                float64
}

func (c scikitCase) learner() bvt.Learner {
	var net bvt.Learner = bvt.ElasticNet{L1: c.L1, L2: c.L2, Unscaled: c.Unscaled}
	if c.L1 == 0 {
		net = bvt.Ridge{Lambda: c.L2, Unscaled: c.Unscaled}
	} else if c.L2 == 0 {
		net = bvt.Lasso{Lambda: c.L1, Unscaled: c.Unscaled}
	}
	return map[string]bvt.Learner{
		"linear": bvt.Linear{}, "polynomial": bvt.Polynomial{Degree: c.K}, "net": net, "tree": bvt.Tree{MinLeaf: c.K},
		"knn": bvt.KNN{K: c.K, Unscaled: c.Unscaled}, "logistic": bvt.Logistic{Lambda: c.L2, Unscaled: c.Unscaled},
	}[c.Kind]
}

// testdata/scikit.py writes the problems and their answers.
func TestAgreesWithScikitLearn(t *testing.T) {
	var problems []struct {
		X       [][]float64
		Y       []float64
		Classes int
		Cases   []scikitCase
	}
	if err := json.Unmarshal(bvt.Must(os.ReadFile("testdata/scikit.json")), &problems); err != nil || len(problems) == 0 {
		t.Fatal("no problems:", err)
	}
	for _, p := range problems {
		n := len(p.Y) - 10
		data, test := bvt.Must(bvt.NewDataset(p.X[:n], p.Y[:n])), p.X[n:]
		if p.Classes > 0 {
			data.Classes = []string{"a", "b", "c"}[:p.Classes]
		}
		for _, c := range p.Cases {
			name := fmt.Sprintf("%d×%d, %d classes/%s", n, data.Width(), p.Classes, bvt.Describe(c.learner()))
			t.Run(name, func(t *testing.T) { c.check(t, data, test) })
		}
	}
}

func (c scikitCase) check(t *testing.T, data bvt.Dataset, test [][]float64) {
	const tolerance = 1e-7
	fit := bvt.Must(bvt.Fit(t.Context(), c.learner(), data))
	if !fit.Converged {
		t.Error("did not converge")
	}
	agree(t, "predictions", bvt.Must(fit.PredictAll(test)), c.Predictions, tolerance)
	if c.Weights != nil {
		agree(t, "intercept and weights", append([]float64{fit.Intercept}, fit.Weights...), c.Weights, tolerance)
		for j, weight := range c.Weights[1:] {
			if weight == 0 && fit.Weights[j] != 0 {
				t.Errorf("weight %d is %v, want exactly 0", j, fit.Weights[j])
			}
		}
	}
	if c.Chances != nil {
		agree(t, "probabilities", bvt.Must(fit.Probabilities(test[0]...)), c.Chances, tolerance)
	}
	if c.Folds != nil {
		v := bvt.Must(bvt.CrossValidate(t.Context(), c.learner(), data, bvt.KFold{K: len(c.Folds), Ordered: true}))
		agree(t, "folds and training error", append(v.Folds, v.Train), append(c.Folds, c.Train), tolerance)
	}
}
