package bvt

import (
	"context"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
)

// variableRows returns rows of features as rows of variables, in which a category is one
// value: its level. They are in the buffer or, with no variables given, the same rows.
func variableRows(buffer *rowBuffer, variables []variable, x [][]float64) [][]float64 {
	if variables == nil {
		return x
	}
	rows := buffer.sized(len(x), len(variables))
	for i, row := range rows {
		for k, v := range variables {
			row[k] = x[i][v.first]
			if v.category != nil {
				row[k] = float64(v.category.Level(x[i]))
			}
		}
	}
	return rows
}

// onVariables returns the fitter of a learner that fits and predicts on variables. fit must
// not keep the rows.
func onVariables(fit func(ctx context.Context, train Dataset, data tree.Data) (fits, error)) fitter {
	return func(ctx context.Context, train Dataset) (fits, error) {
		buffer := rowBuffers.Get().(*rowBuffer)
		defer rowBuffers.Put(buffer)
		data := tree.Data{Y: train.Y, Classes: len(train.Classes)}
		var all []variable
		if len(train.Categories) > 0 {
			all = train.variables()
			data.Categorical = collect(all, func(v variable) bool { return v.category != nil })
		}
		data.X = variableRows(buffer, all, train.X)
		f, err := fit(ctx, train, data)
		return variableFits{f, all}, err
	}
}

// variableFits take rows of features, and pass on rows of variables.
type variableFits struct {
	fits
	variables []variable // nil if they are the features
}

func (f variableFits) predict(out *linalg.Matrix, points [][]float64) error {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	return f.fits.predict(out, variableRows(buffer, f.variables, points))
}

func (f variableFits) probabilities(out *linalg.Matrix, points [][]float64) error {
	buffer := rowBuffers.Get().(*rowBuffer)
	defer rowBuffers.Put(buffer)
	return predictProbabilities(f.fits, out, variableRows(buffer, f.variables, points))
}

// treesOf returns the fits on variables inside a Fitted as a T, and the data they were fitted to.
func treesOf[T fits](f *Fitted) (trees T, data Dataset, ok bool) {
	inner, data := f.innermost()
	onVariables, _ := inner.(variableFits)
	trees, ok = onVariables.fits.(T)
	return trees, data, ok
}
