package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/notebooks"
)

func labCommand() *cobra.Command {
	var lab install.Lab
	cmd := &cobra.Command{
		Use:   "lab [DIR]",
		Short: "Open the lessons in JupyterLab, setting up whatever is missing",
		Long: `Lab registers the kernel, copies the lessons to DIR (default ~/bvtlab-lessons)
without overwriting your edits, and opens JupyterLab there, on loopback and with
a token. If there is no JupyterLab it sets up a private one, and with micromamba
or conda also Go and a C compiler.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return openLab(cmd.Context(), lab, args, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().BoolVar(&lab.NoBrowser, "no-browser", false, "print the address without opening it")
	cmd.Flags().IntVar(&lab.Port, "port", 0, "listen on this port, or the next free one (default 8888)")
	return cmd
}

func openLab(ctx context.Context, lab install.Lab, args []string, out, log io.Writer) error {
	dir, copies, err := copyLessons(args, out)
	if err != nil {
		return err
	}
	if err := provideCompilers(ctx, out); err != nil {
		return err
	}
	spec, err := installKernel(ctx, "", out)
	if err != nil {
		return err
	}
	jupyter, err := install.ProvideJupyter(ctx, out)
	if err != nil {
		return err
	}
	// The lessons run without it, as they must when offline.
	if err := jupyter.ProvideWidgets(ctx, out); err != nil && ctx.Err() == nil {
		fmt.Fprintln(log, "Sliders will show their first frame only:", err)
	}
	trust(ctx, jupyter, copies, log)
	lab.Dir, lab.Kernel, lab.Log = dir, spec, log
	lab.Ready = func(address string) {
		fmt.Fprintf(out, "\nJupyterLab is running at\n\n    %s\n\nPress Ctrl-C to stop it.\n", address)
	}
	return jupyter.Serve(ctx, lab)
}

// provideCompilers sets up Go and the C compiler, whichever is missing.
func provideCompilers(ctx context.Context, out io.Writer) error {
	store, err := cache.Open()
	if err != nil {
		return err
	}
	provided := map[string]bool{}
	for {
		_, err := toolchain.Find(ctx, store)
		missing, ok := errors.AsType[*toolchain.MissingError](err)
		if !ok || provided[missing.Tool] {
			return err
		}
		if err := install.ProvideCompiler(ctx, missing, out); err != nil {
			return err
		}
		provided[missing.Tool] = true
	}
}

func lessonsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lessons [DIR]",
		Short: "Copy the lessons to DIR (default ~/bvtlab-lessons), keeping your edits",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, copies, err := copyLessons(args, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			if jupyter, err := install.FindJupyter(cmd.Context()); err == nil {
				trust(cmd.Context(), jupyter, copies, cmd.ErrOrStderr())
			}
			return nil
		},
	}
}

// copyLessons fills the folder that a command's arguments name, and returns it.
func copyLessons(args []string, out io.Writer) (string, install.Copies, error) {
	dir, err := lessonsDir(args)
	if err != nil {
		return "", install.Copies{}, err
	}
	copies, err := install.CopyLessons(notebooks.FS, dir)
	if err != nil {
		return "", copies, fmt.Errorf("copying the lessons: %w", err)
	}
	fmt.Fprintln(out, "The lessons are in", dir)
	if len(copies.Kept) > 0 {
		fmt.Fprintf(out, "Kept your version of %d of them. Delete or rename one to get a fresh copy.\n", len(copies.Kept))
	}
	return dir, copies, nil
}

// trust vouches for the lessons that are as shipped, and for no other file.
func trust(ctx context.Context, jupyter *install.Jupyter, copies install.Copies, log io.Writer) {
	if err := jupyter.Trust(ctx, copies.Pristine); err != nil && ctx.Err() == nil {
		fmt.Fprintln(log, "Saved figures will be hidden until you run their cells:", err)
	}
}

func lessonsDir(args []string) (string, error) {
	if len(args) > 0 {
		return filepath.Abs(args[0])
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, "bvtlab-lessons"), err
}
