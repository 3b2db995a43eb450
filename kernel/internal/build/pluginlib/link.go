package pluginlib

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// A job is the linking of one plugin.
type job struct {
	name, archive, output string
	// config is a file that locates the archives of the imports.
	config string
	// bringsC says that the plugin has C code which the worker lacks.
	bringsC bool
	ccFlags []string
}

func (p *Linker) link(ctx context.Context, j job) error {
	dir, err := os.MkdirTemp(p.Kit.Temp, "link")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	config, err := os.ReadFile(j.config)
	if err != nil {
		return err
	}
	j.config = filepath.Join(dir, "importcfg")
	if err := os.WriteFile(j.config, append(config, p.forwarding.config()...), 0o600); err != nil {
		return err
	}

	if p.Direct && !p.hasUsersC && !j.bringsC {
		err = p.linkDirectly(ctx, j, dir)
	} else {
		err = p.linkWithCC(ctx, j, dir)
	}
	if err != nil {
		return err
	}
	return p.Finish(j.output)
}

// arguments returns the end of the command line of Go's linker.
func (j job) arguments() []string {
	return []string{"-pluginpath", j.name, "-importcfg", j.config, "-o", j.output, j.archive}
}

func (p *Linker) linkDirectly(ctx context.Context, j job, dir string) error {
	flags := []string{"-buildmode=plugin", "-w", "-s", "-linkmode=external", "-extld", tools.NoLinker, "-tmpdir", dir}
	err := p.Kit.Run(ctx, p.Kit.Toolchain.Tool("link"), append(flags, j.arguments()...)...)
	if err := tools.ObjectWritten(err); err != nil {
		return err
	}
	return p.Kit.LinkObject(ctx, dir, j.output)
}

// linkWithCC binds a cell's functions locally, so that they win over their earlier versions.
func (p *Linker) linkWithCC(ctx context.Context, j job, dir string) error {
	ccFlags := []string{"-Wl,-unexported_symbol,_main.*"}
	if runtime.GOOS != "darwin" {
		script := filepath.Join(filepath.Base(dir), "versions") // a whole path might hold a comma
		if err := os.WriteFile(filepath.Join(p.Kit.Temp, script), tools.VersionScript(), 0o600); err != nil {
			return err
		}
		ccFlags = []string{"-Wl,--version-script=" + script, "-Wl,-z,norelro"} // the latter for itabs.Unify
	}
	args := append([]string{fmt.Sprint("-s=", !p.Kit.Debug)}, j.arguments()...)
	return p.Kit.Link(ctx, "plugin", append(ccFlags, j.ccFlags...), args...)
}
