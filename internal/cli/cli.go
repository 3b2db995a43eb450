// Package cli is the bvtlab command: its subcommands, flags and messages.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
	"github.com/bvtlab/bvtlab/kernel"
)

// sources is what cells compile against.
var sources fs.FS

// Main runs the command that the process's arguments name, and exits if it fails.
func Main(cellSources fs.FS) {
	sources = cellSources
	root := &cobra.Command{
		Use:               "bvtlab",
		Short:             "A Jupyter kernel for Go, and a course on the bias-variance tradeoff",
		Version:           version(),
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SilenceUsage = true // the arguments were fine
			cmd.SetContext(untilSignalled(cmd.Context()))
			return install.UsePrivateCompilers()
		},
	}
	root.AddCommand(
		labCommand(),
		lessonsCommand(),
		assignmentCommand(),
		runCommand(),
		publishCommand(),
		installCommand(),
		uninstallCommand(),
		doctorCommand(),
		cleanCommand(),
		kernelCommand(),
	)
	switch err := root.Execute(); {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "bvtlab: interrupted")
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "bvtlab:", err)
		os.Exit(1)
	}
}

// untilSignalled returns a context that ends on Ctrl-C or a request to
// terminate. A second such signal ends the process at once.
func untilSignalled(ctx context.Context) context.Context {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx
}

// version returns the module version that the go command stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func kernelCommand() *cobra.Command {
	config := kernel.Config{Sources: sources, Version: version()}
	cmd := &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Serve one notebook (Jupyter runs this for you)",
		// Some clients add arguments of their own after the kernelspec's.
		Args:               cobra.MinimumNArgs(1),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		// To a kernel SIGINT means "interrupt the cell", so it handles signals itself.
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { cmd.SilenceUsage = true },
		RunE: func(cmd *cobra.Command, args []string) error {
			return kernel.Serve(cmd.Context(), args[0], config)
		},
	}
	cmd.Flags().BoolVar(&config.Debugger, "debugger", false, "build cells so that they can be debugged")
	return cmd
}
