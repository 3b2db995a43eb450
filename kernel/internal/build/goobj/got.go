package goobj

const (
	relocPCRel = 14
	relocGOT   = 29

	// The package indexes of symbols that are found by content, and their blocks.
	byShortHash, blockShortHashed = byName - 1, 4
	byHash, blockHashed           = byName - 2, 5

	opcodeMOV, opcodeLEA = 0x8b, 0x8d
)

// AddressLocalsDirectly makes amd64 code compute the address of each private
// symbol that it would load from the global offset table. It changes the
// archive in place, and reports whether it did.
//
// The compiler emits such a load for the pointer mask of a constant type. The
// linker merges all masks into one symbol and adds the mask's offset to the
// table slot, not to its content, so the code reads another slot.
func (o Object) AddressLocalsDirectly() (changed bool) {
	blocks := map[uint32][]byte{byShortHash: o.block(blockShortHashed), byHash: o.block(blockHashed)}
	for i := range len(o.block(blockRelocIdx))/4 - 1 {
		for r := o.at(blockRelocIdx, i); r < o.at(blockRelocIdx, i+1); r++ {
			reloc := o.block(blockRelocs)[r*relocSize:]
			if le.Uint16(reloc[5:]) != relocGOT {
				continue
			}
			targets, hashed := blocks[le.Uint32(reloc[15:])]
			if !hashed || targets[le.Uint32(reloc[19:])*symbolSize+11]&flagLocal == 0 {
				continue
			}
			// The opcode and a mode byte come before the displacement.
			if opcode := &o.block(blockData)[o.at(blockDataIdx, i)+int(le.Uint32(reloc))-2]; *opcode == opcodeMOV {
				*opcode, changed = opcodeLEA, true
				le.PutUint16(reloc[5:], relocPCRel)
			}
		}
	}
	return changed
}
