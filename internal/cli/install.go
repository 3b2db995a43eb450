package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/session"
)

func installCommand() *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register the kernel with Jupyter and warm the build cache",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := installKernel(cmd.Context(), prefix, cmd.OutOrStdout())
			return err
		},
	}
	cmd.Flags().StringVar(&prefix, "prefix", "", "register in `DIR`/share/jupyter/kernels, for all users of that Jupyter")
	return cmd
}

func installKernel(ctx context.Context, prefix string, out io.Writer) (install.Kernelspec, error) {
	spec, err := install.KernelspecIn(prefix)
	if err != nil {
		return "", err
	}
	c, err := cache.Open()
	if err != nil {
		return "", err
	}
	tools, err := toolchain.Find(ctx, c)
	if err != nil {
		return "", err
	}
	env := map[string]string{toolchain.PathVariable: tools.Folders()}
	if err := spec.Write(env); errors.Is(err, fs.ErrPermission) && prefix != "" {
		return "", fmt.Errorf("%w\nRun this as the owner of %s, or leave out --prefix to install for yourself alone",
			err, prefix)
	} else if err != nil {
		return "", err
	}
	fmt.Fprintf(out, "Registered the kernel \"Go (bvtlab)\" in %s\n", spec)
	if prefix != "" {
		for _, path := range []string{string(spec), tools.Go, tools.CC[0]} {
			if closed := install.ClosedToOthers(path); closed != "" {
				fmt.Fprintf(out, "Note: other users need %s, but have no access to %s.\n", path, closed)
			}
		}
	}
	err = session.Warm(ctx, sources, warmingReporter(out))
	if err != nil {
		return "", fmt.Errorf("warming the build cache: %w", err)
	}
	fmt.Fprintln(out, "The kernel is ready.")
	return spec, nil
}

// warmingReporter passes on a few of the lines that tell how warming the cache goes.
func warmingReporter(out io.Writer) func(line string) {
	const interval = 20 * time.Second
	var last time.Time
	return func(line string) {
		if last.IsZero() {
			fmt.Fprintln(out, "Warming the build cache. This can take a minute or two.")
		}
		if time.Since(last) > interval {
			fmt.Fprintln(out, " ", line)
			last = time.Now()
		}
	}
}

func uninstallCommand() *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the kernel, its cache and all that lab set up; keep the lessons",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return uninstall(prefix, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&prefix, "prefix", "", "remove only the kernel that was installed with --prefix `DIR`")
	return cmd
}

func uninstall(prefix string, out io.Writer) error {
	spec, err := install.KernelspecIn(prefix)
	if err != nil {
		return err
	}
	found, err := spec.Remove()
	if err != nil {
		return err
	}
	if found {
		fmt.Fprintln(out, "Removed the kernel from", spec)
	} else {
		fmt.Fprintln(out, "No kernel is registered in", spec)
	}
	if prefix != "" {
		return nil
	}
	private, err := install.RemovePrivate()
	if err != nil {
		return err
	}
	if private != "" {
		fmt.Fprintln(out, "Removed the private JupyterLab and compilers from", private)
	}
	return clean(out)
}

func cleanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "clean",
		Short: "Empty the build cache, sparing what running kernels use",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return clean(cmd.OutOrStdout()) },
	}
}

func clean(out io.Writer) error {
	c, err := cache.Open()
	if err != nil {
		return err
	}
	freed, kept, err := c.Clean()
	fmt.Fprintf(out, "Removed %s from %s\n", megabytes(freed), c.Dir)
	if kept > 0 && err == nil {
		fmt.Fprintf(out, "Kept %s that running kernels use\n", megabytes(kept))
	}
	return err
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
