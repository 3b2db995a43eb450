package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/notebooks"
)

func assignmentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "assignment LESSON.ipynb DIR",
		Short: "Copy a lesson into a folder as an nbgrader assignment, without its solutions",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			target := filepath.Join(args[1], filepath.Base(args[0]))
			if err := writeAssignment(args[0], target); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Wrote", target)
			return nil
		},
	}
}

func writeAssignment(lessonPath, target string) error {
	lesson, err := os.ReadFile(lessonPath)
	if err != nil {
		return err
	}
	assignment, err := notebooks.Assignment(lesson)
	if err != nil {
		return fmt.Errorf("%s: %w", lessonPath, err)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists, and may hold your edits: remove it, or name another folder", target)
	}
	return renameio.WriteFile(target, assignment, 0o666)
}
