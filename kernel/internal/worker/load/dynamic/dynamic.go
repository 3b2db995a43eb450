//go:build linux && amd64 && cgo

// Package dynamic is the worker's half of the shared-library loader. It opens a
// library with the C library's dlopen and introduces it to the Go runtime, as
// plugin.Open does for a plugin, but in a time that does not depend on how many
// types are loaded already.
//
// It reaches into the runtime, so nothing imports it. Package sharedlib links it
// into the worker, where it takes the place of the plugin loader.
package dynamic

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// The error is copied here because the next call may run on another thread.
static void *openLibrary(const char *path, char **err) {
	void *handle = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
	if (!handle) *err = strdup(dlerror());
	return handle;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load/itabs"
)

func init() { load.Opener = open }

var (
	mutex   sync.Mutex
	modules = map[unsafe.Pointer]module{} // by the handle from dlopen
)

func open(library load.Library) (entry func(), err error) {
	handle, m, err := openLibrary(library.Path)
	if err != nil {
		return nil, err
	}
	if library.Entry != "" {
		return function(handle, library.Entry)
	}
	// The linker has put these in the order of a Go program.
	for _, task := range *field[[]unsafe.Pointer](m, initTasksField) {
		doInit1(task)
	}
	return nil, nil
}

// openLibrary loads a library for good, unless it is loaded already. It runs no Go code of it.
func openLibrary(path string) (handle unsafe.Pointer, m module, err error) {
	mutex.Lock()
	defer mutex.Unlock()

	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	var cError *C.char
	handle = C.openLibrary(cPath, &cError)
	if handle == nil {
		defer C.free(unsafe.Pointer(cError))
		return nil, module{}, errors.New(C.GoString(cError))
	}
	m, known := modules[handle]
	if !known {
		m = lastModule // The library's constructor has added it to the runtime's list.
		modules[handle] = m
		m.unifyTypes()
		m.activate()
		itabs.Unify(path)
	}
	return handle, m, nil
}

func function(handle unsafe.Pointer, symbol string) (func(), error) {
	cSymbol := C.CString(symbol)
	defer C.free(unsafe.Pointer(cSymbol))
	code := uintptr(C.dlsym(handle, cSymbol))
	if code == 0 {
		return nil, fmt.Errorf("the cell's library lacks %s", symbol)
	}
	closure := &code
	return *(*func())(unsafe.Pointer(&closure)), nil
}
