package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/install"
	"github.com/bvtlab/bvtlab/notebooks"
)

func lessonsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lessons [DIR]",
		Short: "Copy the lessons to DIR (default ~/bvtlab-lessons), keeping your edits",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, _, err := copyLessons(args, cmd.OutOrStdout())
			return err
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

func lessonsDir(args []string) (string, error) {
	if len(args) > 0 {
		return filepath.Abs(args[0])
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, "bvtlab-lessons"), err
}
