package worker

import (
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Each loaded cell has a flag, which its stop tests read. Code runs at full speed while its flag is
// down. So the only ones up are those of cells whose code a stopped task's goroutines may still run.

var (
	flagsMu sync.Mutex
	flags   []*uint32
	// pause, while it is set, holds all notebook code at its next test until it is closed.
	pause atomic.Pointer[chan struct{}]
)

// addFlag registers the flag of a cell that begins.
func addFlag(flag *uint32, t *task) {
	flagsMu.Lock()
	flags = append(flags, flag)
	flagsMu.Unlock()
	if t.phase.Load() != running {
		t.setStopped(true)
	}
}

// updateFlags raises the flags that are needed, and lowers the rest. The caller holds flagsMu.
func updateFlags() {
	needed := map[*uint32]uint32{}
	for _, t := range stoppedTasks() {
		for _, flag := range t.flagsNeeded {
			needed[flag] = 1
		}
	}
	for _, flag := range flags {
		if pause.Load() != nil {
			needed[flag] = 1
		}
		atomic.StoreUint32(flag, needed[flag])
	}
}

func pauseNotebookCode() (resume func()) {
	set := func(gate *chan struct{}) {
		flagsMu.Lock()
		defer flagsMu.Unlock()
		pause.Store(gate)
		updateFlags()
	}
	gate := make(chan struct{})
	set(&gate)
	return func() {
		set(nil)
		close(gate)
	}
}

var (
	// profileFrame matches the address and the function of a call in a goroutine profile.
	profileFrame = regexp.MustCompile(`(?m)^#\t0x([0-9a-f]+)\t+(\S+)`)
	notebookCall = regexp.MustCompile(`^main\.`)
	// plainWait matches the functions that come back to their caller without running other notebook code.
	plainWait = regexp.MustCompile(`^(runtime|sync|time|internal/\w+|\S+/kernel/internal/worker(/hooks)?)\.`)
)

// narrowFlags is given the stacks of the goroutines that a stopped task has left, which may wait for ever. If
// notebook code waits in each, only that needs its flag. A library might go on to call any cell's code.
func (t *task) narrowFlags(stacks string) {
	flagsMu.Lock()
	defer flagsMu.Unlock()
	t.flagsNeeded = nil
	for _, call := range profileFrame.FindAllStringSubmatch(stacks, -1) {
		address, _ := strconv.ParseUint(call[1], 16, 64)
		if notebookCall.MatchString(call[2]) {
			t.flagsNeeded = append(t.flagsNeeded, flagAbove(uintptr(address)))
		} else if !plainWait.MatchString(call[2]) {
			t.flagsNeeded = nil
			break
		}
	}
	if t.flagsNeeded == nil {
		t.flagsNeeded = slices.Clip(flags[:t.cellsLoaded])
	}
	updateFlags()
}

// flagAbove returns the flag of the cell with some code. A cell is loaded in one piece, with its data after its code.
func flagAbove(code uintptr) (nearest *uint32) {
	distance := ^uintptr(0)
	for _, flag := range flags {
		if at := uintptr(unsafe.Pointer(flag)); at > code && at-code < distance {
			nearest, distance = flag, at-code
		}
	}
	return nearest
}
