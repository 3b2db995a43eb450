// Timer is bvt's side of the benchmark. It runs the job that its argument names on
// the arrays in the current folder, and prints the least time in milliseconds and
// then the numbers that the job computed.
package main

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
	"gonum.org/v1/gonum/floats"
)

func main() {
	profile := flag.String("cpuprofile", "", "write a profile of the timed runs to this file")
	flag.Parse()
	work := job(flag.Arg(0))
	answer := work()
	if *profile != "" {
		if err := pprof.StartCPUProfile(bvt.Must(os.Create(*profile))); err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}
	least := time.Duration(math.MaxInt64)
	for runs, began := 0, time.Now(); runs < 2 || runs < 30 && time.Since(began) < 2*time.Second; runs++ {
		start := time.Now()
		work()
		least = min(least, time.Since(start))
	}
	fmt.Println(1000 * least.Seconds())
	for _, v := range answer {
		fmt.Println(v)
	}
}

// job loads the data for a job, and returns the work to time.
func job(name string) func() []float64 {
	if table, ok := strings.CutPrefix(name, "table-"); ok {
		return tableJob(table)
	}
	ctx := context.Background()
	sine := bvt.World{Min: -1, Max: 1, N: 100, Sigma: 0.3}
	sine.Truth = func(x float64) float64 { return math.Sin(math.Pi * x) }
	switch name {
	case "degrees":
		return func() (parts []float64) {
			for _, d := range bvt.Must(bvt.DecomposeSweep(ctx, bvt.Degrees(1, 15), sine)).Steps {
				parts = append(parts, d.Bias2, d.Variance)
			}
			return parts
		}
	case "samples":
		return func() (values []float64) {
			for _, sample := range bvt.Must(sine.Samples(200)) {
				values = append(append(values, sample.Column(0)...), sample.Y...)
			}
			return values
		}
	case "csv":
		return func() []float64 {
			return []float64{floats.Sum(bvt.Must(bvt.Must(bvt.ReadCSV("table.csv")).Numbers("x7")))}
		}
	case "lasso-curve":
		return curve(ctx, bvt.Lasso{Unscaled: true}, bvt.KFold{Ordered: true})
	case "ridge-curve":
		return curve(ctx, bvt.Ridge{Unscaled: true}, bvt.LeaveOneOut{})
	case "ridge-curve-scaled":
		return curve(ctx, bvt.Ridge{}, bvt.LeaveOneOut{})
	case "least-squares":
		data := dataset("")
		return func() []float64 { return bvt.Must(bvt.Fit(ctx, bvt.Linear{}, data)).Weights }
	case "decompose-tree":
		return bootstrap(ctx, bvt.Tree{})
	case "decompose-knn":
		return bootstrap(ctx, bvt.KNN{K: 5})
	case "forest":
		return fitAlone(ctx, bvt.Forest{})
	case "boosting":
		return fitAlone(ctx, bvt.Boosting{Trees: 200})
	}
	return fitAndPredict(ctx, name)
}

func fitAndPredict(ctx context.Context, name string) func() []float64 {
	learner, ok := map[string]bvt.Learner{
		"linear": bvt.Linear{}, "polynomial": bvt.Polynomial{Degree: 3}, "ridge": bvt.Ridge{Lambda: 100},
		"lasso": bvt.Lasso{Lambda: 100}, "elastic-net": bvt.ElasticNet{L1: 100, L2: 50},
		"logistic": bvt.Logistic{Lambda: 1}, "knn": bvt.KNN{},
		"tree": bvt.Tree{}, "class-tree": bvt.Tree{}, "bagging": bvt.Bagging{},
	}[name]
	if !ok {
		log.Fatalf("there is no job %q", name)
	}
	train, test := dataset(""), dataset("test_")
	if name == "logistic" || name == "class-tree" {
		train.Classes = []string{"low", "middle", "high"}
		test.Classes = train.Classes
	}
	return func() []float64 { return []float64{bvt.Must(bvt.Must(bvt.Fit(ctx, learner, train)).Loss(test))} }
}

// fitAlone finds the test error in the first run only, which is not timed.
func fitAlone(ctx context.Context, l bvt.Learner) func() []float64 {
	train, test := dataset(""), dataset("test_")
	var answer []float64
	return func() []float64 {
		fit := bvt.Must(bvt.Fit(ctx, l, train))
		if answer == nil {
			answer = []float64{bvt.Must(fit.Loss(test))}
		}
		return answer
	}
}

// curve validates each penalty and, as the peers do, refits at the best.
func curve(ctx context.Context, l bvt.Learner, splitter bvt.Splitter) func() []float64 {
	data, penalties := dataset(""), array("penalties")
	return func() (errors []float64) {
		curve := bvt.Must(bvt.ValidationCurve(ctx, bvt.Lambdas(l, penalties), data, splitter))
		bvt.Must(bvt.Fit(ctx, curve.Best().Learner, data))
		for _, step := range curve.Steps {
			errors = append(errors, step.Mean)
		}
		return errors
	}
}

func bootstrap(ctx context.Context, l bvt.Learner) func() []float64 {
	train, test := dataset(""), dataset("test_")
	return func() []float64 {
		d := bvt.Must(bvt.Decompose(ctx, l, train, bvt.TestOn(test)))
		return []float64{d.Total, d.Bias2PlusNoise, d.Variance}
	}
}

func dataset(prefix string) bvt.Dataset {
	x, y := array(prefix+"x"), array(prefix+"y")
	return bvt.Dataset{X: slices.Collect(slices.Chunk(x, len(x)/len(y))), Y: y}
}

func array(name string) []float64 {
	content := bvt.Must(os.ReadFile(name))
	values := make([]float64, len(content)/8)
	bvt.Must(binary.Decode(content, binary.LittleEndian, values))
	return values
}
