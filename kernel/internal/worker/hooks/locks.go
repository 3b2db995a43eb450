package hooks

import (
	"sync"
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

// A lock is a Mutex, one side of a RWMutex, or a foreign sync.Locker.
type lock struct {
	at   unsafe.Pointer
	kind lockKind
}

type lockKind uint8

const (
	mutex lockKind = iota
	writing
	reading
	foreign
)

// id tells locks apart without keeping them alive. The lowest two bits of a mutex's address are zero.
func (l lock) id() uintptr { return uintptr(l.at) + uintptr(l.kind) }

func (l lock) plain() sync.Locker {
	switch l.kind {
	case mutex:
		return (*sync.Mutex)(l.at)
	case writing:
		return (*sync.RWMutex)(l.at)
	}
	return (*sync.RWMutex)(l.at).RLocker()
}

func (l lock) try() (got bool) {
	switch l.kind {
	case mutex:
		got = (*sync.Mutex)(l.at).TryLock()
	case writing:
		got = (*sync.RWMutex)(l.at).TryLock()
	default:
		got = (*sync.RWMutex)(l.at).TryRLock()
	}
	if got {
		ownLocks().add(l)
	}
	return got
}

func (l lock) take() {
	if l.try() {
		return
	}
	own := ownLocks()
	if Leaving() {
		own.release(func(held lock) bool { return held.at == l.at }) // or a deferred call would wait for itself
		l.plain().Lock()
	} else {
		l.await()
	}
	quitIfStopped(l.plain())
	own.add(l)
}

// quitIfStopped follows a wait for a lock, during which the cell may have been interrupted.
func quitIfStopped(taken sync.Locker) {
	if MustStop() {
		taken.Unlock()
		Quit()
	}
}

// await has another goroutine wait for the lock, so that an interrupt can end a deadlock.
func (l lock) await() {
	taken, unwanted := make(chan struct{}), make(chan struct{})
	defer close(unwanted)
	go func() {
		l.plain().Lock()
		select {
		case taken <- struct{}{}:
		case <-unwanted:
			l.plain().Unlock()
		}
	}()
	receive(taken, StopLate)
}

func (l lock) give() {
	own := ownLocks()
	listed, isCurrent := own.remove(l)
	switch {
	case isCurrent:
		l.plain().Unlock()
	case !listed && own.wasStoppedWithout(l): // there is nothing to unlock
	case Leaving() || l.wasForced():
		l.force()
	default: // Go lets one goroutine unlock for another
		if !listed {
			l.handovers().Add(1)
		}
		l.plain().Unlock()
	}
}
