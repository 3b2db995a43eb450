package bvt_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/bvt"
)

func ExampleDecompose() {
	world := bvt.World{Truth: func(x float64) float64 { return math.Sin(math.Pi * x) }, Min: -1, Max: 1, N: 2}
	d := bvt.Must(bvt.Decompose(context.Background(), bvt.Polynomial{Degree: 1}, world, bvt.Rounds(10_000)))
	fmt.Printf("bias² %.1f, variance %.1f, noise %.1f\n", d.Bias2, d.Variance, d.Noise)
	// Output: bias² 0.2, variance 1.7, noise 0.0
}

func ExampleDecomposeSweep() {
	truth := func(x float64) float64 { return math.Sin(math.Pi * x) }
	world := bvt.World{Truth: truth, Min: -1, Max: 1, N: 11, Sigma: 0.3, FixedX: true}
	sweep := bvt.Must(bvt.DecomposeSweep(context.Background(), bvt.Degrees(1, 7), world, bvt.Exact()))
	for _, degree := range []int{1, 3, 7} {
		d := sweep.Steps[degree-1]
		fmt.Printf("%s: bias² %.3f, variance %.3f\n", d.Name, d.Bias2, d.Variance)
	}
	fmt.Println("best degree:", sweep.Best().Value)
	// Output:
	// Polynomial{Degree: 1}: bias² 0.218, variance 0.015
	// Polynomial{Degree: 3}: bias² 0.006, variance 0.027
	// Polynomial{Degree: 7}: bias² 0.000, variance 0.066
	// best degree: 3
}

func ExampleFit() {
	data := bvt.Must(bvt.XY([]float64{0, 1, 2, 3}, []float64{1, 2, 5, 10}))
	fit := bvt.Must(bvt.Fit(context.Background(), bvt.Polynomial{Degree: 2}, data))
	fmt.Printf("%.0f + %.0f·%s, which at 4 is %.0f\n", fit.Intercept, fit.Weights[1], fit.Terms[1], fit.At(4))
	// Output: 1 + 1·x^2, which at 4 is 17
}

func ExampleCrossValidate() {
	data := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	cv := bvt.Must(bvt.CrossValidate(context.Background(), bvt.Linear{}, data, bvt.LeaveOneOut{}))
	fmt.Printf("%.4f\n", cv.Mean)
	// Output: 24.2315
}

func ExampleValidationCurve() {
	data := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	curve := bvt.Must(bvt.ValidationCurve(context.Background(), bvt.Degrees(1, 5), data, bvt.LeaveOneOut{}))
	fmt.Println("least error:", curve.Best().Value, "simplest within one standard error:", curve.OneSE().Value)
	// Output: least error: 5 simplest within one standard error: 2
}

func ExampleCoefficientPath() {
	world := bvt.World{Surface: func(x []float64) float64 { return 3*x[0] - x[1] }, Features: 4, N: 200, Sigma: 0.5}
	family := bvt.Lambdas(bvt.Lasso{}, []float64{800, 40})
	path := bvt.Must(bvt.CoefficientPath(context.Background(), family, bvt.Must(world.Sample(0))))
	for _, step := range path.Steps {
		fmt.Printf("%s: %.1f\n", step.Name, step.Weights)
	}
	// Output:
	// Lasso{Lambda: 800}: [1.1 0.0 0.0 0.0]
	// Lasso{Lambda: 40}: [2.9 -0.9 0.0 0.0]
}

func ExampleDiagnose() {
	data := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	d := bvt.Must(bvt.Diagnose(context.Background(), bvt.Linear{}, data))
	fmt.Println(d.Verdict, "- more data helps:", d.MoreDataHelps)
	// Output: underfitting - more data helps: false
}

func ExampleLearnerFunc() {
	median := bvt.LearnerFunc(func(train bvt.Dataset) bvt.ModelFunc {
		slices.Sort(train.Y) // train is a copy
		return func([]float64) float64 { return train.Y[train.Len()/2] }
	})
	world := bvt.World{Truth: func(float64) float64 { return 0 }, N: 101, Sigma: 1}
	family := bvt.Compare(bvt.Constant{}, median)
	sweep := bvt.Must(bvt.DecomposeSweep(context.Background(), family, world, bvt.Rounds(4000), bvt.TestAt(0)))
	fmt.Printf("the median has %.1f times the variance of the mean\n", sweep.Steps[1].Variance/sweep.Steps[0].Variance)
	// Output: the median has 1.6 times the variance of the mean
}

func ExamplePrepare() {
	sales := bvt.Must(bvt.ParseCSV(strings.NewReader(
		"rooms,town,price\n2,Alby,100\n3,Alby,150\n,Alby,150\n3,Brem,180\n4,Brem,230\n4,Corby,190\n")))
	data := bvt.Must(sales.KeepMissing().Dataset("price"))
	learner := bvt.Prepare(bvt.Linear{}, bvt.Impute{}, bvt.PoolRare{MinRows: 2})
	fit := bvt.Must(bvt.Fit(context.Background(), learner, data))

	offers := bvt.Must(bvt.ParseCSV(strings.NewReader("rooms,town\n5,Brem\n,Dorf\n")))
	fmt.Printf("%.0f\n", bvt.Must(bvt.Must(fit.PredictTable(offers)).Numbers("predicted price")))
	// Output: [280 140]
}
