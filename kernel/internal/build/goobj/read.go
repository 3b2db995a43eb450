// Package goobj reads the symbol tables of the Go compiler's object files, and
// writes tiny objects of its own.
//
// The format belongs to the toolchain, which describes it in
// cmd/internal/goobj and may change it in any release. A changed magic string
// is an error here; callers prove the rest by using the result.
package goobj

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
)

// ArchiveMagic starts the file of a compiled package.
const ArchiveMagic = "!<arch>\n"

const (
	memberHeader = 60
	textHeader   = "go object "
	cgoHeader    = "\n$$  // cgo\n"
	textEnd      = "\n!\n"
	magic        = "\x00go120ld"

	offsetsStart = len(magic) + 8 + 4 // after the fingerprint and the flags
	symbolSize   = 21
	relocSize    = 23

	byName = 1<<31 - 1 // the package index of symbols that are found by name

	relocCall      = 7
	relocMethodOff = 26
)

// The blocks of an object, in file order. Those not used here have no name.
const (
	blockImports   = 0
	blockDefs      = 3
	blockNamedDefs = 6
	blockNamedRefs = 7
	blockRelocIdx  = 11
	blockAuxIdx    = 12
	blockDataIdx   = 13
	blockRelocs    = 14
	blockData      = 16
	blockCount     = 19
)

var le = binary.LittleEndian

// A Symbol is a name as the Go linker knows it.
type Symbol struct {
	Name string
	// Internal marks a function with the register calling convention. It is
	// false for data and for assembly functions.
	Internal bool
}

// An Object is the output of one run of the compiler or the assembler.
type Object struct {
	// Toolchain is the first line, which must match throughout one link.
	Toolchain string
	// CFlags are the flags that a cgo package asks of the system's linker.
	CFlags []string
	data   []byte
}

// ErrFormat reports a file that is cut short or in an unknown format.
var ErrFormat = errors.New("not a Go object file in a known format")

// Read returns the Go objects in a package's archive. It skips those of the C
// compiler. The objects refer to the archive's memory.
func Read(archive []byte) ([]Object, error) {
	rest, ok := bytes.CutPrefix(archive, []byte(ArchiveMagic))
	if !ok {
		return nil, ErrFormat
	}
	var objects []Object
	for len(rest) >= memberHeader {
		size, ok := memberSize(rest)
		if !ok || size > len(rest)-memberHeader {
			return nil, ErrFormat
		}
		member := rest[memberHeader:][:size]
		if !bytes.HasPrefix(rest, []byte(exportMember)) && bytes.HasPrefix(member, []byte(textHeader)) {
			object, err := readObject(member)
			if err != nil {
				return nil, err
			}
			objects = append(objects, object)
		}
		rest = rest[min(memberHeader+size+size%2, len(rest)):]
	}
	if len(objects) == 0 {
		return nil, ErrFormat
	}
	return objects, nil
}

// memberSize reads the header of an archive's member.
func memberSize(header []byte) (size int, ok bool) {
	if len(header) < memberHeader {
		return 0, false
	}
	size, err := strconv.Atoi(string(bytes.TrimSpace(header[48:58])))
	return size, err == nil && size >= 0
}

func readObject(member []byte) (Object, error) {
	end := bytes.Index(member, []byte(textEnd+magic))
	if end < 0 {
		return Object{}, ErrFormat
	}
	line, _, _ := bytes.Cut(member, []byte("\n"))
	o := Object{Toolchain: string(line), data: member[end+len(textEnd):]}
	if len(o.data) < offsetsStart+4*blockCount || o.offset(blockCount-1) > len(o.data) {
		return Object{}, ErrFormat
	}
	if _, text, found := bytes.Cut(member[:end], []byte(cgoHeader)); found {
		var directives [][]string
		if json.NewDecoder(bytes.NewReader(text)).Decode(&directives) != nil {
			return Object{}, ErrFormat
		}
		for _, words := range directives {
			if len(words) == 2 && words[0] == "cgo_ldflag" {
				o.CFlags = append(o.CFlags, words[1])
			}
		}
	}
	return o, nil
}

func (o Object) offset(block int) int { return int(le.Uint32(o.data[offsetsStart+4*block:])) }

func (o Object) block(block int) []byte { return o.data[o.offset(block):o.offset(block+1)] }

// definitions returns four adjacent blocks, which the indexes of data and relocations cover in order.
func (o Object) definitions() []byte { return o.data[o.offset(blockDefs):o.offset(blockNamedRefs)] }

// at returns an element of an index block.
func (o Object) at(block, i int) int { return int(le.Uint32(o.block(block)[4*i:])) }

func (o Object) symbol(entry []byte) Symbol {
	name := o.data[le.Uint32(entry[4:]):][:le.Uint32(entry)]
	return Symbol{Name: string(name), Internal: le.Uint16(entry[8:]) == 1}
}

func (o Object) symbols(block int) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for b := o.block(block); len(b) > 0 && yield(o.symbol(b)); b = b[symbolSize:] {
		}
	}
}

// Definitions yields the symbols that others find by name. In an object
// compiled with -linkshared, that is all that they can refer to.
func (o Object) Definitions() iter.Seq[Symbol] { return o.symbols(blockNamedDefs) }

// References yields the symbols that the object uses by name and does not define.
func (o Object) References() iter.Seq[Symbol] { return o.symbols(blockNamedRefs) }

// TableReferences yields those references that stand in a type's method table.
func (o Object) TableReferences() iter.Seq[Symbol] { return o.referencesBy(relocMethodOff) }

// Calls yields those references that the object calls.
func (o Object) Calls() iter.Seq[Symbol] { return o.referencesBy(relocCall) }

func (o Object) referencesBy(relocation uint16) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		defined, refs := len(o.block(blockNamedDefs))/symbolSize, o.block(blockNamedRefs)
		for r := o.block(blockRelocs); len(r) > 0; r = r[relocSize:] {
			if le.Uint16(r[5:]) != relocation || le.Uint32(r[15:]) != byName {
				continue
			}
			if i := int(le.Uint32(r[19:])) - defined; i >= 0 && !yield(o.symbol(refs[i*symbolSize:])) {
				return
			}
		}
	}
}
