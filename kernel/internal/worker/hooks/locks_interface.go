package hooks

import (
	"reflect"
	"sync"
	"unsafe"
)

// A lock in an interface is told by its type as the code runs.

// Tracked returns the value on which to call a method for locking. I is an interface with just that method.
func Tracked[I any](l I) I {
	switch m := any(l).(type) {
	case *sync.Mutex:
		return any((*Mutex)(m)).(I)
	case *sync.RWMutex:
		return any((*RWMutex)(m)).(I)
	}
	return l
}

// Locker is Tracked for an interface with both Lock and Unlock, which may hold a type that embeds a mutex.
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
	quitIfStopped(a.plain)
	*ownLocks().letGoSlot(l) = 0
}

func (a AnyLocker) Unlock() {
	switch l, own := a.lock(), ownLocks(); {
	case l.kind != foreign:
		l.give()
	case !own.wasStoppedWithout(l):
		*own.letGoSlot(l) = l.id()
		a.plain.Unlock()
	}
}
