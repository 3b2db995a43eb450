package bvt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// A builtin is a learner of this package. The rest of the package knows it only
// by these methods, and by the optional ones that [ability] looks for.
type builtin interface {
	// check reports a bad setting, or a loss that the learner does not serve.
	check(loss Loss) error
	// batch joins plain learners, of which the receiver is the first. It returns
	// nil if they cannot share their work, and so never for one alone.
	batch(learners []Learner) batch
}

// A batch is learners that share their work: all degrees come from one
// factorisation, all depths from one tree. learner_shortcuts.go lists what else
// a batch may offer.
type batch interface {
	fit(ctx context.Context, train Dataset) (fits, error)
}

var packagePath = reflect.TypeFor[Dataset]().PkgPath()

// plain returns the learner that a name or a pointer stands for.
func plain(l Learner) Learner {
	switch l := pointee(l).(type) {
	case named:
		return plain(l.Learner)
	default:
		return l
	}
}

// pointee follows a pointer to a learner of this package. Any nil pointer gives nil.
func pointee(l Learner) Learner {
	v := reflect.ValueOf(l)
	switch {
	case v.Kind() != reflect.Pointer:
		return l
	case v.IsNil():
		return nil
	case v.Elem().Type().PkgPath() == packagePath:
		return v.Elem().Interface().(Learner)
	}
	return l
}

// unnamed returns each of the learners, plain.
func unnamed(learners []Learner) []Learner {
	all := make([]Learner, len(learners))
	for i, l := range learners {
		all[i] = plain(l)
	}
	return all
}

// ability returns a learner of this package as a T, if it is one. A user's type
// has no abilities, even those of a learner that it embeds, since its own Fit
// may do something else.
func ability[T any](l Learner) (able T, ok bool) {
	l = plain(l)
	if l != nil && reflect.TypeOf(l).PkgPath() == packagePath {
		able, ok = l.(T)
	}
	return able, ok
}

// allOf returns the learners as Ts, if they all are and each can share the work
// of the first.
func allOf[T any](learners []Learner, shares func(first, other T) bool) ([]T, bool) {
	all := make([]T, len(learners))
	for i, l := range learners {
		var ok bool
		all[i], ok = ability[T](l)
		if !ok || i > 0 && !shares(all[0], all[i]) {
			return nil, false
		}
	}
	return all, true
}

// takesGaps reports whether a learner takes features that are NaN as they are.
func takesGaps(l Learner) bool {
	if own, ok := ability[interface{ takesGaps() bool }](l); ok {
		return own.takesGaps()
	}
	users, ok := plain(l).(interface{ TakesGaps() bool })
	return ok && users.TakesGaps()
}

// firstRefusingGaps returns the first learner that cannot take gaps, or nil.
func firstRefusingGaps(learners []Learner) Learner {
	for _, l := range learners {
		if !takesGaps(l) {
			return l
		}
	}
	return nil
}

// takesUnseen reports whether a learner may be given a row with [UnseenLevel].
func takesUnseen(l Learner) bool {
	able, ok := ability[interface{ takesUnseen() bool }](l)
	return ok && able.takesUnseen()
}

func allTakeUnseen(learners []Learner) bool {
	return !slices.Contains(collect(learners, takesUnseen), false)
}

// choosesByTarget reports whether a learner looks at the targets to pick its terms or settings.
func choosesByTarget(l Learner) bool {
	able, ok := ability[interface{ choosesByTarget() bool }](l)
	return ok && able.choosesByTarget()
}

// fewestRows returns the size of the smallest training set worth giving a learner.
func fewestRows(l Learner) int {
	if able, ok := ability[interface{ fewestRows() int }](l); ok {
		return able.fewestRows()
	}
	return 2
}

// stiffness rises with the settings that make a learner simpler.
func stiffness(l Learner) float64 {
	if able, ok := ability[interface{ stiffness() float64 }](l); ok {
		return able.stiffness()
	}
	return 0
}

// nonlinear reports whether a learner is known not to be linear in the targets. Others must
// still be put to the test.
func nonlinear(l Learner) bool {
	able, ok := ability[interface{ nonlinear() bool }](l)
	return ok && able.nonlinear()
}

// checkLearner reports why a learner cannot be fitted to data with the given loss.
func checkLearner(l Learner, loss Loss) error {
	if plain(l) == nil {
		return errors.New("the learner is nil")
	}
	if own, ok := ability[builtin](l); ok {
		if err := own.check(loss); err != nil {
			return fmt.Errorf("%s: %w", Describe(l), err)
		}
	}
	return nil
}

func needsNumbers(loss Loss) error {
	if loss != SquaredLoss {
		return errors.New("it predicts numbers, but the target holds classes; use Logistic, KNN, Tree, Forest or Boosting")
	}
	return nil
}

func notNegative[T int | float64](name string, v T) error {
	if v < 0 || !finite(float64(v)) {
		return fmt.Errorf("%s must be a finite number from 0 up, not %v", name, v)
	}
	return nil
}

func within[T int | float64](name string, v, low, high T) error {
	if v < low || v > high || math.IsNaN(float64(v)) {
		return fmt.Errorf("%s must be from %v to %v, not %v", name, low, high, v)
	}
	return nil
}
