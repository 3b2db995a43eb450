package bvt

import (
	"cmp"
	"context"
	"reflect"
)

// Bagging fits a learner to many bootstrap samples, and predicts the mean of the
// fits or, for classes, the class of the highest mean probability.
type Bagging struct {
	Learner Learner // nil means Tree{}
	Bags    int     // 0 means 50
	// Seed and the training targets together decide the samples, so that
	// refits to new data draw new ones.
	Seed int
}

// Fit implements Learner.
func (b Bagging) Fit(ctx context.Context, train Dataset) (Model, error) {
	return fitModel(ctx, b, train)
}

func (b Bagging) base() Learner {
	if b.Learner == nil {
		return Tree{}
	}
	return b.Learner
}

func (b Bagging) check(loss Loss) error {
	return cmp.Or(within("Bags", b.Bags, 0, maxMembers), checkLearner(b.base(), loss))
}

func (b Bagging) takesGaps() bool    { return takesGaps(b.base()) }
func (b Bagging) takesUnseen() bool  { return takesUnseen(b.base()) }
func (b Bagging) fewestRows() int    { return fewestRows(b.base()) }
func (b Bagging) stiffness() float64 { return stiffness(b.base()) }

func (b Bagging) withMembers(n int) Learner {
	b.Bags = n
	return b
}

func (b Bagging) batch(learners []Learner) batch {
	all, ok := allOf(learners, func(a, b Bagging) bool {
		return a.Seed == b.Seed && reflect.DeepEqual(a.Learner, b.Learner)
	})
	if !ok {
		return nil
	}
	base, counts := newBatch([]Learner{b.base()}), collect(all, func(b Bagging) int { return cmp.Or(b.Bags, 50) })
	return fitter(func(ctx context.Context, train Dataset) (fits, error) {
		train = train.withRowsAsGroups()
		return fitEnsemble(ctx, "bagging", counts, train, b.Seed, func(ctx context.Context, d *draw) (fits, error) {
			return base.fit(ctx, d.bootstrap(train))
		})
	})
}
