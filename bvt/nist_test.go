package bvt_test

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// readNIST returns the header and the data of one of NIST's Statistical
// Reference Datasets (doi:10.18434/T43G6C).
func readNIST(t *testing.T, name string) (header []string, data bvt.Dataset) {
	dir := os.Getenv("BVTLAB_REFERENCE_DATA")
	if dir == "" {
		t.Skip("set BVTLAB_REFERENCE_DATA to a folder with NIST's reference datasets in nist/")
	}
	text := string(bvt.Must(os.ReadFile(filepath.Join(dir, "nist", name+".dat"))))
	start := strings.LastIndex(text, "Data:")
	for _, line := range strings.Split(text[start:], "\n")[1:] {
		var row []float64
		for _, field := range strings.Fields(strings.TrimRight(line, "-\r")) {
			row = append(row, bvt.Must(strconv.ParseFloat(field, 64)))
		}
		if len(row) > 0 {
			data.X, data.Y = append(data.X, row[1:]), append(data.Y, row[0])
		}
	}
	return strings.Split(text[:start], "\n"), data
}

// certified returns the coefficients in a header, and their standard errors.
func certified(header []string) (v bvt.Intervals) {
	for _, line := range header {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0][0] == 'B' {
			v.Weights = append(v.Weights, bvt.Must(strconv.ParseFloat(fields[1], 64)))
			v.SE = append(v.SE, bvt.Must(strconv.ParseFloat(fields[2], 64)))
		}
	}
	return v
}

func correctDigits(got, want float64) float64 {
	return min(-math.Log10(math.Abs(got-want)/math.Abs(want)), 15)
}

func TestNISTRegression(t *testing.T) {
	origin, quintic := bvt.Linear{NoIntercept: true}, bvt.Polynomial{Degree: 5}
	for name, c := range map[string]struct {
		learner bvt.Learner
		digits  float64
	}{
		"Norris": {bvt.Linear{}, 11}, "Longley": {bvt.Linear{}, 11}, "NoInt1": {origin, 14}, "NoInt2": {origin, 14},
		"Pontius": {bvt.Polynomial{Degree: 2}, 11}, "Filip": {bvt.Polynomial{Degree: 10}, 12},
		"Wampler1": {quintic, 7}, "Wampler2": {quintic, 7}, "Wampler3": {quintic, 7},
		"Wampler4": {quintic, 7}, "Wampler5": {quintic, 7},
	} {
		t.Run(name, func(t *testing.T) {
			header, data := readNIST(t, name)
			fit := bvt.Must(bvt.Fit(t.Context(), c.learner, data))
			got, want := bvt.Must(fit.Intervals(0.95)), certified(header)
			if len(want.Weights) != fit.Rank {
				t.Fatalf("the rank is %d, want %d", fit.Rank, len(want.Weights))
			}
			for j, term := range got.Terms {
				if digits := correctDigits(got.Weights[j], want.Weights[j]); !(digits >= c.digits) {
					t.Errorf("%s has %.1f correct digits, want %v", term, digits, c.digits)
				}
			}
			agree(t, "standard errors", got.SE, want.SE, 1e-8)
		})
	}
}

func TestNISTMeanAndSpread(t *testing.T) {
	for name, want := range map[string][2]float64{
		"NumAcc1": {10000002, 1}, "NumAcc2": {1.2, 0.1}, "NumAcc3": {1000000.2, 0.1}, "NumAcc4": {10000000.2, 0.1},
	} {
		_, values := readNIST(t, name)
		data, n := bvt.Must(bvt.XY(values.Y, values.Y)), float64(values.Len())
		within(t, name+" mean", bvt.Must(bvt.Fit(t.Context(), bvt.Constant{}, data)).At(0), want[0], 1e-14*want[0])
		// With a weight of 1, the scaled weight is the standard deviation.
		spread := bvt.Must(bvt.Fit(t.Context(), bvt.Ridge{}, data)).Scaled[0]
		within(t, name+" spread", spread*math.Sqrt(n/(n-1)), want[1], 1e-8*want[1])
	}
}
