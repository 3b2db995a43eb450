package sharedlib

import "reflect"

// The layout of a type descriptor, from internal/abi.
const (
	word = 8

	typeSize     = 0
	typePtrBytes = 8
	typeFlags    = 20
	typeKind     = 23
	typeGCData   = 32
	typeEnd      = 48

	arrayElem    = 48
	arrayLen     = 64
	structFields = 56
	structLen    = 64
	fieldType    = 8
	fieldOffset  = 16
	fieldEnd     = 24

	flagMaskOnDemand = 1 << 4
)

// appendType appends what the Go linker needs to know of a loaded type: its
// size, and which of its words are pointers. The linker would walk the fields
// of a struct and the elements of an array, so each type poses as a simple one
// with a complete mask. The data's address is its offset.
func (s searchPath) appendType(data []byte, t address) []byte {
	real := t.bytes()
	start := len(data)
	data = append(data, make([]byte, typeEnd+(le.Uint64(real[typePtrBytes:])/word+7)/8)...)
	posed := data[start:]
	copy(posed, real[:typePtrBytes+word])
	posed[typeKind] = byte(reflect.UnsafePointer)
	le.PutUint64(posed[typeGCData:], uint64(start+typeEnd))
	s.markPointers(posed[typeEnd:], 0, t)
	return data
}

// markPointers sets a bit for each pointer in a t that starts at word first.
func (s searchPath) markPointers(mask []byte, first uint64, t address) {
	desc := t.bytes()
	words := le.Uint64(desc[typePtrBytes:]) / word
	switch {
	case words == 0:
	case desc[typeFlags]&flagMaskOnDemand == 0:
		bits := address{t.image, le.Uint64(desc[typeGCData:])}.bytes()
		for i := range words {
			mask[(first+i)/8] |= bits[i/8] >> (i % 8) & 1 << ((first + i) % 8)
		}
	case reflect.Kind(desc[typeKind]) == reflect.Array:
		elem := s.follow(t.plus(arrayElem))
		stride := le.Uint64(elem.bytes()[typeSize:]) / word
		for i := range le.Uint64(desc[arrayLen:]) {
			s.markPointers(mask, first+i*stride, elem)
		}
	default: // Only arrays and structs are too large for a stored mask.
		field := s.follow(t.plus(structFields))
		for range le.Uint64(desc[structLen:]) {
			s.markPointers(mask, first+le.Uint64(field.bytes()[fieldOffset:])/word, s.follow(field.plus(fieldType)))
			field = field.plus(fieldEnd)
		}
	}
}
