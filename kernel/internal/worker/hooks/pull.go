package hooks

import (
	"iter"
	"unsafe"
)

// An iterator that is pulled runs on a goroutine of its own. These stand for iter.Pull
// and iter.Pull2, and have that goroutine belong to the cell that waits for it.

// Pull stands for iter.Pull.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	pairs := func(yield func(V, struct{}) bool) { seq(func(v V) bool { return yield(v, struct{}{}) }) }
	nextPair, stop := Pull2(pairs)
	return func() (V, bool) {
		v, _, ok := nextPair()
		return v, ok
	}, stop
}

// Pull2 stands for iter.Pull2.
func Pull2[K, V any](seq iter.Seq2[K, V]) (func() (K, V, bool), func()) {
	var caller unsafe.Pointer
	next, stop := iter.Pull2(func(yield func(K, V) bool) {
		returned := false
		defer func() {
			EndLocks(!returned)
			if !returned {
				IteratorFailed()
			}
		}()
		SetLabels(caller)
		seq(func(k K, v V) bool {
			SetLabels(nil) // or an interrupted cell would never be rid of it
			more := yield(k, v)
			SetLabels(caller)
			return more
		})
		returned = true
	})
	lendingNext := func() (K, V, bool) {
		caller = Labels()
		return next()
	}
	lendingStop := func() {
		caller = Labels()
		stop()
	}
	return lendingNext, lendingStop
}
