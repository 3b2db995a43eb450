package bvt_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func within(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.12g, want %.12g ± %.2g", what, got, want, tolerance)
	}
}

// agree compares to a tolerance relative to want, or to 1 if that is more.
func agree(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tolerance*max(1, math.Abs(want[i]))) {
			t.Errorf("%s[%d] = %.12g, want %.12g to %.2g", what, i, got[i], want[i], tolerance)
			return
		}
	}
}

// slow marks a test of statistics that takes many fits.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes many fits")
	}
}

func errorOf[T any](_ T, err error) error { return err }

func refuses(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("error is %v, want one with %q", err, cause)
	}
}

// opaque hides a learner's type, so that it takes no shortcut.
type opaque struct{ inner bvt.Learner }

func (o opaque) Fit(ctx context.Context, train bvt.Dataset) (bvt.Model, error) {
	return o.inner.Fit(ctx, train)
}

func hidden(f bvt.Family) bvt.Family {
	learners := make([]bvt.Learner, len(f.Learners))
	for i, l := range f.Learners {
		learners[i] = opaque{l}
	}
	f.Learners = learners
	return f
}

func sine(x float64) float64 { return math.Sin(math.Pi * x) }

// plane is a world of correlated features, of which the first three matter.
func plane(n, features int) bvt.World {
	return bvt.World{N: n, Features: features, Correlation: 0.5, Sigma: 1, Surface: func(x []float64) float64 {
		y := 3.0
		for j, weight := range []float64{2, -1.5, 1}[:min(3, features)] {
			y += weight * x[j]
		}
		return y
	}}
}

// blobs is a world of three classes that overlap.
func blobs(n, features int) bvt.World {
	return bvt.World{N: n, Features: features, Classes: []string{"a", "b", "c"}, Chances: func(x []float64) []float64 {
		b, c := math.Exp(3*x[0]), math.Exp(3*x[1])
		return []float64{1 / (1 + b + c), b / (1 + b + c), c / (1 + b + c)}
	}}
}

// mapped returns data with each feature changed by f.
func mapped(data bvt.Dataset, f func(j int, v float64) float64) bvt.Dataset {
	return rebuilt(data, func(row []float64) (out []float64) {
		for j, v := range row {
			out = append(out, f(j, v))
		}
		return out
	})
}

func rebuilt(data bvt.Dataset, f func(row []float64) []float64) bvt.Dataset {
	out := bvt.Dataset{Y: data.Y, Classes: data.Classes}
	for _, row := range data.X {
		out.X = append(out.X, f(append([]float64(nil), row...)))
	}
	return out
}

func predictions(t testing.TB, l bvt.Learner, train bvt.Dataset, at [][]float64) []float64 {
	t.Helper()
	fit, err := bvt.Fit(t.Context(), l, train)
	if err != nil {
		t.Fatal(err)
	}
	all, err := fit.PredictAll(at)
	if err != nil {
		t.Fatal(err)
	}
	return all
}
