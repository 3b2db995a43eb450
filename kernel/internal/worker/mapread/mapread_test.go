//go:build !race

package mapread

import (
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

func TestReadsAMapThatIsBeingWritten(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	m := map[string]string{}
	var stop atomic.Bool
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; !stop.Load(); i++ {
			key := strconv.Itoa(i % 3000)
			m[key] = key
			if i%5000 == 0 {
				clear(m)
			}
		}
	}()
	for read := 0; read < 30; {
		entries, _ := First(reflect.ValueOf(m), 10)
		Release()
		mismatched := func(e Entry) bool { return e.Key.String() != e.Value.String() && e.Value.String() != "" }
		if len(entries) > 10 || !slices.IsSortedFunc(entries, ByKey) || slices.ContainsFunc(entries, mismatched) {
			t.Fatalf("got %v", entries)
		}
		read += min(len(entries), 1)
	}
	stop.Store(true)
	<-stopped
	if now := runtime.GOMAXPROCS(0); now != before {
		t.Errorf("GOMAXPROCS went from %d to %d", before, now)
	}
}

// A new Go that moves the mark of a write fails here.
func TestSeesTheMarkOfAWrite(t *testing.T) {
	m := map[int]int{}
	h := (*header)(reflect.ValueOf(m).UnsafePointer())
	var seen atomic.Bool
	go func() {
		for i := 0; !seen.Load(); i++ {
			m[i%100_000] = i
			delete(m, (i+50_000)%100_000)
		}
	}()
	defer seen.Store(true)
	if min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) == 1 {
		t.Skip("a write can be watched only from a second processor")
	}
	for start := time.Now(); h.writing == 0; runtime.Gosched() {
		if time.Since(start) > time.Minute {
			t.Fatal("the mark was never set")
		}
	}
	if !headerFits() {
		t.Error("the header does not fit")
	}
}
