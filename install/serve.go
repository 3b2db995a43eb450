package install

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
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

// Serve runs JupyterLab until it quits or ctx ends. It listens on loopback and
// asks for a token, whatever the user's Jupyter configuration says.
func (j *Jupyter) Serve(ctx context.Context, lab Lab) error {
	config, err := writeTokenConfig()
	if err != nil {
		return err
	}
	runtimeDir := j.paths.Runtime[0]
	if len(runtimeDir) > longestRuntimeDir {
		runtimeDir, err = os.MkdirTemp("/tmp", "bvtlab-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(runtimeDir)
	}
	token := cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())
	cmd := command(ctx, j.Program, lab.arguments()...)
	cmd.Dir = lab.Dir
	cmd.Env = append(cmd.Environ(),
		"JUPYTER_TOKEN="+token,
		"JUPYTER_RUNTIME_DIR="+runtimeDir,
		pathList("JUPYTER_CONFIG_PATH", config),
		pathList("JUPYTER_PATH", append([]string{lab.Kernel.dataDir()}, j.added...)...))
	cmd.Stdout, cmd.Stderr = lab.Log, lab.Log
	cmd.SysProcAttr = serverAttributes()

	watching, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { announce(watching, runtimeDir, token, lab.Ready) })
	err = cmd.Run()
	stop()
	watcher.Wait()
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab stopped: %w", err)
	}
	return nil
}

func (lab Lab) arguments() []string {
	args := []string{
		"--ServerApp.ip=" + loopback,
		"--ServerApp.root_dir=" + lab.Dir,
		"--ServerApp.log_level=WARN",
		// Over TCP, any user of the machine could read what kernels publish.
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

// pathList puts folders before those that an environment variable lists.
func pathList(variable string, folders ...string) string {
	folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	return variable + "=" + strings.Join(folders, string(filepath.ListSeparator))
}

// writeTokenConfig returns a folder of settings that turn the token on.
// JUPYTER_TOKEN alone would lose to a user's setting that turns it off, and on
// the command line other users could read it.
func writeTokenConfig() (string, error) {
	dir, err := privateDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, configFolder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	const settings = "import os\n\nc.IdentityProvider.token = os.environ[\"JUPYTER_TOKEN\"]\n"
	for _, file := range []string{"jupyter_server_config.py", "jupyter_lab_config.py"} {
		if err := replaceFile(filepath.Join(dir, file), []byte(settings), 0o600); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// announce waits for the server to listen and tells ready its address, which
// Jupyter does not print when the token is not of its own making.
func announce(ctx context.Context, runtimeDir, token string, ready func(string)) {
	started := time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(50 * time.Millisecond):
		}
		if address := listening(runtimeDir, token, started); address != "" {
			ready(address)
			return
		}
	}
}

// listening looks among the files in which servers describe themselves for a
// new one with this token, and returns its address if it takes connections.
func listening(runtimeDir, token string, since time.Time) string {
	files, _ := fs.Glob(os.DirFS(runtimeDir), "jpserver-*.json")
	for _, file := range files {
		file = filepath.Join(runtimeDir, file)
		if info, err := os.Stat(file); err != nil || info.ModTime().Before(since) {
			continue
		}
		var server struct {
			URL, Token string
			Port       int
		}
		text, err := os.ReadFile(file)
		if err != nil || json.Unmarshal(text, &server) != nil || server.Token != token {
			continue
		}
		if conn, err := net.Dial("tcp", net.JoinHostPort(loopback, strconv.Itoa(server.Port))); err == nil {
			conn.Close()
			return server.URL + "lab?token=" + url.QueryEscape(token)
		}
	}
	return ""
}
