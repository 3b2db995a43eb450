// Package parallel does independent pieces of work at once.
package parallel

import (
	"errors"

	"golang.org/x/sync/errgroup"
)

// Each calls work with every index below count, in order and at most limit at a
// time. A failure stops nothing, and the result joins all of them in that order.
func Each(count, limit int, work func(i int) error) error {
	failures := make([]error, count)
	var group errgroup.Group
	group.SetLimit(max(limit, 1))
	for i := range count {
		group.Go(func() error {
			failures[i] = work(i)
			return nil
		})
	}
	_ = group.Wait() // the errors are in failures
	return errors.Join(failures...)
}
