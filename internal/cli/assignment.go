package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

func assignmentCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "assignment LESSON.ipynb DIR",
		Short: "Copy a lesson and its data into a folder as an nbgrader assignment, without its solutions",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeAssignment(args[0], args[1], cmd.OutOrStdout())
		},
	}
}

func writeAssignment(lessonPath, dir string, out io.Writer) error {
	lesson, err := notebook.Read(lessonPath)
	if err != nil {
		return err
	}
	assignment, err := notebooks.Assignment(lesson)
	if err != nil {
		return fmt.Errorf("%s: %w", lessonPath, err)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	target := filepath.Join(dir, filepath.Base(lessonPath))
	if !isAbsent(target) {
		return fmt.Errorf("%s exists, and may hold your edits: remove it, or name another folder", target)
	}
	for _, cell := range assignment.Cells {
		for _, name := range cell.FileNames() {
			if err := copyData(name, filepath.Dir(lessonPath), dir, out); err != nil {
				return err
			}
		}
	}
	if err := assignment.Write(target); err != nil {
		return err
	}
	fmt.Fprintln(out, "Wrote", target)
	return nil
}

// copyData copies the file of that name, if one folder holds it and the other does not.
func copyData(name, from, to string, out io.Writer) error {
	source, target := filepath.Join(from, name), filepath.Join(to, name)
	info, err := os.Stat(source)
	isData := err == nil && info.Mode().IsRegular() && filepath.IsLocal(name)
	// A notebook may hold solutions, and nbgrader would take it for a part of the assignment.
	if !isData || filepath.Ext(name) == ".ipynb" || !isAbsent(target) {
		return nil
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	if err := renameio.WriteFile(target, content, 0o666); err != nil {
		return err
	}
	fmt.Fprintln(out, "Wrote", target)
	return nil
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
