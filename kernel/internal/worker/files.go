package worker

import "os"

// standardFiles are by descriptor. A program may close them as it ends, but the
// cells after it need them.
var standardFiles = []*os.File{os.Stdin, os.Stdout, os.Stderr}

// pin uses a file for ever, so that closing it leaves its descriptor open.
func pin(f *os.File) {
	raw, _ := f.SyscallConn() // fails only for a nil file
	pinned := make(chan struct{})
	go func() {
		_ = raw.Control(func(uintptr) {
			close(pinned)
			select {}
		})
	}()
	<-pinned
}

// reopenStandardFiles works in place, since loggers and writers keep the pointers.
func reopenStandardFiles() {
	for fd, f := range standardFiles {
		if raw, _ := f.SyscallConn(); raw.Control(func(uintptr) {}) != nil {
			reopened := os.NewFile(uintptr(fd), f.Name())
			pin(reopened)
			*f = *reopened
		}
	}
}
