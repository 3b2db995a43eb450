package goobj

import (
	"bytes"
	"iter"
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

// FunctionNames yields the names that the runtime gives the functions of a linked
// file. They are part of it, and one can be shortened by ending it with a zero.
func FunctionNames(linked []byte) iter.Seq[[]byte] {
	return bytes.SplitSeq(nameTable(linked), []byte{0})
}

func nameTable(linked []byte) []byte {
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
