package poly

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/solvertest"
	"gonum.org/v1/gonum/floats"
)

func TestTermsRiseInDegree(t *testing.T) {
	terms := solvertest.Must(NewTerms(2, 3))
	want := []string{"a", "b", "a^2", "b^2", "a·b", "a^3", "b^3", "a^2·b", "a·b^2"}
	if got := terms.Names([]string{"a", "b"}); !slices.Equal(got, want) || terms.Count(2) != 5 {
		t.Errorf("the terms are %v, of which %d reach degree 2", got, terms.Count(2))
	}
}

func TestToRawKeepsTheFunction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, width int) [][]float64 {
		values := make([]float64, rows*width)
		for i := range values {
			values[i] = 1 + 3*rng.Float64()
		}
		return slices.Collect(slices.Chunk(values, width))
	}
	for features := 1; features <= 3; features++ {
		terms, x := solvertest.Must(NewTerms(features, 4)), random(7, features)
		legendre, weights := terms.Mapped(x, true), random(1, terms.Len())[0]
		constant, rawWeights := legendre.ToRaw(weights)
		mapped, raw := random(len(x), terms.Len()), random(len(x), terms.Len())
		legendre.Expand(mapped, x)
		terms.Raw().Expand(raw, x)
		for i := range x {
			got, want := constant+floats.Dot(rawWeights, raw[i]), floats.Dot(weights, mapped[i])
			solvertest.Agree(t, fmt.Sprint(features, " features"), []float64{got}, []float64{want}, 1e-9)
		}
	}
}
