package bvt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// Shuffling an independent feature with weight w adds 2w² times its variance.
func TestImportance(t *testing.T) {
	world := plane(2000, 4)
	world.Correlation = 0
	fit := bvt.Must(bvt.Fit(t.Context(), bvt.Linear{}, bvt.Must(world.Sample(0))))
	m := bvt.Must(fit.Importance(t.Context(), bvt.Must(world.Sample(1)), bvt.Rounds(3)))
	for k, want := range []float64{8, 4.5, 2, 0} {
		within(t, m.Features[k], m.Worsening[k], want, 0.1*want+0.01)
		within(t, "its standard error", m.SE[k], 0, 0.04*want+0.01)
	}

	penguins := bvt.Must(bvt.Must(bvt.Penguins().DropMissing()).Dataset("sex", "species", "body_mass_g"))
	split := bvt.Must(penguins.Split(bvt.HoldOut{}))
	fit = bvt.Must(bvt.Fit(t.Context(), bvt.Logistic{Lambda: 1}, split.Train))
	m = bvt.Must(fit.Importance(t.Context(), split.Test, bvt.AUC))
	if !slices.Equal(m.Features, []string{"body_mass_g", "species"}) || m.Worsening[1] < 2*m.SE[1] {
		t.Errorf("a category is not shuffled as one:\n%v", m)
	}
}

func TestDependenceOnACategory(t *testing.T) {
	fit := fitTo(t, bvt.Linear{}, tableOf(sides), "y")
	d := bvt.Must(fit.Dependence(t.Context(), "side"))
	agree(t, strings.Join(d.Levels, " "), d.Mean, []float64{1, 5, 9, 3}, 1e-12)
	refuses(t, errorOf(fit.Dependence(t.Context(), "size")), `no feature "size"; there are side`)
}
