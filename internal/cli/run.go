package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/publish"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NOTEBOOK...",
		Short: "Execute notebooks and save their outputs",
		Long: `Execute notebooks and save their outputs. A folder stands for the notebooks in it.

A notebook that fails is left as it was. A cell tagged raises-exception may
fail, and one tagged skip-execution is not run.`,
		Args: cobra.MinimumNArgs(1),
	}
	runner := runnerFlags(cmd, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return runner.Run(cmd.Context(), args...) }
	return cmd
}

// runnerFlags gives cmd the flags that set up the Runner it returns.
func runnerFlags(cmd *cobra.Command, jobs int) *publish.Runner {
	runner := &publish.Runner{Sources: sources, Log: os.Stderr}
	cmd.Flags().DurationVar(&runner.Timeout, "timeout", publish.DefaultTimeout, "time limit for each cell, such as 30s or 2h")
	cmd.Flags().IntVarP(&runner.Jobs, "jobs", "j", jobs, "notebooks to run at once")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if runner.Timeout <= 0 || runner.Jobs <= 0 {
			return fmt.Errorf("--timeout and --jobs must be above zero, not %v and %d", runner.Timeout, runner.Jobs)
		}
		return nil
	}
	return runner
}
