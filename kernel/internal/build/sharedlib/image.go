package sharedlib

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

const (
	symbolSize = 24 // elf.Sym64
	relocSize  = 24 // elf.Rela64
)

var le = binary.LittleEndian

// An image is the worker's program or one of its libraries, mapped for reading.
// Symbols are found through the file's own hash table, so opening one costs
// nothing however large it is.
type image struct {
	data                         []byte
	segments                     []*elf.Prog
	hash, symbols, names, relocs []byte
}

// A definition is a symbol that an image exports.
type definition struct {
	address
	name string
	info byte
}

// An address is a place in an image, before relocation.
type address struct {
	image *image
	value uint64
}

func openImage(path string) (*image, error) {
	data, err := tools.MapFile(path, false)
	if err != nil {
		return nil, err
	}
	m := &image{data: data}
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		m.close()
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	m.segments = f.Progs
	sections := map[string]*[]byte{
		".gnu.hash": &m.hash, ".dynsym": &m.symbols, ".dynstr": &m.names, ".rela.dyn": &m.relocs,
	}
	for name, field := range sections {
		s := f.Section(name)
		if s == nil {
			m.close()
			return nil, fmt.Errorf("read %s: no section %s", path, name)
		}
		*field = data[s.Offset:][:s.Size]
	}
	return m, nil
}

func (m *image) close() { _ = syscall.Munmap(m.data) }

func (m *image) symbolName(index uint32) []byte {
	name := m.names[le.Uint32(m.symbols[index*symbolSize:]):]
	return name[:bytes.IndexByte(name, 0)]
}

// lookup searches the GNU hash table, as the dynamic loader will.
func (m *image) lookup(name string) (definition, bool) {
	hash := uint32(5381)
	for _, c := range []byte(name) {
		hash = hash*33 + uint32(c)
	}
	bucketCount, firstHashed, bloomWords := le.Uint32(m.hash), le.Uint32(m.hash[4:]), le.Uint32(m.hash[8:])
	buckets := m.hash[16+8*bloomWords:]
	chains := buckets[4*bucketCount:]
	for i := le.Uint32(buckets[4*(hash%bucketCount):]); i != 0; i++ {
		link := le.Uint32(chains[4*(i-firstHashed):])
		if link|1 == hash|1 && string(m.symbolName(i)) == name {
			entry := m.symbols[i*symbolSize:]
			defined := elf.SectionIndex(le.Uint16(entry[6:])) != elf.SHN_UNDEF
			return definition{address{m, le.Uint64(entry[8:])}, name, entry[4]}, defined
		}
		if link&1 != 0 {
			break
		}
	}
	return definition{}, false
}

func (a address) plus(offset uint64) address { return address{a.image, a.value + offset} }

// bytes returns the file's content from a to the end of its segment.
func (a address) bytes() []byte {
	for _, s := range a.image.segments {
		if s.Type == elf.PT_LOAD && s.Vaddr <= a.value && a.value < s.Vaddr+s.Filesz {
			return a.image.data[s.Off:][a.value-s.Vaddr : s.Filesz]
		}
	}
	return nil
}

// A searchPath lists images in loading order. The first definition of a name wins.
type searchPath []*image

func (s searchPath) lookup(name string) (definition, bool) {
	for _, m := range s {
		if d, ok := m.lookup(name); ok {
			return d, true
		}
	}
	return definition{}, false
}

// follow returns where the pointer at a will point once its image is loaded.
// It reads all of the image's relocations, so it is for rare use.
func (s searchPath) follow(a address) address {
	for r := a.image.relocs; len(r) > 0; r = r[relocSize:] {
		if le.Uint64(r) != a.value {
			continue
		}
		target := address{image: a.image}
		if symbol := elf.R_SYM64(le.Uint64(r[8:])); symbol != 0 {
			d, _ := s.lookup(string(a.image.symbolName(symbol)))
			target = d.address
		}
		return target.plus(le.Uint64(r[16:]))
	}
	return address{a.image, le.Uint64(a.bytes())}
}
