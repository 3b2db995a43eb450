package tools

import (
	"fmt"
	"os"
	"runtime/debug"
	"syscall"
)

// MapFile maps a file into memory, to be freed with syscall.Munmap. Changes reach
// the file only if writeBack is set.
func MapFile(path string, writeBack bool) ([]byte, error) {
	access, sharing := os.O_RDONLY, syscall.MAP_PRIVATE
	if writeBack {
		access, sharing = os.O_RDWR, syscall.MAP_SHARED
	}
	f, err := os.OpenFile(path, access, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	data, err := syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE, sharing)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	return data, nil
}

// SurviveBadFiles, when deferred, turns a fault in reading objects and images
// into an error. Their readers trust the formats, which a Go release may change,
// and a mapped file that has been cut short raises a signal.
func SurviveBadFiles(err *error, panicOnFault bool) {
	debug.SetPanicOnFault(panicOnFault)
	if r := recover(); r != nil {
		*err = fmt.Errorf("a file in the build cache is damaged or in an unknown format; "+
			"restart the kernel to build it again (%v)", r)
	}
}
