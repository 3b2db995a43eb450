package bvt

import "fmt"

// unseenRows are the rows with a level of a category that no training row has.
type unseenRows struct {
	count    int
	firstRow int
	first    error // names the level of firstRow
}

// levelCounts returns how many rows have each level of each category.
func levelCounts(categories []Category, rows [][]float64) [][]int {
	return collect(categories, func(c Category) []int { return c.counts(rows) })
}

// findUnseen is given the levelCounts of the training rows.
func findUnseen(categories []Category, trained [][]int, rows [][]float64) (unseen unseenRows) {
	categories = categories[:min(len(categories), len(trained))] // a user may have filled in a Fitted
	for i, x := range rows {
		for k, c := range categories {
			level := c.Level(x)
			if level < 0 || trained[k][level] > 0 {
				continue
			}
			if unseen.count == 0 {
				unseen.firstRow, unseen.first = i, c.unseenError(c.Levels[level])
			}
			unseen.count++
			break
		}
	}
	return unseen
}

// byChance reports whether the rows are so few, among so many held out, that the luck of a
// split explains them. More would make the score that of guesses at unknown levels.
func (u unseenRows) byChance(heldOut int) bool { return u.count <= 5+heldOut/10 }

func (c Category) unseenError(level string) error {
	return fmt.Errorf("%s is %q, a category that no training row has; leave such rows out, "+
		"or fit with a step for them, as in bvt.Prepare(learner, bvt.PoolRare{})", c.Name, level)
}
