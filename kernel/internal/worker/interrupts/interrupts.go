// Package interrupts receives the kernel's interrupts. It does so in C, since a goroutine
// that input wakes queues behind all the busy ones, for 10 ms each.
package interrupts

/*
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static struct watcher {
	uint32_t *flag;
	struct watcher *next;
} *watchers;

uint64_t bvtlabInterrupted;

static void watch(uintptr_t flag) {
	struct watcher *added = malloc(sizeof *added);
	*added = (struct watcher){(uint32_t *)flag, watchers};
	__atomic_store_n(&watchers, added, __ATOMIC_SEQ_CST);
}

static void receive(int fd) {
	uint64_t task;
	for (;;) {
		ssize_t size = read(fd, &task, sizeof task);
		if (size < 0 && errno == EINTR) continue;
		if (size != sizeof task) return;
		__atomic_store_n(&bvtlabInterrupted, task, __ATOMIC_SEQ_CST);
		for (struct watcher *w = __atomic_load_n(&watchers, __ATOMIC_SEQ_CST); w; w = w->next) {
			__atomic_store_n(w->flag, 1, __ATOMIC_SEQ_CST);
		}
	}
}
*/
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// Receive reads interrupts from a pipe until that is closed.
func Receive(fd int) { C.receive(C.int(fd)) }

// Watch has every later interrupt set a flag to 1. The flag must never move or be freed, and calls must not overlap.
func Watch(flag *uint32) { C.watch(C.uintptr_t(uintptr(unsafe.Pointer(flag)))) }

// Last returns the ID of the last task that the kernel has interrupted.
func Last() int { return int(atomic.LoadUint64((*uint64)(&C.bvtlabInterrupted))) }
