package bvt_test

import (
	"fmt"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

func TestAnUnusedOptionIsAnError(t *testing.T) {
	ctx, l, data := t.Context(), bvt.Linear{}, bvt.Must(wave.Sample(0))
	for cause, err := range map[string]error{
		"Diagnose does not use Rounds; it takes Seed": errorOf(bvt.Diagnose(ctx, l, data, bvt.Rounds(5))),

		"Refit does not use Exact":        errorOf(bvt.Refit(ctx, l, wave, bvt.Exact())),
		"Refit does not use KeepFits":     errorOf(bvt.Refit(ctx, l, wave, bvt.KeepFits())),
		"so it does not use TestPoints":   errorOf(bvt.Refit(ctx, l, data, bvt.TestPoints(5))),
		"Samples does not use TestAt":     errorOf(wave.Samples(2, bvt.TestAt(0))),
		"Population does not use Rounds":  errorOf(wave.Population(50, bvt.Rounds(5))),
		"does not use a Metric":           errorOf(bvt.Decompose(ctx, l, wave, bvt.MAE)),
		"Rounds is not used":              errorOf(bvt.Decompose(ctx, l, wave, bvt.Exact(), bvt.Rounds(5))),
		"TestPoints and TestAt both":      errorOf(bvt.Decompose(ctx, l, wave, bvt.TestPoints(5), bvt.TestAt(0))),
		"CrossValidate does not use Seed": errorOf(bvt.CrossValidate(ctx, l, data, bvt.KFold{}, bvt.Seed(1))),
		"scores by one metric":            errorOf(bvt.CrossValidate(ctx, l, data, bvt.KFold{}, bvt.MAE, bvt.R2)),
	} {
		refuses(t, err, cause)
	}
}

func TestAPointerToASourceMeansTheSource(t *testing.T) {
	ctx, l, data := t.Context(), bvt.Linear{}, bvt.Must(wave.Sample(0))
	simulated, observed := bvt.Must(wave.Population(50)), bvt.Population{Data: data, N: 10}
	for _, pair := range [][2]bvt.Source{{data, &data}, {wave, &wave}, {simulated, &simulated}, {observed, &observed}} {
		want := bvt.Must(bvt.Refit(ctx, l, pair[0], bvt.Rounds(3)))
		got := bvt.Must(bvt.Refit(ctx, l, pair[1], bvt.Rounds(3)))
		agree(t, fmt.Sprintf("%T", pair[1]), got.Mean, want.Mean, 0)
	}
	refuses(t, errorOf(bvt.Decompose(ctx, l, &simulated, bvt.Exact())), "needs a World")
	refuses(t, errorOf(bvt.Refit(ctx, l, (*bvt.Dataset)(nil))), "the source is nil")
	refuses(t, errorOf(bvt.CrossValidate(ctx, l, data, (*bvt.KFold)(nil))), "the splitter is nil")
}
