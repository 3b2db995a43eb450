package browser

import (
	"bufio"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// settings open JupyterLab to scripts, have it draw cells that are out of
// view, and keep it off the network.
var settings = map[string]string{
	"jupyter_lab_config.json":    `{"LabApp": {"extension_manager": "readonly"}}`,
	"labconfig/page_config.json": `{"exposeAppInBrowser": true, "buildCheck": false}`,

	pluginSettings("notebook-extension/tracker"):      `{"windowingMode": "none"}`,
	pluginSettings("apputils-extension/notification"): `{"fetchNews": "false", "checkForUpdates": false}`,
}

func pluginSettings(plugin string) string {
	return "lab/user-settings/@jupyterlab/" + plugin + ".jupyterlab-settings"
}

// A Lab is a running "bvtlab lab", which stops when the test ends. It has
// Jupyter folders of its own, and shares the user's build caches.
type Lab struct {
	// Dir holds the lessons. A test may add notebooks to it.
	Dir     string
	address *url.URL
	t       *testing.T
}

// StartLab runs "bvtlab lab" and waits until it can be opened.
func StartLab(t *testing.T) *Lab {
	t.Helper()
	need(t, "jupyter-lab")
	root := t.TempDir()
	lab := &Lab{Dir: filepath.Join(root, "my lessons"), t: t}

	for file, content := range settings {
		path := filepath.Join(root, "config", file)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o600))
	}

	cmd := exec.Command(Binary(t), "lab", "--no-browser", lab.Dir)
	cmd.Env = append(os.Environ(),
		"JUPYTER_CONFIG_DIR="+filepath.Join(root, "config"),
		"JUPYTER_DATA_DIR="+filepath.Join(root, "jupyter"),
		"XDG_DATA_HOME="+filepath.Join(root, "data"))
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Signal(syscall.SIGINT))
		_, _ = io.Copy(io.Discard, stdout)
		check(t, cmd.Wait())
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
			lab.address, err = url.Parse(line)
			check(t, err)
			return lab
		}
	}
	t.Fatal("bvtlab lab ended without printing an address")
	return nil
}

// Binary returns the bvtlab command: the one that test/run built and named in
// BVTLAB_BINARY, or else a new build.
func Binary(t *testing.T) string {
	t.Helper()
	if path := os.Getenv("BVTLAB_BINARY"); path != "" {
		return path
	}
	path := filepath.Join(t.TempDir(), "bvtlab")
	if out, err := exec.Command("go", "build", "-o", path, "github.com/bvtlab/bvtlab").CombinedOutput(); err != nil {
		t.Fatalf("building bvtlab: %v\n%s", err, out)
	}
	return path
}

// A Notebook is a page that shows one notebook in JupyterLab. The page's
// scripts can reach the application as jupyterapp.
type Notebook struct{ *Page }

// Open shows a notebook of Dir and waits until its kernel is ready.
func (l *Lab) Open(name string) Notebook {
	l.t.Helper()
	page := Open(l.t, l.address.JoinPath("tree", name).String())
	page.WaitFor(`window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === "idle"`)
	return Notebook{page}
}

// RunAll runs every cell, as the Run menu does, and waits for the last. It
// fails the test if a cell shows an error.
func (n Notebook) RunAll() {
	n.t.Helper()
	failures := Eval[[]string](n.Page, `jupyterapp.commands.execute("notebook:run-all-cells").then(() =>
		jupyterapp.shell.currentWidget.model.toJSON().cells
			.flatMap(cell => cell.outputs ?? [])
			.filter(output => output.output_type === "error")
			.map(output => output.ename + ": " + output.evalue))`)
	if len(failures) > 0 {
		n.Screenshot("error")
		n.t.Fatalf("cells failed:\n%s", strings.Join(failures, "\n"))
	}
}
