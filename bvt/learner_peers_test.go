package bvt_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

var problemFolder = flag.String("problems", "", "write the problems for testdata/ensembles.py to this folder")

// A problem draws one row at a time. The first rows train, and the rest test.
type problem struct {
	name           string
	train, classes int
	levels         int // if not 0, the last feature is a category with so many
	draw           func(r *rand.Rand) (x []float64, y float64)
}

const problemTestRows = 20_000

func several(n int, draw func() float64) []float64 {
	x := make([]float64, n)
	for j := range x {
		x[j] = draw()
	}
	return x
}

// likeliest draws a class with probabilities in proportion to the exponentials of the scores.
func likeliest(r *rand.Rand, scores ...float64) float64 {
	for c := range scores {
		scores[c] -= math.Log(r.ExpFloat64())
	}
	return float64(floats.MaxIdx(scores))
}

var problems = []problem{
	{name: "Friedman 2", train: 3000, draw: func(r *rand.Rand) ([]float64, float64) {
		x := []float64{100 * r.Float64(), math.Pi * (40 + 520*r.Float64()), r.Float64(), 1 + 10*r.Float64()}
		return x, math.Hypot(x[0], x[1]*x[2]-1/(x[1]*x[3])) + 125*r.NormFloat64()
	}},
	{name: "Friedman 3", train: 3000, draw: func(r *rand.Rand) ([]float64, float64) {
		x := []float64{100 * r.Float64(), math.Pi * (40 + 520*r.Float64()), r.Float64(), 1 + 10*r.Float64()}
		return x, math.Atan((x[1]*x[2]-1/(x[1]*x[3]))/x[0]) + 0.1*r.NormFloat64()
	}},
	{name: "weak signal in 30 features", train: 1500, draw: func(r *rand.Rand) ([]float64, float64) {
		x := several(30, r.NormFloat64)
		return x, floats.Sum(x[:8]) + 3*r.NormFloat64()
	}},
	{name: "skewed and whole numbers", train: 4000, draw: func(r *rand.Rand) ([]float64, float64) {
		x := several(6, r.ExpFloat64)
		x[1], x[2], x[3] = math.Floor(3*x[1]), max(x[2]-1.5, 0), math.Exp(2*x[3])
		return x, math.Sqrt(x[0]*x[1]) + math.Tanh(x[2]) + math.Sin(math.Log(x[3])) + 0.5*r.NormFloat64()
	}},
	{name: "gaps and a category", train: 4000, levels: 12, draw: func(r *rand.Rand) ([]float64, float64) {
		x := append(several(5, r.NormFloat64), float64(r.IntN(12)))
		y := x[0]*math.Cos(5*x[5]) + math.Abs(x[1]) + x[2] + math.Sin(9*x[5]) + r.NormFloat64()
		if x[2]+r.NormFloat64() > 1 {
			x[2] = math.NaN()
		}
		if r.IntN(5) == 0 {
			x[1] = math.NaN()
		}
		return x, y
	}},
	{name: "a ring", train: 3000, classes: 2, draw: func(r *rand.Rand) ([]float64, float64) {
		x := several(8, r.NormFloat64)
		return x, likeliest(r, 3.4, floats.Dot(x[:4], x[:4]))
	}},
	{name: "a rare class", train: 4000, classes: 2, draw: func(r *rand.Rand) ([]float64, float64) {
		x := several(10, r.NormFloat64)
		return x, likeliest(r, 3.5, 1.5*x[0]+x[1]*x[2])
	}},
	{name: "four classes", train: 3000, classes: 4, levels: 5, draw: func(r *rand.Rand) ([]float64, float64) {
		x := append(several(6, r.NormFloat64), float64(r.IntN(5)))
		return x, likeliest(r, 2*x[0], 2*x[1]*x[2], 3*math.Sin(2*x[3]), 2*math.Cos(4*x[6]))
	}},
}

func (p problem) rows() (x [][]float64, y []float64) {
	r := rand.New(rand.NewPCG(uint64(len(p.name)), 1))
	for range p.train + problemTestRows {
		row, target := p.draw(r)
		x, y = append(x, row), append(y, target)
	}
	return x, y
}

func (p problem) dataset(x [][]float64, y []float64) bvt.Dataset {
	d := bvt.Dataset{X: x, Y: y, AllowMissing: true}
	if p.classes > 0 {
		d.Classes = strings.Split("abcd"[:p.classes], "")
	}
	if p.levels > 0 {
		c := bvt.Category{Name: "kind", Levels: strings.Split("abcdefghijkl"[:p.levels], ""), First: len(x[0]) - 1}
		d.X, d.Categories = nil, []bvt.Category{c}
		for _, row := range x {
			coded := append(slices.Clone(row[:c.First]), make([]float64, c.Width())...)
			c.SetLevel(coded, int(row[c.First]))
			d.X = append(d.X, coded)
		}
	}
	return d
}

// write saves a line of settings, and then each row with its target last.
func (p problem) write(t *testing.T, folder string) {
	text := fmt.Appendln(nil, p.train, p.classes, p.levels)
	x, y := p.rows()
	for i, row := range x {
		text = fmt.Appendln(text, strings.Trim(fmt.Sprint(row), "[]"), y[i])
	}
	if err := os.WriteFile(filepath.Join(folder, p.name), text, 0o600); err != nil {
		t.Fatal(err)
	}
}

// testdata/ensembles.py stores the test errors of scikit-learn's forest and of LightGBM, each
// with the settings that are the defaults here.
func TestEnsemblesDoAsWellAsTheirPeers(t *testing.T) {
	if *problemFolder != "" {
		for _, p := range problems {
			p.write(t, *problemFolder)
		}
		return
	}
	slow(t)
	var peers map[string]struct{ MeanTarget, Forest, Boosting float64 }
	if err := json.Unmarshal(bvt.Must(os.ReadFile("testdata/ensembles.json")), &peers); err != nil {
		t.Fatal(err)
	}
	for _, p := range problems {
		x, y := p.rows()
		train, test, peer := p.dataset(x[:p.train], y[:p.train]), p.dataset(x[p.train:], y[p.train:]), peers[p.name]
		within(t, p.name+": the mean target that the peers saw", stat.Mean(y, nil), peer.MeanTarget, 1e-9)
		for l, want := range map[bvt.Learner]float64{bvt.Forest{}: peer.Forest, bvt.Boosting{}: peer.Boosting} {
			ratio := bvt.Must(bvt.Must(bvt.Fit(t.Context(), l, train)).Loss(test)) / want
			t.Logf("%s: %s has %.3f of its peer's error", p.name, bvt.Describe(l), ratio)
			if !(ratio <= 1.02) {
				t.Errorf("%s: %s is more than 2%% worse than its peer", p.name, bvt.Describe(l))
			}
		}
	}
}
