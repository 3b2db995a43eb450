package goobj

import "fmt"

const (
	kindText  = 1
	flagLocal = 1 << 1
)

// A Jump is an amd64 function, private to the linked file, whose whole body is
// a jump to another.
type Jump struct{ From, To Symbol }

// Jumps returns an archive that defines the functions, in the order given, and
// imports the packages.
func Jumps(toolchain string, jumps []Jump, imports ...string) []byte {
	var names []byte
	var blocks [blockCount][]byte
	namesStart := offsetsStart + 4*blockCount
	appendName := func(b []byte, name string) []byte {
		b = le.AppendUint32(le.AppendUint32(b, uint32(len(name))), uint32(namesStart+len(names)))
		names = append(names, name...)
		return b
	}
	symbol := func(block int, s Symbol, kind, flags byte, size int) {
		b := appendName(blocks[block], s.Name)
		var abi byte
		if s.Internal {
			abi = 1
		}
		b = append(b, abi, 0, kind, flags, 0)
		b = le.AppendUint32(b, uint32(size))
		blocks[block] = le.AppendUint32(b, 0) // default alignment
	}
	index := func(relocs int) {
		blocks[blockRelocIdx] = le.AppendUint32(blocks[blockRelocIdx], uint32(relocs))
		blocks[blockAuxIdx] = le.AppendUint32(blocks[blockAuxIdx], 0)
		blocks[blockDataIdx] = le.AppendUint32(blocks[blockDataIdx], uint32(len(blocks[blockData])))
	}

	for _, path := range imports {
		blocks[blockImports] = le.AppendUint64(appendName(blocks[blockImports], path), 0) // any fingerprint
	}
	index(0)
	for i, jump := range jumps {
		code := []byte{0xe9, 0, 0, 0, 0} // JMP rel32
		symbol(blockNamedDefs, jump.From, kindText, flagLocal, len(code))
		symbol(blockNamedRefs, jump.To, 0, 0, 0)
		blocks[blockData] = append(blocks[blockData], code...)

		r := append(le.AppendUint32(blocks[blockRelocs], 1), 4) // offset and width of rel32
		r = le.AppendUint16(r, relocCall)
		r = le.AppendUint64(r, 0) // addend
		r = le.AppendUint32(r, byName)
		blocks[blockRelocs] = le.AppendUint32(r, uint32(len(jumps)+i))
		index(i + 1)
	}

	object := make([]byte, offsetsStart)
	copy(object, magic)
	body := names
	for _, block := range blocks {
		object = le.AppendUint32(object, uint32(namesStart+len(body)))
		body = append(body, block...)
	}
	member := toolchain + textEnd + string(object) + string(body)
	header := fmt.Sprintf("%-16s%-12d%-6d%-6d%-8o%-10d`\n", "_go_.o", 0, 0, 0, 0o644, len(member))
	return []byte(ArchiveMagic + header + member)
}
