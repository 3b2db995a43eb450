// Package pluginlib is the kernel's half of the plugin loader; package
// load/plugins is the worker's half.
package pluginlib

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
	// Direct links cells without the C compiler, which is faster, and for ELF only.
	Direct bool
	// Finish is called with the path of each library as soon as it is linked.
	Finish func(path string) error
	// CompileProgram compiles a package and all that it imports with the go
	// command's flags, and returns them with dependencies first.
	CompileProgram func(ctx context.Context, path string, flags ...string) ([]*tools.Package, error)

	// hasUsersC says that the worker may have C code whose symbols are hidden from
	// cells, which then need the C compiler to link a copy.
	hasUsersC bool
}

// entryVariable is exported, so that package plugin can look it up.
const entryVariable = "Entryʹ"

// Name implements linker.Linker.
func (*Linker) Name() string { return "plugin" }

// BuildFlags implements linker.Linker.
func (*Linker) BuildFlags() []string {
	return []string{"-gcflags=all=-dynlink -dwarf=false", "-asmflags=all=-dynlink"}
}

// CompileFlags implements linker.Linker.
func (*Linker) CompileFlags() []string { return []string{"-dynlink"} }

// Preload implements linker.Linker.
func (*Linker) Preload() []string { return nil }

// Worker implements linker.Linker. It compiles the packages again, as an ordinary
// program: started from code built with -dynlink, the runtime gets a wrong
// pointer mask for the frames of functions that reflection makes.
func (p *Linker) Worker(ctx context.Context, packages []*tools.Package, linkFlags []string) (*exec.Cmd, error) {
	const program = "bvtlab-worker"
	p.hasUsersC = false
	dir, err := p.Kit.Linked(ctx, "host", packages, append([]string{p.Version}, linkFlags...), func(dir string) error {
		flag := fmt.Sprint("-gcflags=all=-dwarf=", p.Kit.Debug)
		packages, err := p.CompileProgram(ctx, packages[len(packages)-1].Path, flag)
		if err != nil {
			return err
		}
		config, err := p.Kit.WriteImportConfig("worker.cfg", packages)
		if err != nil {
			return err
		}
		main := packages[len(packages)-1]
		args := []string{"-importcfg", config, "-o", filepath.Join(dir, program), main.Archive}
		return p.Kit.Link(ctx, "exe", nil, slices.Concat(linkFlags, args)...)
	})
	if err != nil {
		return nil, err
	}
	return exec.Command(filepath.Join(dir, program)), nil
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
		return !pkg.Standard && pkg.Module != modules.OwnPath && slices.Contains(pkg.Imports, "runtime/cgo")
	})
	roots := append(tools.Paths(fresh), alwaysImported...)
	content := withDependencies(roots, all)
	dir, err := p.Kit.Linked(ctx, "plugin", content, []string{p.Version}, func(dir string) error {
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
		return p.link(ctx, name, config, "imports.a", filepath.Join(dir, library), tools.SystemLibraries(fresh)...)
	})
	if err != nil {
		return nil, err
	}
	return []load.Library{{Path: filepath.Join(dir, library), Packages: tools.Paths(fresh)}}, nil
}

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
	if p.Direct && !p.hasUsersC {
		return library, p.linkDirectly(ctx, cell, library.Path)
	}
	// Bound locally, the cell's functions win over their earlier versions.
	local := "-Wl,-unexported_symbol,_main.*"
	if runtime.GOOS != "darwin" {
		local = "-Wl,--version-script=local.map"
		if err := os.WriteFile(filepath.Join(p.Kit.Temp, "local.map"), tools.VersionScript(), 0o600); err != nil {
			return library, err
		}
	}
	return library, p.link(ctx, cell.Name, cell.ImportConfig, cell.Archive, library.Path, local)
}

func (p *Linker) linkDirectly(ctx context.Context, cell linker.Cell, output string) error {
	dir, err := os.MkdirTemp(p.Kit.Temp, "link")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	err = tools.ObjectWritten(p.Kit.Run(ctx, p.Kit.Toolchain.Tool("link"),
		"-buildmode", "plugin", "-w", "-s", "-linkmode", "external", "-extld", tools.NoLinker, "-tmpdir", dir,
		"-pluginpath", cell.Name, "-importcfg", cell.ImportConfig, "-o", output, cell.Archive))
	if err != nil {
		return err
	}
	if err := p.Kit.LinkObject(ctx, dir, output); err != nil {
		return err
	}
	return p.Finish(output)
}

func (p *Linker) link(ctx context.Context, name, config, archive, output string, ccFlags ...string) error {
	if runtime.GOOS == "linux" {
		ccFlags = append(ccFlags, "-Wl,-z,norelro") // for itabs.Unify
	}
	strip := fmt.Sprint("-s=", !p.Kit.Debug)
	err := p.Kit.Link(ctx, "plugin", ccFlags, strip, "-pluginpath", name, "-importcfg", config, "-o", output, archive)
	if err != nil {
		return err
	}
	return p.Finish(output)
}

// Loaded implements linker.Linker.
func (p *Linker) Loaded(library load.Library) {
	if library.Entry != "" && !p.Kit.Debug {
		_ = os.Remove(library.Path) // else it goes with the notebook's folder
	}
}

// Close implements linker.Linker.
func (*Linker) Close() {}
