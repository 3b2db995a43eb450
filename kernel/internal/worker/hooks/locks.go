package hooks

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Notebook code calls these methods in the place of those of package sync, so that a goroutine knows
// which locks it holds. If it is stopped, it releases just those: a lock left held would hang the
// next cell, and a deferred Unlock of one that it has let go for a while would end the worker.

type (
	// A Mutex stands for a sync.Mutex.
	Mutex sync.Mutex
	// A RWMutex stands for a sync.RWMutex.
	RWMutex sync.RWMutex
)

func (m *Mutex) Lock()         { lock{unsafe.Pointer(m), mutex}.take() }
func (m *Mutex) TryLock() bool { return lock{unsafe.Pointer(m), mutex}.try() }
func (m *Mutex) Unlock()       { lock{unsafe.Pointer(m), mutex}.give() }

func (m *RWMutex) Lock()         { lock{unsafe.Pointer(m), writing}.take() }
func (m *RWMutex) TryLock() bool { return lock{unsafe.Pointer(m), writing}.try() }
func (m *RWMutex) Unlock()       { lock{unsafe.Pointer(m), writing}.give() }

func (m *RWMutex) RLock()         { lock{unsafe.Pointer(m), reading}.take() }
func (m *RWMutex) TryRLock() bool { return lock{unsafe.Pointer(m), reading}.try() }
func (m *RWMutex) RUnlock()       { lock{unsafe.Pointer(m), reading}.give() }

// Locker returns what stands for l.
func Locker(l sync.Locker) sync.Locker {
	switch l := l.(type) {
	case *sync.Mutex:
		return (*Mutex)(l)
	case *sync.RWMutex:
		return (*RWMutex)(l)
	}
	return l
}

// A lock is a Mutex, or one side of a RWMutex.
type lock struct {
	at   unsafe.Pointer
	kind lockKind
}

type lockKind uint8

const (
	mutex lockKind = iota
	writing
	reading
	free
)

func (l lock) try() (got bool) {
	switch l.kind {
	case mutex:
		got = (*sync.Mutex)(l.at).TryLock()
	case writing:
		got = (*sync.RWMutex)(l.at).TryLock()
	case reading:
		got = (*sync.RWMutex)(l.at).TryRLock()
	}
	if got {
		ownLocks().add(l)
	}
	return got
}

func (l lock) plain() sync.Locker {
	switch l.kind {
	case mutex:
		return (*sync.Mutex)(l.at)
	case writing:
		return (*sync.RWMutex)(l.at)
	}
	return (*sync.RWMutex)(l.at).RLocker()
}

func (l lock) take() {
	if l.try() || ownLocks().has(l) && Leaving() { // a deferred call would wait for its own goroutine
		return
	}
	l.plain().Lock()
	if MustStop() {
		l.plain().Unlock()
		Quit()
	}
	ownLocks().add(l)
}

func (l lock) give() {
	switch own := ownLocks(); {
	case own.remove(l):
		l.plain().Unlock()
	case own.hasLetGo(l) && Leaving(): // it was stopped before it could take the lock again
	case hasForced.Load() || Leaving():
		l.force()
	default:
		l.plain().Unlock() // Go lets one goroutine unlock for another
	}
}

// id tells locks apart without keeping them alive. The lowest two bits of their addresses are zero.
func (l lock) id() uintptr { return uintptr(l.at) + uintptr(l.kind) }

// force unlocks a lock, unless it is free.
func (l lock) force() {
	if l.kind == mutex {
		(*sync.Mutex)(l.at).TryLock()
	} else if l.kind != heldFor((*sync.RWMutex)(l.at)) {
		return
	}
	l.plain().Unlock()
}

// heldFor returns reading, writing or free. A RWMutex's methods cannot tell a writer that holds it from one that waits.
func heldFor(m *sync.RWMutex) lockKind {
	counter := func(name string) int32 {
		return (*atomic.Int32)(reflect.ValueOf(m).Elem().FieldByName(name).Addr().UnsafePointer()).Load()
	}
	switch readers := counter("readerCount"); {
	case readers == 0:
		return free
	case readers > 0 || counter("readerWait") > 0: // a writer makes the first negative, and waits for the second
		return reading
	}
	return writing
}
