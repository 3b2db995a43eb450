// Package earlylisten opens the ports of "bvtlab kernel FILE" before main runs.
//
// A client connects about 2 ms after it starts a kernel, and if a port is still
// closed ZeroMQ waits 100 to 200 ms before it tries again. The binary's other
// packages take longer than 2 ms to initialise. Go initialises packages in the
// order of their paths as soon as their imports are ready, so this one, which
// must keep its few imports and stay clear of package net, comes before them.
//
// It handles only the usual case, TCP on 127.0.0.1, and reports no errors:
// what it leaves undone is done, or fails with a message, in package wire.
package earlylisten

import (
	"encoding/json"
	"os"
	"strings"
	"syscall"
)

var listening = map[int]*os.File{}

func init() {
	if len(os.Args) > 2 && os.Args[1] == "kernel" {
		open(os.Args[2])
	}
}

// Take hands over the socket that listens on a port of 127.0.0.1, or nil.
func Take(port int) *os.File {
	defer delete(listening, port)
	return listening[port]
}

func open(connectionFile string) {
	var fields map[string]any
	text, err := os.ReadFile(connectionFile)
	if err != nil || json.Unmarshal(text, &fields) != nil || fields["transport"] != "tcp" || fields["ip"] != "127.0.0.1" {
		return
	}
	for name, value := range fields {
		if port, _ := value.(float64); port > 0 && strings.HasSuffix(name, "_port") {
			listen(int(port))
		}
	}
}

func listen(port int) {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return
	}
	syscall.CloseOnExec(fd)
	if syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) != nil ||
		syscall.Bind(fd, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) != nil ||
		syscall.Listen(fd, syscall.SOMAXCONN) != nil {
		_ = syscall.Close(fd)
		return
	}
	listening[port] = os.NewFile(uintptr(fd), "listener")
}
