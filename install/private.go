package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/cache"
)

// A privateEnv is an environment of packages that bvtlab makes for itself, so as to
// leave the user's own alone.
type privateEnv struct {
	folder    string
	title     string
	packages  []string // spelt alike on conda-forge and PyPI
	condaOnly bool
}

const widgetsPackage = "jupyterlab_widgets>=3,<4"

var (
	privateLab = privateEnv{
		folder: "jupyterlab", title: "a private JupyterLab", packages: []string{"jupyterlab>=4,<5", widgetsPackage},
	}
	privateWidgets = privateEnv{folder: "widgets", title: "the front end for sliders", packages: []string{widgetsPackage}}
)

// privateDir returns the folder of the private environments. It is not in the
// cache, since emptying that must not harm a running JupyterLab.
func privateDir() (string, error) {
	data, err := userDataDir()
	return filepath.Join(data, name), err
}

// RemovePrivate deletes all that was set up privately, and returns the
// folder that held it, or "" if there was none.
func RemovePrivate() (string, error) {
	dir, err := privateDir()
	if err != nil || !exists(dir) {
		return "", err
	}
	folders := []string{privateLab.folder, privateWidgets.folder, privateGo.folder, privateCC.folder, configFolder}
	for _, folder := range folders {
		path := filepath.Join(dir, folder)
		err = errors.Join(err, os.RemoveAll(path), os.RemoveAll(path+".lock"))
	}
	_ = os.Remove(dir) // it stays if the user has put files there
	return dir, err
}

// find returns the environment's folder, and whether its set-up ran to the end.
// Environments cannot be moved, so they are built in place and then marked.
func (e privateEnv) find() (dir string, ready bool, err error) {
	parent, err := privateDir()
	dir = filepath.Join(parent, e.folder)
	return dir, err == nil && exists(readyMark(dir)), err
}

func readyMark(dir string) string { return filepath.Join(dir, ".ready") }

// provide returns the environment's folder. If it is not ready, or works says
// that it is broken, the first installer that succeeds builds it afresh.
func (e privateEnv) provide(ctx context.Context, works func(dir string) bool, out io.Writer) (string, error) {
	dir, _, err := e.find()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	unlock, err := cache.LockFile(ctx, dir+".lock", nil)
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(readyMark(dir)) && works(dir) {
		return dir, nil
	}
	installers := e.installers(dir)
	if len(installers) == 0 {
		return "", fmt.Errorf("setting up %s needs micromamba, conda or Python 3, and none is on the PATH; "+
			"install one of them (on Debian and Ubuntu: sudo apt install python3-venv)", e.title)
	}
	var failures []error
	for _, with := range installers {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		fmt.Fprintf(out, "Setting up %s in %s, with %s. This happens once.\n", e.title, dir, with.name)
		err := with.build(ctx, dir, out)
		if err == nil {
			return dir, os.WriteFile(readyMark(dir), nil, 0o644)
		}
		failures = append(failures, fmt.Errorf("  %s: %w (%s)", with.name, err, with.advice))
	}
	return "", fmt.Errorf("could not set up %s:\n%w", e.title, errors.Join(failures...))
}

// An installer is one way to build an environment.
type installer struct {
	name   string
	steps  [][]string
	advice string
}

// installers lists the ways that this machine has to build e in dir, best first.
func (e privateEnv) installers(dir string) []installer {
	var found []installer
	// These are often shell functions, whose programs the variables name.
	for _, names := range [][]string{{"micromamba", "mamba", os.Getenv("MAMBA_EXE")}, {"conda", os.Getenv("CONDA_EXE")}} {
		if program := firstProgram(names...); program != "" {
			create := []string{program, "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
			found = append(found, installer{
				name:   filepath.Base(program),
				steps:  [][]string{append(create, e.packages...)},
				advice: "it must be able to reach conda-forge",
			})
		}
	}
	if python := firstProgram("python3"); python != "" && !e.condaOnly {
		pip := []string{filepath.Join(dir, "bin", "python"), "-m", "pip", "install", "--disable-pip-version-check"}
		found = append(found, installer{
			name:   "a Python venv",
			steps:  [][]string{{python, "-m", "venv", dir}, append(pip, e.packages...)},
			advice: "it must be able to reach PyPI, and on Debian and Ubuntu needs the package python3-venv",
		})
	}
	return found
}

const (
	// progressInterval is the time between the lines that show that an installer is at work.
	progressInterval = 30 * time.Second
	// shownLines of an installer's output say why it failed.
	shownLines = 8
)

// build keeps the installer's hundreds of lines to itself, unless it fails.
func (in installer) build(ctx context.Context, dir string, out io.Writer) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for _, step := range in.steps {
		said, err := runPatiently(command(ctx, step[0], step[1:]...), out)
		if err != nil {
			lines := slices.Collect(strings.Lines(strings.TrimSpace(said)))
			fmt.Fprintln(out, strings.Join(lines[max(0, len(lines)-shownLines):], ""))
			return errors.Join(err, os.RemoveAll(dir))
		}
	}
	return nil
}

// runPatiently returns all that cmd writes, and tells out now and then that it is still running.
func runPatiently(cmd *exec.Cmd, out io.Writer) (string, error) {
	var said strings.Builder
	cmd.Stdout, cmd.Stderr = &said, &said
	done := make(chan error)
	go func() { done <- cmd.Run() }()
	for waited := progressInterval; ; waited += progressInterval {
		select {
		case err := <-done:
			return said.String(), err
		case <-time.After(progressInterval):
			fmt.Fprintf(out, "  still at work, after %v\n", waited)
		}
	}
}

// firstProgram returns the absolute path of the first name that is a program, or "".
func firstProgram(names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
