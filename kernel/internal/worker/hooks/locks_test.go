package hooks

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"
	"unsafe"
)

func TestGoroutineTellsGoroutinesApart(t *testing.T) {
	const count = 1000
	var all sync.WaitGroup
	all.Add(count)
	found := make(chan uintptr, count)
	for range count {
		go func() {
			before := Goroutine()
			all.Done()
			all.Wait() // so that none has ended, and each may go on on another thread
			runtime.Gosched()
			if Goroutine() != before {
				before = 0
			}
			found <- before
		}()
	}
	seen := map[uintptr]bool{0: true}
	for range count {
		id := <-found
		if seen[id] {
			t.Fatalf("%#x has changed, or is that of another goroutine", id)
		}
		seen[id] = true
	}
}

// The model is a count of the times that each lock is held, which is -1 for writing.
func TestAStoppedGoroutineReleasesJustWhatItHolds(t *testing.T) {
	defer func(before func() bool) { Leaving = before }(Leaving)
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		locks, held := make([]sync.RWMutex, 5), make([]int, 5)
		var deferred []func()
		Leaving = func() bool { return false }
		for range random.IntN(30) {
			i := random.IntN(len(locks))
			m, count := (*RWMutex)(&locks[i]), &held[i]
			switch action := random.IntN(3); {
			case *count == 0 && action == 0:
				m.Lock()
				*count, deferred = -1, append(deferred, m.Unlock)
			case *count == -1:
				m.Unlock()
				*count = 0
			case *count > 0 && action != 1:
				m.RUnlock()
				*count--
			default:
				m.RLock()
				*count, deferred = *count+1, append(deferred, m.RUnlock)
			}
		}
		Leaving = func() bool { return true }
		for _, unlock := range deferred[:random.IntN(len(deferred)+1)] {
			unlock()
		}
		EndLocks(false)
		for i := range locks {
			if !locks[i].TryLock() {
				t.Fatalf("seed %d: lock %d is still held", seed, i)
			}
		}
	}
}

func TestHeldSideTellsAWaitingWriterFromOneThatHolds(t *testing.T) {
	var m sync.RWMutex
	expect := func(want lockKind, when string) {
		t.Helper()
		if got, held := (lock{unsafe.Pointer(&m), reading}).settledSide(); got != want || !held {
			t.Errorf("%s: held %t, for %d, want %d", when, held, got, want)
		}
	}
	if _, held := heldSide(&m); held {
		t.Error("a new lock is held")
	}
	m.RLock()
	expect(reading, "with a reader")
	var writer sync.WaitGroup
	writer.Go(m.Lock)
	for m.TryRLock() {
		m.RUnlock()
	}
	for range 10_000 {
		if side, _ := heldSide(&m); side == reading {
			break
		}
		time.Sleep(time.Millisecond) // the writer counts the readers a moment after it has shut out new ones
	}
	expect(reading, "while a writer waits")
	m.RUnlock()
	writer.Wait()
	expect(writing, "with a writer")
}
