package session

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
)

func (r *run) export(segment celltext.Segment) error {
	path, err := r.path(segment.Text)
	switch name := filepath.Base(path); {
	case err != nil:
		return err
	case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "._"):
		return fmt.Errorf("go would not run a file named %s: give a name such as analysis.go", name)
	case len(r.ran) == 0:
		return errors.New("no Go code has run since the start or the last %reset")
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := checkReplaceable(path); err != nil {
		return err
	}
	if err := r.ready(); err != nil {
		return err
	}
	cells := make([]export.Cell, len(r.ran))
	for i, earlier := range r.ran {
		cells[i] = earlier.whole
	}
	program, err := export.Export(r.ctx, cells, r)
	if refusal, ok := errors.AsType[export.Refusal](err); ok {
		return newError("cannot export", syntax.Unmark(refusal.Error()),
			"Nothing was written. Put declarations above their first use, restart the kernel, run each cell once, and export again.")
	} else if err != nil {
		return err
	}
	if hasNeighbours(path) { // they would clash as one package
		program.Source = append([]byte("//go:build ignore\n\n"), program.Source...)
	}
	if err := replaceFile(path, append(exportHeader(program.Source), program.Source...)); err != nil {
		return err
	}
	if slices.ContainsFunc(program.Imports, func(path string) bool { return !isStandard(path) }) {
		program.Notes = append(program.Notes, "It needs other modules: outside a module that has them, first run `go mod init NAME` and `go mod tidy`.")
	}
	r.front.printf("%s\n", strings.Join(append([]string{"Wrote " + segment.Text}, program.Notes...), "\n"))
	return nil
}

const exportMark = "// Exported from a notebook by bvtlab"

// exportHeader starts an exported file. Its checksum tells whether the rest was edited.
func exportHeader(rest []byte) []byte {
	return fmt.Appendf(nil, "%s (checksum %.4x).\n\n", exportMark, sha256.Sum256(rest))
}

// checkReplaceable fails if path holds anything that exporting again would lose.
func checkReplaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var old []byte
	if err == nil && info.Mode().IsRegular() {
		old, err = os.ReadFile(path)
	}
	switch _, rest, _ := bytes.Cut(old, []byte("\n\n")); {
	case err != nil:
		return err
	case !bytes.HasPrefix(old, []byte(exportMark)):
		return fmt.Errorf("%s exists, and %%export did not write it: remove it or choose another name", path)
	case !bytes.HasPrefix(old, exportHeader(rest)):
		return fmt.Errorf("%s was edited after it was exported: remove it or choose another name", path)
	}
	return nil
}

// hasNeighbours reports whether the folder of path has other Go files.
func hasNeighbours(path string) bool {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder yet to be made has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" && e.Name() != filepath.Base(path) })
}

// replaceFile writes all of data or nothing.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".export-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	temp := filepath.Join(dir, "new")
	if err := os.WriteFile(temp, data, 0o666); err != nil {
		return err
	}
	return os.Rename(temp, path)
}
