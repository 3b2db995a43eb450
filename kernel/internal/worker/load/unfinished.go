package load

import (
	"runtime"
	"slices"
	"strings"
	"sync"
)

// unfinished holds the packages whose initialisers may have begun and not
// ended. The runtime ends the process if asked to run one of those again.
var unfinished = packageSet{paths: map[string]bool{}}

type packageSet struct {
	mu    sync.Mutex // an interrupted load may still be running
	paths map[string]bool
}

func (s *packageSet) add(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		s.paths[path] = true
	}
}

func (s *packageSet) remove(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range paths {
		delete(s.paths, path)
	}
}

// among returns the last of paths in the set: the one nearest to the user's import.
func (s *packageSet) among(paths []string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Backward(paths) {
		if s.paths[path] {
			return path, true
		}
	}
	return "", false
}

// narrow, called while an initialiser panics, clears all of paths but the
// package to blame, so that its dependencies can still be imported.
func (s *packageSet) narrow(paths []string) {
	stack := make([]uintptr, 1024)
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack)])
	var callee string
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if frame.Function == "runtime.doInit1" {
			isBlamed := func(path string) bool { return PlainPath(path) == PlainPath(packageOf(callee)) }
			if i := slices.IndexFunc(paths, isBlamed); i >= 0 {
				s.remove(paths[:i])
				s.remove(paths[i+1:])
			}
			return
		}
		callee = frame.Function
	}
}

// PlainPath returns the path by which the user imports any version of a reloaded package.
func PlainPath(path string) string {
	if plain, versioned := strings.CutSuffix(strings.TrimRight(path, "0123456789"), "~"); versioned {
		return plain
	}
	return path
}

// packageOf returns the import path in a function's symbol, which escapes the
// dots of the path's last element.
func packageOf(function string) string {
	last := strings.LastIndexByte(function, '/') + 1
	name, _, _ := strings.Cut(function[last:], ".")
	return function[:last] + strings.ReplaceAll(name, "%2e", ".")
}
