package hooks

import (
	"slices"
	"sync/atomic"
)

// mostHeld keeps a search short. A goroutine that holds more locks forgets some.
const mostHeld = 256

// heldLocks lists the locks of one goroutine, which alone uses the list.
type heldLocks struct {
	goroutine uintptr
	next      *heldLocks
	holds     []hold
	// letGo holds the ids of locks that it has unlocked, each at its hash, where a later one may replace it.
	letGo [1 << letGoBits]uintptr
}

// A hold is out of date once another goroutine has unlocked its lock.
type hold struct {
	lock
	handoversBefore uint32
}

func (h hold) isCurrent() bool { return h.handovers().Load() == h.handoversBefore }

const bucketBits, letGoBits = 13, 4

func hash(address uintptr, bits int) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return uint64(address) * goldenRatio >> (64 - bits)
}

var (
	// buckets is a hash table that only grows, up to the most goroutines that there have been at once.
	buckets [1 << bucketBits]atomic.Pointer[heldLocks]
	// handoverCounts has a count at the hash of each lock. If two locks share one, a stopped goroutine may keep either.
	handoverCounts [1 << bucketBits]atomic.Uint32
)

// handovers counts the unlocks by a goroutine that did not take the lock.
func (l lock) handovers() *atomic.Uint32 { return &handoverCounts[hash(l.id(), bucketBits)] }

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
	if len(h.holds) == mostHeld {
		h.holds = h.holds[1:]
	}
	h.holds = append(h.holds, hold{l, l.handovers().Load()})
}

func (h *heldLocks) remove(l lock) (listed, isCurrent bool) {
	last := len(h.holds) - 1
	for i := last; i >= 0; i-- {
		if found := h.holds[i]; found.lock == l {
			h.holds[i], h.holds[last] = h.holds[last], hold{}
			h.holds, *h.letGoSlot(l) = h.holds[:last], l.id()
			return true, found.isCurrent()
		}
	}
	return false, false
}

func (h *heldLocks) letGoSlot(l lock) *uintptr { return &h.letGo[hash(l.id(), letGoBits)] }

// wasStoppedWithout reports whether the goroutine has let a lock go, and was ended before it could take it again.
func (h *heldLocks) wasStoppedWithout(l lock) bool { return *h.letGoSlot(l) == l.id() && Leaving() }

func (h *heldLocks) release(chosen func(lock) bool) {
	for _, held := range slices.Clone(h.holds) {
		if !chosen(held.lock) {
			continue
		}
		if _, isCurrent := h.remove(held.lock); isCurrent {
			held.force()
		}
	}
}

// HoldsLock reports whether the calling goroutine holds a lock that notebook code has taken.
func HoldsLock() bool { return slices.ContainsFunc(ownLocks().holds, hold.isCurrent) }

// EndLocks is called as a goroutine ends. One that is cut short, by a panic, an exit or a stop, releases its locks.
func EndLocks(cutShort bool) {
	h := ownLocks()
	h.release(func(lock) bool { return cutShort || Leaving() })
	clear(h.holds)
	h.holds = h.holds[:0]
	clear(h.letGo[:])
}
