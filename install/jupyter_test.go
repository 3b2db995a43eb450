package install

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// A machine has a PATH of mock programs only, since real installers need the
// network. Each mock logs how it was called.
type machine struct{ root, bin, private string }

func newMachine(t *testing.T) machine {
	root := filepath.Join(t.TempDir(), "a b")
	m := machine{root, filepath.Join(root, "bin"), filepath.Join(root, "data", "bvtlab")}
	t.Setenv("PATH", m.bin)
	t.Setenv("XDG_DATA_HOME", filepath.Join(root, "data"))
	t.Setenv("MAMBA_EXE", "")
	t.Setenv("CONDA_EXE", "")
	t.Setenv("ROOT", root)
	m.jupyter("template", "4.2.0")
	m.program("template/bin/python", `log "$@"`)
	const widgets = "template/share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager"
	check(os.MkdirAll(filepath.Join(root, widgets), 0o755))
	return m
}

func (m machine) program(path, script string) {
	path = filepath.Join(m.root, path)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	prelude := "#!/bin/sh\nlog() { echo \"${0##*/} $*\" >> \"$ROOT/log\"; }\n" +
		"fill() { /bin/cp -R \"$ROOT/template\" \"$1\"; }\n"
	check(os.WriteFile(path, []byte(prelude+script+"\n"), 0o755))
}

func (m machine) jupyter(env, version string) {
	m.program(env+"/bin/jupyter-lab", "echo "+version)
	m.program(env+"/bin/jupyter", `echo "{\"data\": [\"${0%/*}/../share/jupyter\"], \"runtime\": [\"$ROOT\"]}"`)
}

// calls returns the log, with the private folder written as ~.
func (m machine) calls() []string {
	log, _ := os.ReadFile(filepath.Join(m.root, "log"))
	return strings.FieldsFunc(strings.ReplaceAll(string(log), m.private, "~"), func(r rune) bool { return r == '\n' })
}

const (
	workingConda  = `log "$@"; fill "$4"`
	failingConda  = `log "$@"; fill "$4"; exit 1`
	workingPython = `log "$@"; fill "$3"`
)

func TestProvideJupyter(t *testing.T) {
	const packages = " jupyterlab>=4,<5 jupyterlab_widgets>=3,<4"
	const create = " create --yes --prefix ~/jupyterlab --override-channels --channel conda-forge" + packages
	venv := []string{"python3 -m venv ~/jupyterlab", "python -m pip install --disable-pip-version-check" + packages}
	for title, c := range map[string]struct {
		programs map[string]string
		want     []string
	}{
		"micromamba first": {
			map[string]string{"micromamba": workingConda, "conda": workingConda, "python3": workingPython},
			[]string{"micromamba" + create},
		},
		"then conda":  {map[string]string{"conda": workingConda, "python3": workingPython}, []string{"conda" + create}},
		"then a venv": {map[string]string{"python3": workingPython}, venv},
		"a failure passes the job on": {
			map[string]string{"conda": failingConda, "python3": workingPython},
			append([]string{"conda" + create}, venv...),
		},
		"the user's is too old": {map[string]string{"jupyter-lab": "echo 3.6.1", "python3": workingPython}, venv},
		"the user's is broken":  {map[string]string{"jupyter-lab": "exit 127", "python3": workingPython}, venv},
	} {
		t.Run(title, func(t *testing.T) {
			m := newMachine(t)
			for program, script := range c.programs {
				m.program("bin/"+program, script)
			}
			for range 2 { // the second time installs nothing
				jupyter := must(ProvideJupyter(t.Context(), io.Discard))
				if !strings.HasPrefix(jupyter.Program, m.private) || !jupyter.HasWidgets() {
					t.Errorf("got %+v", jupyter)
				}
				if got := m.calls(); !slices.Equal(got, c.want) {
					t.Errorf("ran %q, want %q", got, c.want)
				}
			}
			if must(RemovePrivate()) != m.private || exists(m.private) {
				t.Error("the private environment was not removed")
			}
		})
	}
}

func TestProvideJupyterSaysWhatIsMissing(t *testing.T) {
	m := newMachine(t)
	_, err := ProvideJupyter(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "micromamba, conda or Python 3") {
		t.Errorf("with no installer: %v", err)
	}
	m.program("bin/python3", "exit 1")
	if _, err := ProvideJupyter(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), "python3-venv") {
		t.Errorf("with no venv module: %v", err)
	}
}

func TestInstallerIsQuietUnlessItFails(t *testing.T) {
	const chatter = `i=0; while [ $i -lt 300 ]; do i=$((i+1)); echo line $i; done; `
	m := newMachine(t)
	m.program("bin/micromamba", chatter+failingConda)
	m.program("bin/conda", chatter+workingConda)
	var out strings.Builder
	must(ProvideJupyter(t.Context(), &out))
	if strings.Count(out.String(), "\n") != 2+shownLines || strings.Count(out.String(), "line 300") != 1 {
		t.Errorf("it printed:\n%s", &out)
	}
}

func TestProvideCompiler(t *testing.T) {
	m := newMachine(t)
	t.Setenv(toolchain.PathVariable, "")
	m.program("template/bin/go", "")
	m.program("bin/python3", workingPython)
	missing := &toolchain.MissingError{Tool: "Go"}
	if err := ProvideCompiler(t.Context(), missing, io.Discard); !errors.Is(err, missing) {
		t.Errorf("without conda: %v", err)
	}
	m.program("bin/micromamba", workingConda)
	check(ProvideCompiler(t.Context(), missing, io.Discard))
	if calls := m.calls(); len(calls) != 1 || !strings.Contains(calls[0], "conda-forge go-nocgo") {
		t.Errorf("ran %q", calls)
	}
	if got := os.Getenv(toolchain.PathVariable); got != filepath.Join(m.private, "go", "bin") {
		t.Errorf("compilers are looked for in %q", got)
	}
	if must(RemovePrivate()) != m.private || exists(m.private) {
		t.Error("the private compiler was not removed")
	}
}

func TestDamagedPrivateJupyterIsRebuilt(t *testing.T) {
	m := newMachine(t)
	m.program("bin/micromamba", workingConda)
	must(ProvideJupyter(t.Context(), io.Discard))
	for i, lost := range []string{".ready", "bin/jupyter-lab"} {
		check(os.Remove(filepath.Join(m.private, "jupyterlab", lost)))
		must(ProvideJupyter(t.Context(), io.Discard))
		if got := len(m.calls()); got != i+2 {
			t.Errorf("%d builds after losing %s, want %d", got, lost, i+2)
		}
	}
}

func TestUsersJupyterBorrowsWidgets(t *testing.T) {
	m := newMachine(t)
	m.program("bin/micromamba", workingConda)
	m.jupyter("theirs", "4.1.0")
	link := filepath.Join(m.bin, "jupyter-lab") // as pipx installs it
	check(os.Symlink(filepath.Join(m.root, "theirs/bin/jupyter-lab"), link))

	jupyter := must(ProvideJupyter(t.Context(), io.Discard))
	check(jupyter.ProvideWidgets(t.Context(), io.Discard))
	if jupyter.Program != link || !slices.ContainsFunc(jupyter.added, holdsWidgets) {
		t.Errorf("got %+v", jupyter)
	}
	want := "micromamba create --yes --prefix ~/widgets --override-channels --channel conda-forge jupyterlab_widgets>=3,<4"
	if got := m.calls(); !slices.Equal(got, []string{want}) {
		t.Errorf("ran %q, want %q", got, want)
	}
}
