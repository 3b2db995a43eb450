package install

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	loopback     = "127.0.0.1"
	configFolder = "config" // in the private folder
)

// config is read by the server before the user's settings take effect.
//
//go:embed config/*.py config/custom
var config embed.FS

// longestRuntimeDir leaves room for the names of kernels' sockets, whose whole
// paths may have 103 bytes on macOS and a few more on Linux.
const longestRuntimeDir = 103 - len("/kernel-00000000-0000-0000-0000-000000000000-ipc-5")

// A Lab says how to serve a folder of notebooks.
type Lab struct {
	Dir    string
	Kernel Kernelspec
	// Port is the first port to try; zero leaves the choice to JupyterLab.
	Port      int
	NoBrowser bool
	// Log receives JupyterLab's warnings.
	Log io.Writer
	// Ready receives the address, token included, once it can be opened.
	Ready func(address string)
}

// Serve runs JupyterLab until it quits or ctx ends. It serves lab.Dir on
// loopback and asks for a token, whatever the user's Jupyter settings say, and
// stops a server that does otherwise.
func (j *Jupyter) Serve(ctx context.Context, lab Lab) error {
	configDir, err := writeConfig()
	if err != nil {
		return err
	}
	asked := launch{
		runtimeDir: j.paths.Runtime[0],
		token:      cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text()),
		dir:        lab.Dir,
		started:    time.Now(),
	}
	if len(asked.runtimeDir) > longestRuntimeDir {
		asked.runtimeDir, err = os.MkdirTemp("/tmp", "bvtlab-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(asked.runtimeDir)
	}
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := command(serving, j.Program, lab.arguments()...)
	cmd.Dir = lab.Dir
	cmd.Env = append(cmd.Environ(),
		"JUPYTER_TOKEN="+asked.token,
		"JUPYTER_RUNTIME_DIR="+asked.runtimeDir,
		"JUPYTER_CONFIG_PATH="+pathList("JUPYTER_CONFIG_PATH", configDir),
		"JUPYTER_PATH="+pathList("JUPYTER_PATH", append([]string{lab.Kernel.dataDir()}, j.added...)...))
	cmd.Stdout, cmd.Stderr = lab.Log, lab.Log
	cmd.SysProcAttr = serverAttributes()
	if err := cmd.Start(); err != nil {
		return err
	}
	asked.pid = cmd.Process.Pid

	var watcher sync.WaitGroup
	watcher.Go(func() {
		if address, err := asked.await(serving); err != nil {
			stop(err)
		} else {
			lab.Ready(address)
		}
	})
	if err := cmd.Wait(); err != nil {
		stop(fmt.Errorf("JupyterLab stopped: %w", err))
	}
	stop(nil)
	watcher.Wait()
	if cause := context.Cause(serving); ctx.Err() == nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

func (lab Lab) arguments() []string {
	args := []string{
		"--ServerApp.ip=" + loopback,
		"--ServerApp.root_dir=" + lab.Dir,
		"--ServerApp.log_level=WARN",
		"--LabApp.log_level=WARN",
		"--KernelManager.transport=ipc",
		"--MappingKernelManager.default_kernel_name=" + name,
	}
	if lab.Port != 0 {
		args = append(args, "--port="+strconv.Itoa(lab.Port))
	}
	if lab.NoBrowser {
		args = append(args, "--no-browser")
	}
	if os.Geteuid() == 0 { // usual in a container
		args = append(args, "--allow-root")
	}
	return args
}

// pathList returns folders followed by those that an environment variable lists.
func pathList(variable string, folders ...string) string {
	folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	return strings.Join(folders, string(filepath.ListSeparator))
}

// writeConfig returns a folder that holds the files of config.
func writeConfig() (string, error) {
	dir, err := privateDir()
	if err != nil {
		return "", err
	}
	err = fs.WalkDir(config, configFolder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(dir, name), 0o700)
		}
		content, err := config.ReadFile(name)
		if err != nil {
			return err
		}
		return replaceFile(filepath.Join(dir, name), content, 0o600)
	})
	return filepath.Join(dir, configFolder), err
}
