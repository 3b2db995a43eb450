package hooks

import (
	"slices"
	"sync/atomic"
)

// mostHeld keeps a search short. A goroutine that holds more locks forgets the earliest.
const mostHeld = 256

// heldLocks lists the locks of one goroutine, which alone uses the list.
type heldLocks struct {
	goroutine uintptr
	next      *heldLocks
	locks     []lock
	// letGo holds some of those that it has unlocked, each at the hash of its id.
	letGo [1 << letGoBits]uintptr
}

const bucketBits, letGoBits = 13, 4

func hash(address uintptr, bits int) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return uint64(address) * goldenRatio >> (64 - bits)
}

var (
	// buckets is a hash table that only grows, up to the most goroutines that there have been at once.
	buckets [1 << bucketBits]atomic.Pointer[heldLocks]
	// hasForced says that a lock was released for a goroutine, which may have handed it to another.
	hasForced atomic.Bool
)

func ownLocks() *heldLocks {
	own := Goroutine()
	bucket := &buckets[hash(own, bucketBits)]
	for {
		first := bucket.Load()
		for h := first; h != nil; h = h.next {
			if h.goroutine == own {
				return h
			}
		}
		bucket.CompareAndSwap(first, &heldLocks{goroutine: own, next: first})
	}
}

func (h *heldLocks) add(l lock) {
	if len(h.locks) == mostHeld {
		h.locks = h.locks[1:]
	}
	h.locks = append(h.locks, l)
}

func (h *heldLocks) has(l lock) bool { return slices.Contains(h.locks, l) }

func (h *heldLocks) hasLetGo(l lock) bool { return h.letGo[hash(l.id(), letGoBits)] == l.id() }

// remove reports whether the list had l.
func (h *heldLocks) remove(l lock) bool {
	last := len(h.locks) - 1
	for i := last; i >= 0; i-- {
		if h.locks[i] == l {
			h.locks[i], h.locks[last] = h.locks[last], lock{}
			h.locks, h.letGo[hash(l.id(), letGoBits)] = h.locks[:last], l.id()
			return true
		}
	}
	return false
}

// HoldsLock reports whether the calling goroutine holds a lock that notebook code has taken.
func HoldsLock() bool { return len(ownLocks().locks) > 0 }

// EndLocks is called as a goroutine ends. One that has failed or was stopped releases its locks.
func EndLocks(failed bool) {
	h := ownLocks()
	held := slices.Clone(h.locks)
	clear(h.locks)
	h.locks = h.locks[:0]
	if len(held) > 0 && (failed || Leaving()) {
		hasForced.Store(true)
		for _, l := range held {
			l.force()
		}
	}
	clear(h.letGo[:])
}
