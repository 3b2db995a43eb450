// Package install puts bvtlab on a machine: it registers the kernel with
// Jupyter, copies the lessons, and finds or sets up JupyterLab.
//
// An installed kernel is one folder, its kernelspec, which holds kernel.json
// and a copy of the running binary. So it outlives the checkout and the
// temporary binary of "go run". A second kernelspec runs it with the debugger.
// The folder holds nothing that belongs to one user: what cells compile
// against is built in each user's own cache (see package cache).
package install

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/renameio/v2"
)

// name is what Jupyter and notebooks call the kernel.
const name = "bvtlab"

//go:embed logo.svg
var logo []byte

// A Kernelspec is the absolute path of the folder that registers the kernel.
type Kernelspec string

// KernelspecIn returns the kernelspec below a prefix such as /usr/local, or
// the user's own if prefix is empty. It need not exist.
func KernelspecIn(prefix string) (Kernelspec, error) {
	data := filepath.Join(prefix, "share", "jupyter")
	if prefix == "" {
		var err error
		data, err = jupyterDataDir()
		if err != nil {
			return "", err
		}
	}
	dir, err := filepath.Abs(filepath.Join(data, "kernels", name))
	return Kernelspec(dir), err
}

// jupyterDataDir agrees with "jupyter --data-dir", but needs no Jupyter.
func jupyterDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	data, err := userDataDir()
	return filepath.Join(data, "jupyter"), err
}

func userDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (k Kernelspec) file(base string) string { return filepath.Join(string(k), base) }

// dataDir returns the folder in which Jupyter must look to find k.
func (k Kernelspec) dataDir() string { return filepath.Dir(filepath.Dir(string(k))) }

// kernelJSON is the format of kernel.json.
type kernelJSON struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
	Metadata      struct {
		Debugger bool `json:"debugger"`
	} `json:"metadata"`
}

// Write registers the running binary as the kernel, to be started with env
// added to its environment. Everybody may read the result, whatever the umask.
// Files are replaced and never rewritten, so running kernels go on unharmed.
func (k Kernelspec) Write(env map[string]string) error {
	binary, err := runningBinary()
	if err != nil {
		return err
	}
	if err := mkdirPublic(string(k)); err != nil {
		return err
	}
	if err := replaceFile(k.file(name), binary, 0o755); err != nil {
		return err
	}
	spec := kernelJSON{
		Argv:          []string{k.file(name), "kernel", "{connection_file}"},
		DisplayName:   "Go (bvtlab)",
		Language:      "go",
		InterruptMode: "message",
		Env:           map[string]string{},
	}
	for key, value := range env {
		spec.Env[key] = strings.ReplaceAll(value, "$", "$$") // Jupyter expands $NAME
	}
	if err := k.describe(spec); err != nil {
		return err
	}
	spec.Argv = append(spec.Argv, "--debugger")
	spec.DisplayName = "Go (bvtlab, debugger)"
	spec.Metadata.Debugger = true
	return k.forDebugging().describe(spec)
}

// forDebugging returns the kernelspec beside k that runs k's binary with the debugger.
func (k Kernelspec) forDebugging() Kernelspec { return k + "-debug" }

// describe writes the files that Jupyter reads.
func (k Kernelspec) describe(spec kernelJSON) error {
	text, err := json.MarshalIndent(spec, "", "  ")
	if err != nil {
		return err
	}
	if err := mkdirPublic(string(k)); err != nil {
		return err
	}
	if err := replaceFile(k.file("logo-svg.svg"), logo, 0o644); err != nil {
		return err
	}
	// Last, since it is what makes Jupyter offer the kernel.
	return replaceFile(k.file("kernel.json"), append(text, '\n'), 0o644)
}

// Registered reports whether the kernelspec exists.
func (k Kernelspec) Registered() bool { return exists(k.file("kernel.json")) }

// Current reports whether the kernelspec holds the running binary.
func (k Kernelspec) Current() bool {
	binary, err := runningBinary()
	return err == nil && holds(k.file(name), binary)
}

// Remove unregisters the kernel and reports whether it was registered.
func (k Kernelspec) Remove() (bool, error) {
	_, err := os.Lstat(string(k))
	found := !errors.Is(err, fs.ErrNotExist)
	return found, errors.Join(os.RemoveAll(string(k.forDebugging())), os.RemoveAll(string(k)))
}

// ClosedToOthers returns the outermost folder or program on the way to an
// absolute path whose mode shuts out other users, or "" if none does.
func ClosedToOthers(path string) string {
	if parent := filepath.Dir(path); parent != path {
		if closed := ClosedToOthers(parent); closed != "" {
			return closed
		}
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o001 == 0 {
		return path
	}
	return ""
}

func runningBinary() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding the bvtlab binary: %w", err)
	}
	return os.ReadFile(self)
}

// mkdirPublic is os.MkdirAll with mode 0755 regardless of the umask. Folders
// that exist keep their modes.
func mkdirPublic(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := mkdirPublic(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}

// replaceFile gives path its content and mode in one step.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	if holds(path, content) {
		return os.Chmod(path, mode)
	}
	return renameio.WriteFile(path, content, mode, renameio.WithStaticPermissions(mode))
}

// holds reports whether the file at path has exactly this content.
func holds(path string, content []byte) bool {
	present, err := os.ReadFile(path)
	return err == nil && bytes.Equal(present, content)
}
