package goobj

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
)

// TrimReflectedNames deletes each match of pattern from the names that
// reflection shows: those of types, fields and methods. Symbols keep theirs, so
// types that now print alike stay distinct. It changes the archive in place.
func (o Object) TrimReflectedNames(pattern *regexp.Regexp) {
	definitions := o.definitions()
	for i := range len(definitions) / symbolSize {
		entry := definitions[i*symbolSize:]
		if !bytes.HasPrefix(o.data[le.Uint32(entry[4:]):], []byte("type:.namedata.")) {
			continue
		}
		// A flag byte, the name's length and the name; then perhaps a tag, and
		// the relocated offset of a package path.
		data := o.block(blockData)[o.at(blockDataIdx, i):o.at(blockDataIdx, i+1)]
		length, width := binary.Uvarint(data[1:])
		name, rest := data[1+width:][:length], data[1+width+int(length):]
		if !pattern.Match(name) {
			continue
		}
		name = pattern.ReplaceAll(name, nil)
		trimmed := slices.Concat(data[:1], binary.AppendUvarint(nil, uint64(len(name))), name, rest)
		clear(data[copy(data, trimmed):])
		for r := o.at(blockRelocIdx, i); r < o.at(blockRelocIdx, i+1); r++ {
			offset := o.block(blockRelocs)[r*relocSize:]
			le.PutUint32(offset, le.Uint32(offset)-uint32(len(data)-len(trimmed)))
		}
	}
}
