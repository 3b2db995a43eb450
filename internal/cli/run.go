package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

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
	flags := cmd.Flags()
	settings := flags.StringArrayP("parameter", "p", nil, "set a variable of the cell tagged parameters, as `NAME=VALUE`")
	out := flags.StringP("output", "o", "", "save the result as `FILE`, and leave the notebook as it is")
	flags.BoolVar(&runner.AllowErrors, "allow-errors", false, "save a cell's error as its output, and go on")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		runner.Parameters, err = parameters(*settings)
		switch {
		case err != nil:
			return err
		case !flags.Changed("output"):
			return runner.Run(cmd.Context(), args...)
		case len(args) > 1 || *out == "":
			return errors.New("--output takes the name of a file, and one notebook to run")
		}
		return runner.RunTo(cmd.Context(), args[0], *out)
	}
	return cmd
}

func parameters(settings []string) (map[string]string, error) {
	values := map[string]string{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("-p takes NAME=VALUE, not %q", setting)
		}
		values[strings.TrimSpace(name)] = value
	}
	return values, nil
}

// runnerFlags gives cmd the flags that set up the Runner it returns.
func runnerFlags(cmd *cobra.Command, jobs int) *publish.Runner {
	runner := &publish.Runner{Sources: sources, Log: os.Stderr}
	cmd.Flags().DurationVar(&runner.Timeout, "timeout", publish.DefaultTimeout, "time limit for each cell, as 30s or 2h")
	cmd.Flags().IntVarP(&runner.Jobs, "jobs", "j", jobs, "notebooks to run at once")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if runner.Timeout <= 0 || runner.Jobs <= 0 {
			return fmt.Errorf("--timeout and --jobs must be above zero, not %v and %d", runner.Timeout, runner.Jobs)
		}
		return nil
	}
	return runner
}
