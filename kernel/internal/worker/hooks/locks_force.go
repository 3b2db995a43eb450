package hooks

import (
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// forced holds the id of each lock that was released for a stopped goroutine. That may have handed it
// to another, whose Unlock is yet to come and must not end the worker.
var forced sync.Map

// forcing makes looking at a lock and unlocking it one step.
var forcing sync.Mutex

func (l lock) wasForced() bool {
	_, was := forced.Load(l.id())
	return was
}

// force unlocks a lock, unless it is free.
func (l lock) force() {
	forcing.Lock()
	defer forcing.Unlock()
	forced.Store(l.id(), true)
	if l.kind != reading { // whose other holders go on holding it
		l.handovers().Add(1)
	}
	if l.kind == mutex {
		(*sync.Mutex)(l.at).TryLock() // whatever the answer, it is locked now
		l.plain().Unlock()
	} else if side, held := l.settledSide(); held && side == l.kind {
		l.plain().Unlock()
	}
}

// settledSide is heldSide, with time for a writer that has shut out new readers to count the old ones.
func (l lock) settledSide() (kind lockKind, held bool) {
	for range 20 {
		kind, held = heldSide((*sync.RWMutex)(l.at))
		if kind != writing || l.kind != reading {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return kind, held
}

// heldSide returns reading or writing. A RWMutex's methods cannot tell a writer that holds it from one that waits.
func heldSide(m *sync.RWMutex) (kind lockKind, held bool) {
	counter := func(name string) int32 {
		return (*atomic.Int32)(reflect.ValueOf(m).Elem().FieldByName(name).Addr().UnsafePointer()).Load()
	}
	readers := counter("readerCount")
	if readers >= 0 || counter("readerWait") > 0 { // a writer makes the first negative, and waits for the second
		return reading, readers != 0
	}
	return writing, true
}
