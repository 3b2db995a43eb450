package bvt

import (
	"cmp"
	"errors"
	"reflect"
)

// A Splitter says which rows are held out: [KFold], [LeaveOneOut], [HoldOut],
// [ByGroup], [Forward], [Folds] or [TestSet].
type Splitter interface {
	plan(data Dataset) (plan, error)
}

// A plan holds out each of tests in turn. All its lists of rows are in order.
type plan struct {
	method string
	data   Dataset
	tests  [][]int
	// trains are the training rows of each fold; nil if those are all the others.
	trains [][]int
	// repeats is how many times over tests cover the rows, if more than once.
	repeats int
	// single says that each row is held out alone, in order.
	single bool
	// origins number the held-out rows as the user does, if data does not.
	origins []int
	// unseen names a category of a test set that the training data lacks.
	unseen error
}

func newPlan(data Dataset, splitter Splitter) (plan, error) {
	if isNil(splitter) {
		return plan{}, errors.New("bvt: the splitter is nil; KFold{} is the usual one")
	}
	if err := data.Check(); err != nil {
		return plan{}, err
	}
	return splitter.plan(data.withNames())
}

// isNil reports whether v is nil, or a nil pointer.
func isNil(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// split returns the rows of one fold. The training rows are in d's memory.
func (p plan) split(fold int, d *draw) (train, test Dataset) {
	held, row := p.tests[fold], -1
	train = d.pick(p.data, p.trainSize(fold), func(k int) int {
		if p.trains != nil {
			return p.trains[fold][k]
		}
		for row++; len(held) > 0 && held[0] == row; row++ {
			held = held[1:]
		}
		return row
	})
	return train, p.data.subset(p.tests[fold])
}

func (p plan) trainSize(fold int) int {
	if p.trains != nil {
		return len(p.trains[fold])
	}
	return p.data.Len() - len(p.tests[fold])
}

// leastTrain returns the size of the smallest training set.
func (p plan) leastTrain() int {
	least := p.data.Len()
	for fold := range p.tests {
		least = min(least, p.trainSize(fold))
	}
	return least
}

// overlap returns how many times the variance of a mean over the folds exceeds the
// square of [Validation.standardError], because folds share their training rows. It
// is the correction of Nadeau and Bengio (2003).
func (p plan) overlap() float64 {
	if len(p.tests) == 1 {
		return 1
	}
	tested, trained := 0.0, 0.0
	for fold, test := range p.tests {
		tested += float64(len(test))
		trained += float64(p.trainSize(fold))
	}
	return (1 + float64(len(p.tests))*tested/trained) / float64(max(p.repeats, 1))
}

// heldOutRows counts a row as often as it is held out.
func (p plan) heldOutRows() (count int) {
	for _, test := range p.tests {
		count += len(test)
	}
	return count
}

// findUnseen finds the held-out rows with a level that their fold's training rows lack.
func (p plan) findUnseen() (all unseenRows) {
	if len(p.data.Categories) == 0 {
		return all
	}
	whole := levelCounts(p.data.Categories, p.data.X)
	for fold, test := range p.tests {
		unseen := findUnseen(p.data.Categories, p.trainingCounts(fold, whole), pick(p.data.X, test))
		all.count += unseen.count
		all.first = cmp.Or(all.first, unseen.first)
	}
	return all
}

// trainingCounts returns the levelCounts of a fold's training rows, given those of all rows.
func (p plan) trainingCounts(fold int, whole [][]int) [][]int {
	if p.trains != nil {
		return levelCounts(p.data.Categories, pick(p.data.X, p.trains[fold]))
	}
	counts := levelCounts(p.data.Categories, pick(p.data.X, p.tests[fold]))
	for k, held := range counts {
		for level := range held {
			held[level] = whole[k][level] - held[level]
		}
	}
	return counts
}
