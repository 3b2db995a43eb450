package cli

import (
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish"
)

func publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [NOTEBOOK, MARKDOWN or DIR...] --out DIR",
		Short: "Execute notebooks and write them as a static site",
		Long: `Execute notebooks and write them as a static site; with no arguments, the course.

Markdown files are pages too, index.md is the home page, and folders are
sections. A file _book.json may set the title, order and footer.

The notebooks are not changed. In the site's folder, only files that an earlier
publish wrote are replaced or removed, and none if a notebook fails.`,
	}
	var site publish.Site
	flags := cmd.Flags()
	flags.StringVarP(&site.Out, "out", "o", "", "folder to write the site to (required, except with --watch)")
	flags.StringVar(&site.Title, "title", "", "title of the site")
	flags.BoolVar(&site.NoExecute, "no-execute", false, "show the outputs saved in the notebooks, and run nothing")
	watch := flags.Bool("watch", false, "serve the site on this computer, and rebuild it after each save")
	port := flags.Uint16("port", 0, "port for --watch (default: a free one)")
	runner := runnerFlags(cmd, runtime.GOMAXPROCS(0))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *watch && len(args) == 0:
			return errors.New("name the folder or the files to watch")
		case *watch:
			site.Paths = args
			return runner.Watch(cmd.Context(), site, int(*port))
		case flags.Changed("port"):
			return errors.New("--port needs --watch")
		case site.Out == "":
			return errors.New("say where to write the site, with --out DIR")
		case len(args) == 0:
			return publishCourse(cmd.Context(), runner, site)
		}
		site.Paths = args
		return runner.Publish(cmd.Context(), site)
	}
	return cmd
}

// publishCourse copies the lessons to a folder first, since they read and write files.
func publishCourse(ctx context.Context, runner *publish.Runner, site publish.Site) error {
	dir, err := os.MkdirTemp("", "bvtlab-course-")
	if err != nil {
		return err
	}
	err = os.CopyFS(dir, notebooks.FS)
	if err == nil {
		site.Paths = []string{dir}
		err = runner.Publish(ctx, site)
	}
	return errors.Join(err, os.RemoveAll(dir))
}
