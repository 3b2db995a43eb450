package hooks

import (
	"reflect"
	"sync"
	"unsafe"
)

// A lock in an interface is told by its type as the code runs.

type readLocker interface {
	RLock()
	RUnlock()
}

// ReadLocker returns the value on which to call an interface's RLock and RUnlock.
func ReadLocker(l readLocker) readLocker {
	if m, ok := l.(*sync.RWMutex); ok {
		return (*RWMutex)(m)
	}
	return l
}

// Locker returns the value on which to call an interface's Lock and Unlock.
func Locker(l sync.Locker) AnyLocker { return AnyLocker{l} }

// An AnyLocker cannot tell whether a type from outside package sync is locked, so it never releases one.
type AnyLocker struct{ plain sync.Locker }

var readSideType = reflect.TypeOf(new(sync.RWMutex).RLocker())

func (a AnyLocker) lock() lock {
	dataWord := (*[2]unsafe.Pointer)(unsafe.Pointer(&a.plain))[1]
	switch reflect.TypeOf(a.plain) {
	case reflect.TypeFor[*sync.Mutex]():
		return lock{dataWord, mutex}
	case reflect.TypeFor[*sync.RWMutex]():
		return lock{dataWord, writing}
	case readSideType:
		return lock{dataWord, reading}
	}
	return lock{dataWord, foreign}
}

func (a AnyLocker) Lock() {
	l := a.lock()
	if l.kind != foreign {
		l.take()
		return
	}
	a.plain.Lock()
	ownLocks().addUnlessStopped(l, a.plain)
}

func (a AnyLocker) Unlock() {
	l := a.lock()
	if l.kind != foreign {
		l.give()
		return
	}
	own := ownLocks()
	if listed, _ := own.remove(l); listed || !own.wasStoppedWithout(l) {
		*own.letGoSlot(l) = l.id()
		a.plain.Unlock()
	}
}
