// Package pluginlib is the kernel's half of the plugin loader; package
// load/plugins is the worker's half.
package pluginlib

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/kernel/internal/build/linker"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

// A Linker links each cell as a Go plugin.
//
// A plugin carries its own copy of all that it uses, but the dynamic loader
// binds each symbol to its first definition, so types, variables and package
// state exist once. Cells are compiled as package main and linked under another
// path, so the linker finds no initialiser in them; packages are initialised by
// plugins that do nothing but import them.
type Linker struct {
	Kit *tools.Kit
	// Version changes whenever what the Linker has cached may be unfit.
	Version string
	// Direct links against forwarding archives, and where it can without the C
	// compiler. That is faster, and for ELF only.
	Direct bool
	// Finish is called with the path of each library as soon as it is linked.
	Finish func(path string) error
	// CompileProgram compiles a package and all that it imports as for an
	// ordinary program, and returns them with dependencies first.
	CompileProgram func(ctx context.Context, path string) ([]*tools.Package, error)

	// hasUsersC says that the worker may have C code whose symbols are hidden from
	// cells, which then need the C compiler to link a copy.
	hasUsersC bool
	// forwarding is zero unless Direct is set.
	forwarding forwarding
}

const workerName = "bvtlab-worker"

// entryVariable is exported, so that package plugin can look it up.
const entryVariable = "Entryʹ"

// Name implements linker.Linker.
func (*Linker) Name() string { return "plugin" }

// CompileFlags implements linker.Linker.
func (*Linker) CompileFlags() []string { return []string{"-dynlink"} }

// Preload implements linker.Linker.
func (*Linker) Preload() []string { return nil }

// Worker implements linker.Linker. It compiles the packages again, as an ordinary
// program: started from code built with -dynlink, the runtime gets a wrong
// pointer mask for the frames of functions that reflection makes.
func (p *Linker) Worker(ctx context.Context, packages []*tools.Package, linkFlags []string) (*exec.Cmd, error) {
	inputs := slices.Concat(tools.Identify(packages), []string{p.Version, fmt.Sprint(p.Direct)}, linkFlags)
	entry, err := p.Kit.Hold("host", inputs...)
	if err != nil {
		return nil, err
	}
	err = entry.Fill(ctx, func(dir string) error {
		p.Kit.Grew()
		if err := p.linkWorker(ctx, packages[len(packages)-1].Path, dir, linkFlags); err != nil || !p.Direct {
			return err
		}
		return writeForwarding(dir, packages)
	})
	if err != nil {
		return nil, err
	}
	p.hasUsersC = false
	if p.Direct {
		p.forwarding = forwarding{entry, packages, workerID(entry)}
	}
	return exec.Command(entry.Path(workerName)), nil
}

func (p *Linker) linkWorker(ctx context.Context, path, dir string, linkFlags []string) error {
	packages, err := p.CompileProgram(ctx, path)
	if err != nil {
		return err
	}
	config, err := p.Kit.WriteImportConfig("worker.cfg", packages)
	if err != nil {
		return err
	}
	args := []string{"-importcfg", config, "-o", filepath.Join(dir, workerName), packages[len(packages)-1].Archive}
	return p.Kit.Link(ctx, "exe", nil, slices.Concat(linkFlags, args)...)
}

// alwaysImported are in every worker. Seeing package plugin, the linker keeps
// the initialisers of maps that only a later cell will use. The others are
// reached by go:linkname from packages that do not import them, like time/tzdata.
var alwaysImported = []string{"plugin", "reflect", "time"}

// Imports implements linker.Linker.
func (p *Linker) Imports(ctx context.Context, fresh, loaded []*tools.Package) ([]load.Library, error) {
	const library = "imports.so"
	all := slices.Concat(loaded, fresh)
	p.hasUsersC = slices.ContainsFunc(all, func(pkg *tools.Package) bool {
		return !pkg.Standard && pkg.Module != modules.OwnPath && usesC(pkg)
	})
	roots := append(tools.Paths(fresh), alwaysImported...)
	content := withDependencies(roots, all)
	dir, err := p.Kit.Linked(ctx, "plugin", content, []string{p.Version, p.forwarding.workerID}, func(dir string) error {
		config, err := p.Kit.WriteImportConfig("imports.cfg", all)
		if err != nil {
			return err
		}
		source := []byte("package main\n")
		for _, path := range roots {
			source = fmt.Appendf(source, "import _ %q\n", path)
		}
		if err := os.WriteFile(filepath.Join(p.Kit.Temp, "imports.go"), source, 0o600); err != nil {
			return err
		}
		name := "imports" + cache.Key(tools.Identify(content)...)
		if err := p.Kit.Compile(ctx, name, config, "imports.a", p.CompileFlags(), "imports.go"); err != nil {
			return err
		}
		return p.link(ctx, job{
			name: name, config: config, archive: "imports.a", output: filepath.Join(dir, library),
			bringsC: slices.ContainsFunc(fresh, usesC), ccFlags: tools.SystemLibraries(fresh),
		})
	})
	if err != nil {
		return nil, err
	}
	return []load.Library{{Path: filepath.Join(dir, library), Packages: tools.Paths(fresh)}}, nil
}

func usesC(p *tools.Package) bool { return slices.Contains(p.Imports, "runtime/cgo") }

// withDependencies returns those of all that roots reach: what goes into their plugin.
func withDependencies(roots []string, all []*tools.Package) (reached []*tools.Package) {
	wanted := map[string]bool{}
	for _, path := range roots {
		wanted[path] = true
	}
	for _, p := range slices.Backward(all) {
		if wanted[p.Path] {
			reached = append(reached, p)
			for _, path := range p.Imports {
				wanted[path] = true
			}
		}
	}
	return reached
}

// Glue implements linker.Linker. It gives the entry the symbol that Lookup expects.
func (*Linker) Glue(name string) []byte {
	const glue = "package main\nimport _ \"unsafe\"\n//go:linkname %[1]s %[2]s.%[1]s\nvar %[1]s = %[3]s\n"
	return fmt.Appendf(nil, glue, entryVariable, name, linker.Entry)
}

// Cell implements linker.Linker.
func (p *Linker) Cell(ctx context.Context, cell linker.Cell) (load.Library, error) {
	library := load.Library{Path: filepath.Join(p.Kit.Temp, cell.Name+".so"), Entry: entryVariable}
	j := job{name: cell.Name, config: cell.ImportConfig, archive: cell.Archive, output: library.Path}
	return library, p.link(ctx, j)
}

// Loaded implements linker.Linker.
func (p *Linker) Loaded(library load.Library) {
	if library.Entry != "" && !p.Kit.Debug {
		_ = os.Remove(library.Path) // else it goes with the notebook's folder
	}
}

// Close implements linker.Linker.
func (*Linker) Close() {}
