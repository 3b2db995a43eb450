package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// oldestLab is the first major version of JupyterLab whose server takes the
// settings that Serve gives it.
const oldestLab = 4

// A Jupyter is a working installation of JupyterLab.
type Jupyter struct {
	// Program is the path of jupyter-lab.
	Program string
	Version string

	paths struct{ Data, Runtime []string } // from "jupyter --paths"
	added []string                         // further data folders, for Serve
}

// FindJupyter returns the JupyterLab on the PATH, or else the private one that
// ProvideJupyter has set up. It changes nothing.
func FindJupyter(ctx context.Context) (*Jupyter, error) {
	jupyter, err := inspectJupyter(ctx, "jupyter-lab")
	if err != nil {
		if dir, ready, _ := privateLab.find(); ready {
			return inspectJupyter(ctx, labIn(dir))
		}
	}
	return jupyter, err
}

// ProvideJupyter is like FindJupyter, but sets up a private JupyterLab if there
// is none that works. It tells out what it does.
func ProvideJupyter(ctx context.Context, out io.Writer) (*Jupyter, error) {
	if jupyter, err := FindJupyter(ctx); err == nil {
		return jupyter, nil
	}
	dir, err := privateLab.provide(ctx, func(dir string) bool {
		_, err := inspectJupyter(ctx, labIn(dir))
		return err == nil
	}, out)
	if err != nil {
		return nil, err
	}
	return inspectJupyter(ctx, labIn(dir))
}

func labIn(env string) string { return filepath.Join(env, "bin", "jupyter-lab") }

func inspectJupyter(ctx context.Context, program string) (*Jupyter, error) {
	path := firstProgram(program)
	if path == "" {
		return nil, errors.New("JupyterLab is not installed")
	}
	version, err := output(command(ctx, path, "--version"))
	if err != nil {
		return nil, err
	}
	j := &Jupyter{Program: path, Version: strings.TrimSpace(string(version))}
	major, _, _ := strings.Cut(j.Version, ".")
	if n, _ := strconv.Atoi(major); n < oldestLab {
		return nil, fmt.Errorf("%s is version %s, older than JupyterLab %d", path, j.Version, oldestLab)
	}
	paths, err := output(j.command(ctx, "--paths", "--json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(paths, &j.paths); err != nil || len(j.paths.Runtime) == 0 {
		return nil, fmt.Errorf("cannot read the output of jupyter --paths: %q", paths)
	}
	return j, nil
}

// command runs the jupyter program of j's own environment. Installers such as
// pipx put only a link to jupyter-lab on the PATH.
func (j *Jupyter) command(ctx context.Context, args ...string) *exec.Cmd {
	program := "jupyter"
	if real, err := filepath.EvalSymlinks(j.Program); err == nil {
		if sibling := filepath.Join(filepath.Dir(real), program); exists(sibling) {
			program = sibling
		}
	}
	return command(ctx, program, args...)
}

// Kernel returns the kernelspec that j uses when started by hand, or "".
func (j *Jupyter) Kernel() Kernelspec {
	for _, dir := range j.paths.Data {
		if spec := Kernelspec(filepath.Join(dir, "kernels", name)); spec.Registered() {
			return spec
		}
	}
	return ""
}

// HasWidgets reports whether j's own environment has the ipywidgets front end,
// which makes sliders live.
func (j *Jupyter) HasWidgets() bool { return slices.ContainsFunc(j.paths.Data, holdsWidgets) }

func holdsWidgets(dataDir string) bool {
	return exists(filepath.Join(dataDir, "labextensions", "@jupyter-widgets", "jupyterlab-manager"))
}

// ProvideWidgets makes sliders live under Serve. If j lacks their front end, it
// gets a private copy, and its own environment stays as it is.
func (j *Jupyter) ProvideWidgets(ctx context.Context, out io.Writer) error {
	if j.HasWidgets() {
		return nil
	}
	dataIn := func(env string) string { return filepath.Join(env, "share", "jupyter") }
	dir, err := privateWidgets.provide(ctx, func(dir string) bool { return holdsWidgets(dataIn(dir)) }, out)
	if err == nil {
		j.added = append(j.added, dataIn(dir))
	}
	return err
}

// Trust signs the notebooks among files, so that JupyterLab shows their saved
// SVG and HTML outputs.
func (j *Jupyter) Trust(ctx context.Context, files []string) error {
	notebooks := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return filepath.Ext(file) != ".ipynb" })
	if len(notebooks) == 0 {
		return nil
	}
	_, err := output(j.command(ctx, append([]string{"trust"}, notebooks...)...))
	return err
}

// command is exec.CommandContext for a program that needs time to tidy up.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 15 * time.Second
	return cmd
}

// output is cmd.Output, with the program's last words in the error.
func output(cmd *exec.Cmd) ([]byte, error) {
	text, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		lines := strings.Split(strings.TrimSpace(string(exit.Stderr)), "\n")
		return nil, fmt.Errorf("%s fails (%w): %s", cmd.Path, err, lines[len(lines)-1])
	}
	return text, err
}
