package sharedlib

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
)

// unreachable ends the process.
var unreachable = goobj.Symbol{Name: "runtime.unreachableMethod", Internal: true}

// linkerSymbols are those that the Go linker uses although no object names them.
var linkerSymbols = []goobj.Symbol{
	unreachable,
	{Name: "runtime.addmoduledata"},
	{Name: "runtime.lastmoduledatap"},
	{Name: "runtime.tlsg"},
	{Name: "type:runtime.moduledata"},
	{Name: "go:link.abihash." + workerName},
}

// A stub stands in for everything that the worker has loaded while some
// objects are linked. It holds only the symbols that they use: the Go linker
// would take ten times longer to read the real files than to do the link.
type stub struct {
	searchPath searchPath
	used       map[string]definition
	// jumps must be linked with the objects.
	jumps []goobj.Jump
}

func newStub(s searchPath, objects []goobj.Object, isLibrary bool) *stub {
	st := &stub{searchPath: s, used: map[string]definition{}}
	for _, symbol := range linkerSymbols {
		st.use(symbol)
	}
	wanted := map[goobj.Symbol]bool{}
	for _, o := range objects {
		st.read(o, isLibrary, wanted)
	}
	for _, o := range objects {
		for symbol := range o.Definitions() {
			delete(wanted, symbol)
		}
	}
	byName := func(a, b goobj.Symbol) int { return strings.Compare(a.Name, b.Name) }
	for _, symbol := range slices.SortedFunc(maps.Keys(wanted), byName) {
		jump := goobj.Jump{From: symbol, To: unreachable}
		d, found := st.use(symbol)
		if found {
			// Shown as data, under its name in the file, the real method is a
			// symbol apart from its stand-in.
			d.info = elf.ST_INFO(elf.STB_GLOBAL, elf.STT_OBJECT)
			st.used[d.name], jump.To = d, goobj.Symbol{Name: d.name}
		}
		st.jumps = append(st.jumps, jump)
	}
	return st
}

// read adds the symbols that an object uses, and notes the functions that need a
// jump unless another of the objects defines them.
func (st *stub) read(o goobj.Object, isLibrary bool, jumps map[goobj.Symbol]bool) {
	// A program drops dead code, which may call what exists nowhere. A library cannot.
	missing := map[goobj.Symbol]bool{}
	for symbol := range o.References() {
		_, found := st.use(symbol)
		if !found && isLibrary {
			missing[symbol] = true
			if symbol.Internal {
				jumps[symbol] = true
			}
		}
	}
	// Only a call tells a function in assembly from data, and only a dot from one in C.
	for symbol := range o.Calls() {
		if missing[symbol] && strings.Contains(symbol.Name, ".") {
			jumps[symbol] = true
		}
	}
	// A method table holds offsets within its own module, so it cannot name a
	// method that was compiled into an earlier library.
	for symbol := range o.TableReferences() {
		if symbol.Internal {
			jumps[symbol] = true
		}
	}
}

// use adds a symbol if the worker has it.
func (st *stub) use(symbol goobj.Symbol) (definition, bool) {
	name := shorten(symbol.Name)
	suffix := ".abi0"
	if symbol.Internal {
		suffix = ".abiinternal"
	}
	d, ok := st.searchPath.lookup(name + suffix)
	if !ok {
		d, ok = st.searchPath.lookup(name)
	}
	if ok {
		st.used[d.name] = d
	}
	return d, ok
}

// shorten hashes a name as the Go linker's typeSymbolMangle does.
func shorten(name string) string {
	digest := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		sum[0] ^= 0xff
		return base64.StdEncoding.EncodeToString(sum[:6])
	}
	spelling, isType := strings.CutPrefix(name, "type:")
	awkward := strings.Contains(name, "@")
	switch {
	case !awkward && (!isType || len(name) <= 14), strings.HasPrefix(name, "type:runtime."):
		return name
	case isType && spelling[0] == '.':
		return "type:." + digest(spelling)
	case isType:
		return "type:" + digest(spelling)
	}
	start, end := strings.IndexByte(name, '[')+1, strings.LastIndexByte(name, ']')
	if end < start {
		end = len(name)
	}
	return name[:start] + digest(name[start:end]) + name[end:]
}

// file returns the stub as an ELF file, with only the parts that the Go linker reads.
func (st *stub) file() []byte {
	const dataSection, namesSection = 1, 2
	data, names, symbols := []byte{0}, []byte{0}, make([]byte, symbolSize)
	for _, name := range slices.Sorted(maps.Keys(st.used)) {
		d, start := st.used[name], len(data)
		if strings.HasPrefix(name, "type:") && !strings.HasPrefix(name, "type:.") {
			data = st.searchPath.appendType(data, d.address)
		}
		symbols = appendRecord(symbols, elf.Sym64{
			Name: uint32(len(names)), Info: d.info, Shndx: dataSection,
			Value: uint64(start), Size: uint64(len(data) - start),
		})
		names = append(append(names, name...), 0)
	}

	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT),
		Ehsize: uint16(binary.Size(elf.Header64{})), Shentsize: uint16(binary.Size(elf.Section64{})),
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	var body, table []byte
	section := func(kind elf.SectionType, content []byte, link uint32) {
		table = appendRecord(table, elf.Section64{
			Type: uint32(kind), Off: uint64(int(header.Ehsize) + len(body)), Size: uint64(len(content)), Link: link,
		})
		body = append(body, content...)
		header.Shnum++
	}
	section(elf.SHT_NULL, nil, 0)
	section(elf.SHT_PROGBITS, append(data, 0), 0) // An empty mask still needs an address inside.
	section(elf.SHT_STRTAB, names, 0)
	section(elf.SHT_DYNSYM, symbols, namesSection)
	section(elf.SHT_RELA, nil, 0)
	header.Shoff = uint64(int(header.Ehsize) + len(body))
	return bytes.Join([][]byte{appendRecord(nil, header), body, table}, nil)
}

func appendRecord(b []byte, record any) []byte {
	b, _ = binary.Append(b, le, record) // It fails only for types of no fixed size.
	return b
}
