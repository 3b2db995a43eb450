package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/session"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Go, the C compiler, the loader and Jupyter, and say how to mend each",
		Long: `Doctor checks all that notebooks need, and says how to mend what is wrong.
On the way it warms the build cache. It exits non-zero if cells cannot run.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			d := doctor{out: cmd.OutOrStdout()}
			d.say(healthy, "bvtlab", version())
			if d.checkTools(cmd.Context()) {
				d.checkLoader(cmd.Context())
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			d.checkJupyter(cmd.Context())
			if d.failed {
				return errors.New("cells cannot run until the failures above are mended")
			}
			return nil
		},
	}
}

type verdict string

const (
	healthy verdict = "ok"
	lacking verdict = "warn" // cells run all the same
	broken  verdict = "FAIL"
)

type doctor struct {
	out    io.Writer
	failed bool
}

// say prints a finding. Lines after the first tell what to do about it.
func (d *doctor) say(v verdict, subject string, lines ...string) {
	d.failed = d.failed || v == broken
	heading := fmt.Sprintf("%-5s %-11s ", v, subject)
	indent := strings.Repeat(" ", len(heading))
	fmt.Fprintln(d.out, heading+strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n"+indent))
}

func (d *doctor) checkTools(ctx context.Context) bool {
	c, err := cache.Open()
	if err != nil {
		d.say(broken, "Cache", err.Error())
		return false
	}
	d.say(healthy, "Cache", fmt.Sprintf("%s in %s", megabytes(c.Size()), c.Dir))

	tools, err := toolchain.Find(ctx, c)
	if err == nil {
		d.say(healthy, "Go", tools.Version+", "+tools.Go)
		d.say(healthy, "C compiler", strings.Join(tools.CC, " "))
		return true
	}
	if missing, ok := errors.AsType[*toolchain.MissingError](err); ok && missing.Tool != "Go" {
		d.say(healthy, "Go", "installed")
		d.say(broken, "C compiler", explain(err)...)
		return false
	}
	d.say(broken, "Go", explain(err)...)
	// One run should name all that is missing.
	if cc, err := toolchain.FindCC(os.Getenv("CC")); err != nil {
		d.say(broken, "C compiler", explain(err)...)
	} else {
		d.say(healthy, "C compiler", strings.Join(cc, " "))
	}
	return false
}

func explain(err error) []string {
	if missing, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return []string{missing.Problem, missing.Remedy, install.CompilerOffer}
	}
	return []string{err.Error()}
}

// checkLoader runs a cell, since only that proves that the tools work together.
func (d *doctor) checkLoader(ctx context.Context) {
	warmth := session.Warm(ctx, sources, warmingReporter(d.out))
	loader, why, err := session.Loader(ctx, sources)
	if err == nil {
		s := session.New(session.Config{Sources: sources, Dir: "/"})
		defer s.Close()
		if _, failure := s.Evaluate(ctx, `strings.ToUpper("ok")`); failure != nil {
			err = failure
		}
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.say(broken, "Loader", err.Error(),
			"If that names no cause, run `bvtlab clean`, or set BVTLAB_LOADER=plugin, and try again.")
		return
	}
	d.say(healthy, "Loader", fmt.Sprintf("%s, as %s; a test cell ran", loader, why))
	if warmth != nil {
		d.say(broken, "Packages", warmth.Error(), "Go must reach its module proxy once; `go env GOPROXY` names it.")
	} else {
		d.say(healthy, "Packages", "bvt and gonum are compiled, and need no network")
	}
}

func (d *doctor) checkJupyter(ctx context.Context) {
	spec, _ := install.KernelspecIn("") // without a home folder, none is registered
	jupyter, err := install.FindJupyter(ctx)
	if err != nil {
		d.say(lacking, "Jupyter", err.Error()+".", "Run `bvtlab lab`, which sets up a private JupyterLab.")
	} else {
		d.say(healthy, "Jupyter", "JupyterLab "+jupyter.Version+", "+jupyter.Program)
		if jupyter.HasWidgets() {
			d.say(healthy, "Sliders", "jupyterlab_widgets is installed")
		} else {
			d.say(lacking, "Sliders", "This JupyterLab lacks jupyterlab_widgets, so sliders do not move.",
				"Install that package beside it, or start it with `bvtlab lab`, which lends it a copy.")
		}
		spec = cmp.Or(jupyter.Kernel(), spec)
	}
	switch {
	case !spec.Registered():
		d.say(lacking, "Kernel", "It is not registered with Jupyter.", "Run `bvtlab install`.")
	case !spec.Current():
		d.say(lacking, "Kernel", string(spec)+" holds another build of bvtlab.",
			"To use this one, run `bvtlab install` again, with the same --prefix if any.")
	default:
		d.say(healthy, "Kernel", string(spec))
	}
}
