package pluginlib

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/goobj"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A forwarding is a set of archives whose functions jump to the worker's, which lie at
// fixed addresses. Most of a small plugin would be its copy of the runtime and of
// fmt. Against these archives, the linkers have an eighth of the code to deal with.
type forwarding struct {
	entry    *cache.Entry // the worker's
	packages []*tools.Package
	workerID string
}

// idFile holds a hash of the worker. Made again, as after an upgrade of the system's
// linker, a worker may have other addresses.
const idFile = "id"

func workerID(entry *cache.Entry) string {
	id, _ := os.ReadFile(entry.Path(idFile))
	return string(id)
}

// config returns the lines of an import configuration that select the archives. If
// the cache has lost them it returns none, and linking is only slower.
func (f forwarding) config() []byte {
	if f.workerID == "" || workerID(f.entry) != f.workerID || !f.entry.Whole() {
		return nil
	}
	archives := make([]*tools.Package, len(f.packages))
	for i, p := range f.packages {
		archives[i] = &tools.Package{Path: p.Path, Archive: f.entry.Path(archiveName(p))}
	}
	return tools.ImportConfig(archives)
}

func archiveName(p *tools.Package) string { return cache.Key(p.Path) + ".a" }

// jumps holds the machine code that jumps to the address in the eight bytes after it.
var jumps = map[elf.Machine][]byte{
	elf.EM_X86_64:  {0xff, 0x25, 0, 0, 0, 0},                         // JMP *0(IP)
	elf.EM_AARCH64: {0x50, 0x00, 0x00, 0x58, 0x00, 0x02, 0x1f, 0xd6}, // MOVD 8(PC), R16; JMP (R16)
}

// jumpsInto returns a jump to each function of a program, by name. There are
// none if its address is not fixed, or its processor is not known here.
func jumpsInto(program []byte) (map[string][]byte, error) {
	f, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return nil, err
	}
	if f.Type != elf.ET_EXEC || jumps[f.Machine] == nil {
		return nil, nil
	}
	symbols, err := f.DynamicSymbols()
	byName := map[string][]byte{}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Section != elf.SHN_UNDEF {
			byName[s.Name] = binary.LittleEndian.AppendUint64(slices.Clip(jumps[f.Machine]), s.Value)
		}
	}
	return byName, err
}

// writeForwarding puts the forwarding archives of packages beside the worker in dir.
func writeForwarding(dir string, packages []*tools.Package) (err error) {
	defer tools.SurviveBadFiles(&err, debug.SetPanicOnFault(true))
	worker, err := os.ReadFile(filepath.Join(dir, workerName))
	if err != nil {
		return err
	}
	toWorker, err := jumpsInto(worker)
	if err != nil {
		return err
	}
	for _, p := range packages {
		archive, err := os.ReadFile(p.Archive)
		if err != nil {
			return err
		}
		objects, _ := goobj.Read(archive) // one in an unknown format stays whole
		for _, object := range objects {
			object.Forward(toWorker)
		}
		if err := os.WriteFile(filepath.Join(dir, archiveName(p)), archive, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, idFile), []byte(cache.Key(string(worker))), 0o600)
}
