package build

import (
	"debug/dwarf"
	"debug/elf"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestDebugBuildDescribesTheUsersCode(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads ELF files")
	}
	dir := t.TempDir()
	const source = `package a
import "runtime"
func File() string { unused := 1; _ = unused; _, file, _, _ := runtime.Caller(0); return file }`
	writeFiles(t, dir, "go.mod", "module m\ngo 1.26.0\n", "a/a.go", source)
	n := openConfig(t, Config{Sources: testSources(t), Dir: dir, Debug: true})
	n.expect(printing("m/a", "p.File()"), filepath.Join(dir, "a/a.go"))

	cell, err := elf.Open(n.temp.Path("cell1.so"))
	must(t, err)
	defer func() { must(t, cell.Close()) }()
	data, err := cell.DWARF()
	must(t, err)
	var names []any
	for r := data.Reader(); ; {
		entry, err := r.Next()
		must(t, err)
		if entry == nil {
			break
		}
		names = append(names, entry.Val(dwarf.AttrName))
	}
	for _, want := range []any{"main." + Entry, "m/a.File", "unused"} {
		if !slices.Contains(names, want) {
			t.Errorf("the cell's DWARF lacks %s", want)
		}
	}
}
