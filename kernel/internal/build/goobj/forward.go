package goobj

const flagNoSplit = 1 << 4

// Forward overwrites the start of functions with a jump to another copy of them, and
// drops their references, so that the linker leaves out all that only they reach.
// The jumps are machine code, by the function's name. It changes the archive in place.
//
// Only functions that start with a check of the stack are changed. Their tables say
// of those instructions what is true of a jump: that no frame has been made yet.
func (o Object) Forward(jumps map[string][]byte) {
	definitions := o.definitions()
	for i := range len(definitions) / symbolSize {
		entry := definitions[i*symbolSize:]
		function := o.symbol(entry)
		if entry[10] != kindText || !function.Internal || entry[11]&flagNoSplit != 0 {
			continue
		}
		code, jump := o.block(blockData)[o.at(blockDataIdx, i):o.at(blockDataIdx, i+1)], jumps[function.Name]
		if jump == nil || len(jump) > len(code) {
			continue
		}
		copy(code, jump)
		clear(o.block(blockRelocs)[o.at(blockRelocIdx, i)*relocSize : o.at(blockRelocIdx, i+1)*relocSize])
	}
}
