// Package mapread reads a map that another goroutine may be writing.
//
// The runtime ends the whole process if it sees a map being read during a write,
// and no lock of the user's is known here. So the reader takes the only processor:
// it sets GOMAXPROCS to 1 and forbids its own preemption, and reads only if no
// writer was stopped half way.
package mapread

import (
	"reflect"
	"runtime"
	"slices"
	"sync"
	"time"
	_ "unsafe" // for go:linkname
)

const (
	// maxCopied bounds the bytes of the entries that are returned.
	maxCopied = 16 << 20
	// patience is how long a reader waits for a moment between writes.
	patience = time.Second
	// lease is how long GOMAXPROCS stays at 1 if nobody calls Release.
	lease = 100 * time.Millisecond
)

// The runtime keeps these for such use (go.dev/issue/67401).
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// header is the start of the runtime's own record of a map, internal/runtime/maps.Map.
type header struct {
	used    uint64
	_       [3]uintptr
	_       [2]uint8
	writing uint8
}

// headerFits is false under a Go whose maps are laid out in another way. A write
// that was stopped half way then goes unseen.
var headerFits = sync.OnceValue(func() bool {
	h := (*header)(reflect.ValueOf(map[int]int{1: 1, 2: 2, 3: 3}).UnsafePointer())
	return h.used == 3 && h.writing == 0
})

var processors struct {
	sync.Mutex
	// before is what GOMAXPROCS was, or 0 if it is unchanged.
	before int
	timer  *time.Timer
}

// Release gives the other processors back. Changing their number stops the world,
// so [First] leaves it at 1 for the next map of the same value.
func Release() {
	processors.Lock()
	defer processors.Unlock()
	if processors.before > 0 {
		processors.timer.Stop()
		runtime.GOMAXPROCS(processors.before)
		processors.before = 0
	}
}

// An Entry holds copies of a key and its value.
type Entry struct{ Key, Value reflect.Value }

// ByKey orders entries as fmt does.
func ByKey(a, b Entry) int { return CompareKeys(a.Key, b.Key) }

// First returns the size of a map, and up to most of its first entries in key
// order. If the map is never at rest, there are none. Call [Release] when done
// with all maps.
func First(m reflect.Value, most int) (entries []Entry, size int) {
	if m.Len() == 0 {
		return nil, 0
	}
	entryBytes := int(m.Type().Key().Size() + m.Type().Elem().Size())
	most = max(1, min(most, maxCopied/(entryBytes+1)))
	for start := time.Now(); ; runtime.Gosched() {
		entries, size, ok := tryFirst(m, most)
		if ok || time.Since(start) > patience {
			return entries, size
		}
	}
}

func tryFirst(m reflect.Value, most int) (entries []Entry, size int, ok bool) {
	canTell := headerFits()
	Alone(func() {
		size, ok = m.Len(), !canTell || (*header)(m.UnsafePointer()).writing == 0
		if ok {
			entries = smallest(m, most)
		}
	})
	return entries, size, ok
}

// Alone calls f, which must neither block nor panic, while no other goroutine runs.
// Call [Release] after the last such call.
func Alone(f func()) {
	processors.Lock()
	defer processors.Unlock()
	if processors.before == 0 {
		processors.before = runtime.GOMAXPROCS(1)
		processors.timer = time.AfterFunc(lease, Release)
	}
	procPin()
	defer procUnpin()
	f()
}

// smallest finds the entries with the smallest keys, without holding all of a huge map.
func smallest(m reflect.Value, most int) (entries []Entry) {
	var last reflect.Value // keys after this one cannot be among them
	for iter := m.MapRange(); iter.Next(); {
		key := iter.Key()
		if last.IsValid() && CompareKeys(key, last) >= 0 {
			continue
		}
		entries = append(entries, Entry{key, iter.Value()})
		if len(entries) == 2*most {
			slices.SortFunc(entries, ByKey)
			entries = entries[:most]
			last = entries[most-1].Key
		}
	}
	slices.SortFunc(entries, ByKey)
	return entries[:min(len(entries), most)]
}
