package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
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
	if err := spec.Write(nil); errors.Is(err, fs.ErrPermission) && prefix != "" {
		return "", fmt.Errorf("%w\nRun this as the owner of %s, or leave out --prefix to install for yourself alone", err, prefix)
	} else if err != nil {
		return "", err
	}
	fmt.Fprintf(out, "Registered the kernel \"Go (bvtlab)\" in %s\n", spec)
	return spec, ctx.Err()
}

func uninstallCommand() *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the kernel, its cache and the private JupyterLab; keep the lessons",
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
	return nil
}
