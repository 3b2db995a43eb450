package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish"
)

func publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [NOTEBOOK or DIR...] --out DIR",
		Short: "Execute notebooks and write them as a static site",
		Long: `Execute notebooks and write them as a static site; with no arguments, the course.

The notebooks are not changed. In the site's folder, only files that an earlier
publish wrote are replaced or removed, and none if a notebook fails.`,
	}
	var site publish.Site
	cmd.Flags().StringVarP(&site.Out, "out", "o", "", "folder to write the site to (required)")
	cmd.Flags().StringVar(&site.Title, "title", "", "title of the site")
	runner := runnerFlags(cmd, runtime.GOMAXPROCS(0))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if site.Out == "" {
			return errors.New("say where to write the site, with --out DIR")
		}
		if site.Paths = args; len(args) > 0 {
			return runner.Publish(cmd.Context(), site)
		}
		// Lessons read and write files, so they need a folder to run in.
		dir, err := os.MkdirTemp("", "bvtlab-course-")
		if err != nil {
			return err
		}
		if err = os.CopyFS(dir, notebooks.FS); err == nil {
			site.Paths, site.Title = []string{dir}, cmp.Or(site.Title, "Bias and variance, by experiment")
			err = runner.Publish(cmd.Context(), site)
		}
		return errors.Join(err, os.RemoveAll(dir))
	}
	return cmd
}
