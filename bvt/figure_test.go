package bvt_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/bvt"
)

var (
	drawnWorld = bvt.World{
		Truth: func(x float64) float64 { return math.Sin(math.Pi * x) },
		Min:   -1, Max: 1, Sigma: 0.3, N: 20,
	}
	drawnPlane = bvt.World{
		Chance:   func(x []float64) float64 { return 1 / (1 + math.Exp(8*x[0]-8*x[1])) },
		Features: 2, Min: -1, Max: 1, N: 60,
	}
	drawnSample = func() bvt.Dataset { return bvt.Must(drawnWorld.Sample(1)) }
)

func drawnFit(l bvt.Learner, d bvt.Dataset) *bvt.Fitted {
	return bvt.Must(bvt.Fit(context.Background(), l, d))
}

func svgOf(t interface{ Fatal(...any) }, d bvt.Drawable) string {
	data, _ := d.Figure().MIMEBundle()
	svg, ok := data["image/svg+xml"].(string)
	if !ok {
		t.Fatal(data["text/plain"])
	}
	return svg
}

type shownResult interface {
	bvt.Drawable
	fmt.Stringer
}

func TestEveryResultShowsItself(t *testing.T) {
	ctx, few := context.Background(), bvt.Rounds(10)
	cars := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower", "weight"))
	measured := bvt.Must(bvt.Penguins().DropMissing())
	penguins := bvt.Must(measured.Dataset("species", "bill_length_mm", "bill_depth_mm", "body_mass_g"))
	plane := bvt.Must(drawnPlane.Sample(1))
	for _, c := range []struct {
		result        shownResult
		inSVG, inText string
	}{
		{drawnWorld, ">truth<", "σ = 0.3"},
		{drawnPlane, ">x2<", "2 features"},
		{cars, ">horsepower<", "392 rows"},
		{bvt.Must(drawnWorld.Population(200)), ">population<", "200 rows"},
		{bvt.Must(drawnWorld.Samples(3)), ">sample 3<", "3 samples"},
		{bvt.Must(plane.Split(bvt.HoldOut{})), ">class 1<", "test rows"},
		{drawnFit(bvt.Polynomial{Degree: 2}, drawnSample()), ">fit<", "intercept"},
		{drawnFit(bvt.Linear{}, cars), ">predicted mpg<", "horsepower"},
		{drawnFit(bvt.Linear{}, cars).Coefficients, ">horsepower<", "scaled"},
		{drawnFit(bvt.KNN{}, plane), ">truth<", "60 rows"},
		{drawnFit(bvt.Logistic{Lambda: 1}, penguins), ">Gentoo<", "Gentoo"},
		{drawnFit(bvt.Tree{}, bvt.Must(penguins.Select("body_mass_g"))), ">Gentoo<", "333 rows"},
		{bvt.Must(bvt.Refit(ctx, bvt.Linear{}, drawnWorld, few)), ">10 fits<", "10 samples"},
		{bvt.Must(bvt.Refit(ctx, bvt.Tree{}, drawnPlane, few)), ">majority vote<", "10 samples"},
		{bvt.Must(bvt.Refit(ctx, bvt.Linear{}, cars, few)), ">mean prediction<", "10 samples"},
		{bvt.Must(bvt.Decompose(ctx, bvt.Linear{}, drawnWorld, few)), ">total, measured<", "10 rounds"},
		{bvt.Must(bvt.Decompose(ctx, bvt.Linear{}, cars, few)), ">bias² + noise<", "cannot be told apart"},
		{
			bvt.Must(bvt.DecomposeSweep(ctx, bvt.Degrees(0, 1), drawnWorld, few)),
			">best: degree = 1<", "Least total: degree = 1",
		},
		{bvt.Must(bvt.DecomposeSweep(ctx, bvt.Compare(bvt.Tree{}, bvt.KNN{}), drawnPlane, few)), ">bias<", "KNN"},
		{bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, cars, bvt.KFold{})), ">fold<", "10-fold"},
		{bvt.Must(bvt.CrossValidate(ctx, bvt.Linear{}, cars, bvt.LeaveOneOut{})), ">count<", "leave-one-out"},
		{bvt.Must(bvt.ValidationCurve(ctx, bvt.Neighbors(1, 5), plane, bvt.KFold{})), ">error rate<", "within one SE"},
		{bvt.Must(bvt.CoefficientPath(ctx, bvt.Lambdas(bvt.Lasso{}, []float64{0, 1, 1000}), cars)), ">weight<", "non-zero"},
		{bvt.Must(bvt.Diagnose(ctx, bvt.Constant{}, drawnSample())), ">training rows<", "Constant"},
	} {
		if svg := svgOf(t, c.result); !strings.Contains(svg, c.inSVG) || len(svg) > 30_000 {
			t.Errorf("%T: %d bytes of SVG, which should have %q: %v", c.result, len(svg), c.inSVG, c.result.Figure())
		}
		if text := c.result.String(); !strings.Contains(text, c.inText) {
			t.Errorf("%T: %q lacks %q", c.result, text, c.inText)
		}
		switch c.result.(type) {
		case interface{ HTML() string }:
		case interface {
			MIMEBundle() (data, metadata map[string]any)
		}:
		default:
			t.Errorf("%T has only plain text", c.result)
		}
	}
}

func TestEmptyResultsGiveErrors(t *testing.T) {
	for _, result := range []shownResult{
		bvt.Figure{}, bvt.World{}, bvt.Dataset{}, bvt.Population{}, bvt.Samples{}, bvt.Subsets{}, bvt.Coefficients{},
		&bvt.Fitted{}, &bvt.Refits{}, &bvt.Sweep{}, &bvt.Curve{}, &bvt.Path{}, &bvt.Diagnosis{},
		(*bvt.Fitted)(nil), (*bvt.Refits)(nil), (*bvt.Sweep)(nil), (*bvt.Curve)(nil),
		(*bvt.Path)(nil), (*bvt.Diagnosis)(nil), (*bvt.Decomposition)(nil),
	} {
		if text := result.String(); result.Figure().Err() == nil {
			t.Errorf("an empty %T was drawn as %q", result, text)
		}
	}
}

func TestFigureMistakesAreNamed(t *testing.T) {
	line := bvt.Series([]int{1, 2}, bvt.Label("a"))
	for want, f := range map[string]bvt.Figure{
		"2 x values but 1 y":     bvt.Plot(line, bvt.Line([]int{1, 2}, []int{1})).Title("t"),
		"is nil":                 bvt.Panels(line, nil),
		"cannot run from NaN":    line.YRange(math.NaN(), 1),
		"cannot start at 0":      line.LogX().XRange(0, 1),
		`the layers are "a"`:     line.Only("b"),
		"panic: no such x":       bvt.Func(func(float64) float64 { panic("no such x") }),
		"different names":        bvt.Plot(bvt.Bars([]string{"a"}, []int{1}), bvt.Bars([]string{"b"}, []int{1})),
		"cannot lay panels":      bvt.Plot(bvt.Panels(line, line)),
		"each side must be from": line.Size(1, 1),
	} {
		data, _ := f.MIMEBundle()
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) || data["text/plain"] != err.Error() {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyValuesAreDrawn(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{
		0, 1, 1 + 1e-15, 1e16, 5e-324, 1e-300, 1e300, math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1),
	}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 5).Draw(t, "n")
		x, y, v := rapid.SliceOfN(value, n, n).Draw(t, "x"), rapid.SliceOfN(value, n, n).Draw(t, "y"), value.Draw(t, "v")
		curve := &bvt.Curve{Setting: bvt.Setting{Values: x}, Learners: make([]bvt.Learner, n)}
		for _, mean := range y {
			curve.Steps = append(curve.Steps, &bvt.Validation{Mean: mean, SE: math.Abs(v), Train: v})
		}
		layers := []bvt.Figure{
			bvt.Points(x, y), bvt.Line(x, y, bvt.Dotted, bvt.Squares), bvt.Band(x, x, y),
			bvt.BoxPlot(strings.Split("abcde"[:n], ""), slices.Repeat([][]float64{y}, n)),
			bvt.Histogram(x), bvt.Histogram(y, bvt.Bins(3)),
			bvt.Bars(strings.Split("abcde"[:n], ""), y), bvt.HLine(v), bvt.VLine(v), bvt.Mark(v, v), bvt.Text(1, v, "text"),
			bvt.Func(func(x float64) float64 { return v / x }),
		}
		if n > 0 {
			layers = append(layers, curve.Figure())
		}
		pick := func() bvt.Figure { return layers[rapid.IntRange(0, len(layers)-1).Draw(t, "layer")] }
		f := bvt.Plot(pick(), pick())
		if rapid.Bool().Draw(t, "log x") {
			f = f.LogX()
		}
		if rapid.Bool().Draw(t, "log y") {
			f = f.LogY()
		}
		if svg := svgOf(t, f); strings.Contains(svg, ">NaN") || strings.Contains(svg, "9223372") || len(svg) > 30_000 {
			t.Fatalf("the SVG is %.2000s", svg)
		}
	})
}

func TestWildFitLeavesRoomForTheData(t *testing.T) {
	data := drawnSample()
	tame, wild := bvt.Must(data.Figure().Plot()), bvt.Must(drawnFit(bvt.Polynomial{Degree: 19}, data).Figure().Plot())
	if ratio := (wild.Y.Max - wild.Y.Min) / (tame.Y.Max - tame.Y.Min); ratio < 1.4 || ratio > 2.2 {
		t.Errorf("the fit stretched the axis %.2f times", ratio)
	}
	sweep := bvt.Must(bvt.DecomposeSweep(context.Background(), bvt.Degrees(0, 15), drawnWorld, bvt.Rounds(20))).Figure()
	cut, whole := bvt.Must(sweep.Plot()), bvt.Must(sweep.LogY().Plot())
	if cut.Y.Scale != (plot.LogScale{}) || cut.Y.Max > whole.Y.Max/100 ||
		!strings.Contains(svgOf(t, sweep), "do not fit the axes") {
		t.Errorf("the wild errors reach %g, and the axis %g", whole.Y.Max, cut.Y.Max)
	}
}

func TestLegendCoversNoData(t *testing.T) {
	var lines []bvt.Drawable
	for i := range 12 {
		lines = append(lines, bvt.HLine(float64(i), bvt.Label(fmt.Sprint("a long entry, number ", i))))
	}
	p, record := bvt.Must(bvt.Plot(lines...).Title("title").Plot()), &recorder.Canvas{}
	page := draw.NewCanvas(record, 480, 300)
	p.Draw(page)
	var at vg.Point
	entries := 0
	for _, action := range record.Actions {
		switch a := action.(type) {
		case *recorder.Translate:
			at = a.Point
		case *recorder.FillString:
			if y := at.Y + a.Point.Y; strings.HasPrefix(a.String, "a long") && y > p.DataCanvas(page).Max.Y && y < 280 {
				entries++
			}
		}
	}
	if entries != len(lines) {
		t.Errorf("%d of %d entries lie between the data and the title", entries, len(lines))
	}
}

func TestFiguresAreImmutable(t *testing.T) {
	y := []float64{1, 2, 3}
	base := bvt.Plot(bvt.Series(y, bvt.Label("a")), bvt.HLine(2, bvt.Label("b")))
	before := svgOf(t, base)
	y[0] = 9
	for _, changed := range []bvt.Figure{
		base.Title("t"), base.Only("b"), base.Style(bvt.Red), base.LogY(), base.XRange(0, 9), base.Alt("words"),
		base.Edit(func(p *plot.Plot) { p.X.Label.Text = "edited" }), bvt.Panels(base, base).YLabel("y"),
	} {
		if svgOf(t, changed) == before {
			t.Errorf("a change had no effect on %v", changed)
		}
	}
	if svgOf(t, base) != before {
		t.Error("the original changed")
	}
}

func savedImage(t *testing.T, f bvt.Figure) image.Image {
	t.Helper()
	path := filepath.Join(t.TempDir(), "figure.png")
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	file := bvt.Must(os.Open(path))
	defer func() { _ = file.Close() }()
	return bvt.Must(png.Decode(file))
}

func TestRegionsMatchPredictions(t *testing.T) {
	// A disc of class 1 holds an island of class 2.
	rings := func(x []float64) float64 { return max(0, 2-math.Floor(math.Hypot(x[0], x[1])/0.4)) }
	data := bvt.Must(bvt.Labelled([][]float64{{-1, -1}, {1, 1}, {0, 0}}, []string{"a", "b", "c"}))
	f := bvt.Regions(&bvt.Fitted{Data: data, Model: bvt.ModelFunc(rings)}).XRange(-1, 1).YRange(-1, 1).
		Size(200, 200).XLabel("").YLabel("").Edit((*plot.Plot).HideAxes)
	img := savedImage(t, f)
	for _, x := range []float64{-0.92, -0.6, -0.2, 0, 0.6, 0.92} {
		c := color.RGBAModel.Convert(img.At(200+int(184*x), 206)).(color.RGBA)
		shade := 2.0 // green
		if c.R > c.G {
			shade = 1 // orange
		} else if c.B > c.G {
			shade = 0 // blue
		}
		if want := rings([]float64{x, 0}); shade != want {
			t.Errorf("at x = %v the colour is %v, but the class is %v", x, c, want)
		}
	}
}

func ExamplePlot() {
	world := bvt.World{Truth: math.Sin, Min: 0, Max: 6, Sigma: 0.3, N: 20}
	refits := bvt.Must(bvt.Refit(context.Background(), bvt.Polynomial{Degree: 3}, world, bvt.Rounds(100)))

	figure := bvt.Plot(
		refits.Figure().Without("mean"),
		bvt.FitLine(refits.Fits[0], bvt.Green, bvt.Thick, bvt.Label("one of them")),
	).Title("Cubics")
	fmt.Println(figure) // a notebook shows the picture
	// Output:
	// Figure "Cubics" of y against x, showing 100 fits; truth; one of them.
}

func ExamplePanels() {
	ctx, cars := context.Background(), bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	line := bvt.Must(bvt.Fit(ctx, bvt.Linear{}, cars))

	fmt.Println(bvt.Panels(bvt.FitLine(line).Title("line"), bvt.Residuals(line, cars)))
	// Output:
	// Figure of 2 panels. Panel 1 "line" of mpg against horsepower. Panel 2 of mpg against horsepower.
}

func ExampleCurve_Table() {
	cars := bvt.Must(bvt.Cars().Dataset("mpg", "horsepower"))
	curve := bvt.Must(bvt.ValidationCurve(context.Background(), bvt.Degrees(1, 3), cars, bvt.LeaveOneOut{}))
	fmt.Println(curve)
	fmt.Printf("%.6f\n", bvt.Must(curve.Table().Numbers("validation")))
	// Output:
	// Polynomial, leave-one-out: mean squared error
	// degree  training  validation    SE
	//      1     23.94       24.23  1.86
	//      2     18.98       19.25  1.77
	//      3     18.94       19.33  1.81
	// Best: degree = 2. Simplest within one SE: degree = 2.
	// [24.231514 19.248213 19.334984]
}

func BenchmarkFigure(b *testing.B) {
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 2))
	run := func(name string, d bvt.Drawable) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				data, _ := d.Figure().MIMEBundle()
				b.ReportMetric(float64(len(fmt.Sprint(data))), "bytes")
			}
		})
	}
	for _, times := range []int{1, 10} {
		world, plane := drawnWorld, drawnPlane
		world.N, plane.N = 100*times, 100*times
		run(fmt.Sprint("fit/x", times), drawnFit(bvt.Polynomial{Degree: 5}, bvt.Must(world.Sample(1))))
		refits := bvt.Must(bvt.Refit(ctx, bvt.Polynomial{Degree: 5}, drawnWorld, bvt.Rounds(100*times)))
		run(fmt.Sprint("refits/x", times), refits)
		penalties := bvt.Lambdas(bvt.Ridge{}, bvt.LogSpace(0.01, 100, 20*times))
		run(fmt.Sprint("sweep/x", times), bvt.Must(bvt.DecomposeSweep(ctx, penalties, drawnWorld)))
		run(fmt.Sprint("regions/x", times), drawnFit(bvt.KNN{}, bvt.Must(plane.Sample(1))))
		run(fmt.Sprint("boundaries/x", times), bvt.Must(bvt.Refit(ctx, bvt.KNN{}, drawnPlane, bvt.Rounds(20*times))))
		x, y := make([]float64, 100_000*times), make([]float64, 100_000*times)
		for i := range x {
			x[i], y[i] = rng.NormFloat64(), rng.NormFloat64()
		}
		run(fmt.Sprint("points/x", times), bvt.Points(x, y))
		run(fmt.Sprint("series/x", times), bvt.Series(y))
		run(fmt.Sprint("histogram/x", times), bvt.Histogram(y))
	}
}

func TestBarsWriteRoundingErrorsAsAboutZero(t *testing.T) {
	for want, heights := range map[string][]float64{
		">≈0<": {2e-31, 0.4}, ">0.04<": {0.04, 900}, ">0.0002<": {0.0002, 0.0004},
	} {
		if !strings.Contains(svgOf(t, bvt.Bars([]string{"a", "b"}, heights)), want) {
			t.Errorf("bars of %v do not show %s", heights, want)
		}
	}
}

func TestLongNamesStayApart(t *testing.T) {
	var names []string
	for day := range 12 {
		names = append(names, fmt.Sprint("temperature_at_noon_in_the_shade_on_day_", day))
	}
	data, _ := bvt.Bars(names, bvt.Range(1, 12)).MIMEBundle()
	if svg, _ := data["image/svg+xml"].(string); !strings.Contains(svg, "…") || !strings.Contains(svg, "_11<") {
		t.Errorf("the names are not cut in the middle:\n%s", svg)
	}
}
