package goobj

import (
	"bytes"
	"regexp"
)

// The start of a runtime.pcHeader, the table from which stack traces, profiles
// and runtime.FuncForPC take names, and the places of two offsets in it.
const (
	tableMagic       = "\xf1\xff\xff\xff\x00\x00"
	tablePointerSize = 7
	tableNames       = 32
	tableAfterNames  = 40
	tableHeaderSize  = 72
)

// TrimFunctionNames deletes each match of pattern from the names that the
// runtime gives the functions of a linked file. Symbols keep theirs. It changes
// the file in place, and reports whether it did.
func TrimFunctionNames(linked []byte, pattern *regexp.Regexp) (changed bool) {
	names := functionNames(linked)
	for end := 0; ; {
		match := pattern.FindIndex(names[end:])
		if match == nil {
			return changed
		}
		start := end + match[0]
		end = start + bytes.IndexByte(names[start:], 0)
		rest := names[start:end]
		clear(rest[copy(rest, pattern.ReplaceAll(rest, nil)):])
		changed = true
	}
}

// functionNames returns the names in a file's table, each ended by a zero.
func functionNames(linked []byte) []byte {
	for {
		i := bytes.Index(linked, []byte(tableMagic))
		if i < 0 || len(linked)-i < tableHeaderSize {
			return nil
		}
		table := linked[i:]
		start, end := le.Uint64(table[tableNames:]), le.Uint64(table[tableAfterNames:])
		plausible := table[tablePointerSize] == 8 && tableHeaderSize <= start && start < 2*tableHeaderSize
		if plausible && start < end && end <= uint64(len(table)) && table[end-1] == 0 {
			return table[start:end]
		}
		linked = table[1:]
	}
}
