package bvt

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/panicked"
	"gonum.org/v1/gonum/floats"
)

// A Family is a learner at each value of a setting.
type Family struct {
	Name     string
	Setting  Setting
	Learners []Learner

	err error
}

// Vary returns the family of learner(v) for each of values. Learners of this
// package that differ in one setting share their work however they were listed.
//
// A larger value is taken to be more flexible, unless it is seen to raise a
// penalty, K or MinLeaf. For a learner of your own, set Setting.LargerIsSimpler if
// it is, since [Curve.OneSE] depends on it.
func Vary[T int | float64](setting string, values []T, learner func(T) Learner) Family {
	f := Family{Setting: Setting{Name: setting}}
	f.err = panicked.Guard(func() error {
		for _, v := range values {
			f.Setting.Values = append(f.Setting.Values, float64(v))
			f.Learners = append(f.Learners, learner(v))
		}
		return nil
	})
	if f.err != nil {
		f.err = fmt.Errorf("bvt: %w", f.err)
	}
	if f.err != nil || len(values) == 0 {
		return f
	}
	f.Name, _, _ = strings.Cut(Describe(f.Learners[0]), "{")
	f.Setting.Log = looksLogarithmic(f.Setting.Values)
	low, high := floats.MinIdx(f.Setting.Values), floats.MaxIdx(f.Setting.Values)
	f.Setting.LargerIsSimpler = stiffness(f.Learners[high]) > stiffness(f.Learners[low])
	return f
}

// looksLogarithmic reports whether positive values are nearer to even steps on a
// logarithmic scale than on a linear one.
func looksLogarithmic(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	low, middle, high := sorted[0], (sorted[(n-1)/2]+sorted[n/2])/2, sorted[n-1]
	return low > 0 && high >= 20*low && middle-low < (high-low)/4
}

// Degrees is the family of Polynomial with each degree from low to high.
func Degrees(low, high int) Family {
	return Vary("degree", Range(low, high), func(d int) Learner { return Polynomial{d} })
}

// Depths is the family of Tree with each depth from low, at least 1, to high.
func Depths(low, high int) Family {
	f := Vary("depth", Range(low, high), func(d int) Learner { return Tree{Depth: d} })
	if low < 1 {
		f.err = fmt.Errorf("bvt: Depths must start from 1 or more, not %d", low)
	}
	return f
}

// Neighbors is the family of KNN with each K.
func Neighbors(ks ...int) Family {
	f := Vary("k", ks, func(k int) Learner { return KNN{K: k} })
	if slices.Contains(ks, 0) {
		f.err = errors.New("bvt: Neighbors must each be 1 or more, not 0")
	}
	return f
}

// Lambdas is the family of a penalised learner with each Lambda, or of an
// ElasticNet with each L1. The learner's other settings, and its steps, stay.
func Lambdas(l Learner, lambdas []float64) Family {
	inner, withSteps := withoutSteps(l)
	able, ok := ability[interface{ withLambda(float64) Learner }](inner)
	if !ok {
		err := fmt.Errorf("bvt: %s has no λ; penalised learners such as Ridge and Logistic have", Describe(inner))
		return Family{err: err}
	}
	setting := "λ"
	if other, ok := ability[interface{ lambdaName() string }](inner); ok {
		setting = other.lambdaName()
	}
	return Vary(setting, lambdas, func(v float64) Learner { return withSteps(able.withLambda(v)) }).namedAfter(l)
}

// namedAfter gives a family the name that Named gave to l, if any.
func (f Family) namedAfter(l Learner) Family {
	if n, ok := l.(named); ok {
		f.Name = n.name
	}
	return f
}

// Compare is a family of any learners, each labelled with its name. List the
// simplest first.
func Compare(learners ...Learner) Family {
	f := Family{Name: "learners", Setting: Setting{Name: "learner"}, Learners: slices.Clone(learners)}
	for i, l := range learners {
		f.Setting.Values = append(f.Setting.Values, float64(i))
		f.Setting.Labels = append(f.Setting.Labels, Describe(l))
	}
	return f
}

// String names the family and what varies in it, or says what is wrong with it.
func (f Family) String() string {
	if err := f.check(); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s at %s of %s", f.Name, counted(len(f.Learners), "value"), f.Setting.Name)
}

func (f Family) check() error {
	switch {
	case f.err != nil:
		return f.err
	case len(f.Learners) == 0:
		return fmt.Errorf("bvt: the family has no learners: give from 1 to %d values, "+
			"the lower bound first, and positive bounds to LogSpace", maxValues)
	case len(f.Learners) != len(f.Setting.Values):
		return fmt.Errorf("bvt: the family has %d learners but %d values", len(f.Learners), len(f.Setting.Values))
	}
	return nil
}

// maxValues is the longest list that Range makes.
const maxValues = maxPoints

// Range returns the integers from low to high, both included; none if high is less.
func Range(low, high int) []int {
	if high < low || float64(high)-float64(low) >= maxValues {
		return nil
	}
	values := make([]int, high-low+1)
	for i := range values {
		values[i] = low + i
	}
	return values
}

// LinSpace returns n evenly spaced values from first to last. One value lies midway.
func LinSpace(first, last float64, n int) []float64 {
	switch {
	case n < 1 || n > maxCells:
		return nil
	case n == 1:
		return []float64{first/2 + last/2}
	}
	values := floats.Span(make([]float64, n), first, last)
	values[n-1] = last
	return values
}

// LogSpace returns n values from first to last, both positive, in equal ratios:
// LogSpace(0.01, 100, 5) is 0.01, 0.1, 1, 10, 100. Other ends give no values.
func LogSpace(first, last float64, n int) []float64 {
	if first <= 0 || last <= 0 {
		return nil
	}
	values := LinSpace(math.Log10(first), math.Log10(last), n)
	for i, exponent := range values {
		values[i] = math.Pow(10, exponent)
	}
	if len(values) > 1 {
		values[0], values[n-1] = first, last
	}
	return values
}
