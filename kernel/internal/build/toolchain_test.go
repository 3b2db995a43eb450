package build

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
	"github.com/bvtlab/bvtlab/kernel/internal/build/tools"
)

// With this as its first argument, the test binary stands in for a go command yet to come.
const standInFlag = "-stand-in"

// The ways in which a stand-in differs from the real go command.
const (
	typesOnly = "types-only" // go list -export names files that hold types and cannot be linked
	unfit     = "unfit"      // nothing builds; GOTOOLCHAIN selects the real Go, under its own name
	unfitReal = "unfit-real" // nothing builds; GOTOOLCHAIN works as it does
)

// useStandIn puts a stand-in first on the PATH. It logs its arguments to the file that is returned.
func useStandIn(t *testing.T, way string) (log string) {
	realRoot, err := exec.Command("go", "env", "GOROOT").Output()
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	root, real := t.TempDir(), strings.TrimSpace(string(realRoot))
	log = filepath.Join(root, "log")
	writeFiles(t, root, "bin/go", fmt.Sprintf("#!/bin/sh\necho \"$1\" >> '%s'\nexec '%s' %s %s '%s' '%s' \"$@\"\n",
		log, self, standInFlag, way, real, root))
	must(t, os.Chmod(filepath.Join(root, "bin/go"), 0o700))
	must(t, os.Symlink(filepath.Join(real, "src"), filepath.Join(root, "src")))
	t.Setenv("PATH", filepath.Join(root, "bin")+":"+os.Getenv("PATH"))
	t.Setenv(LoaderVariable, "")
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GORACE", "atexit_sleep_ms=0") // or each run of the stand-in ends with a second's sleep
	return log
}

func standIn(way, realRoot, root string, args []string) error {
	switched, exports := os.Getenv("GOTOOLCHAIN") == toolchain.Tested, slices.Contains(args, "-export")
	if exports && way != typesOnly {
		return errors.New("flag provided but not defined: -export")
	}
	if exports { // so that nothing is compiled for a loader
		args = slices.DeleteFunc(args, func(arg string) bool {
			return strings.Contains(arg, "flags=") || arg == "-trimpath"
		})
	}
	cmd := exec.Command(filepath.Join(realRoot, "bin/go"), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOROOT="), os.Stderr
	if way == unfit && switched {
		cmd.Env = append(cmd.Env, "GOTOOLCHAIN=local")
	}
	output, err := cmd.Output()
	switch {
	case err == nil && exports:
		return leaveTypesOnly(output, root)
	case args[0] == "env" && !switched:
		output = bytes.Replace(output, []byte(`"GOROOT": "`+realRoot), []byte(`"GOROOT": "`+root), 1)
	}
	_, _ = os.Stdout.Write(output)
	return err
}

func leaveTypesOnly(listings []byte, dir string) error {
	fset, imported := token.NewFileSet(), map[string]*types.Package{}
	for decoder := json.NewDecoder(bytes.NewReader(listings)); decoder.More(); {
		var listing map[string]any
		if err := decoder.Decode(&listing); err != nil {
			return err
		}
		if archive, ok := listing["Export"].(string); ok {
			pkg, err := readExportData(&tools.Package{Path: listing["ImportPath"].(string), Types: archive}, fset, imported)
			if err != nil {
				return err
			}
			var data bytes.Buffer
			file := filepath.Join(dir, cache.Key(archive))
			if err := errors.Join(gcexportdata.Write(&data, fset, pkg), os.WriteFile(file, data.Bytes(), 0o600)); err != nil {
				return err
			}
			listing["Export"] = file
			delete(listing, "BuildID")
		}
		if err := json.NewEncoder(os.Stdout).Encode(listing); err != nil {
			return err
		}
	}
	return nil
}

func TestGoThatExportsTypesOnly(t *testing.T) {
	useStandIn(t, typesOnly)
	n := openWithPackages(t, "internal/a/a.go", "package a; type T struct{ N int }; var V = T{1}")
	if _, why := n.Loader(); strings.Contains(why, "failed") {
		t.Error(why)
	}
	n.expect(`import "container/ring"; `+printing("m/internal/a", "p.V, ring.New(3).Len()"), "{1} 3")
	if p := n.resolved["m/internal/a"]; p.Types == p.Archive {
		t.Fatal("the stand-in was not asked")
	}
	n.expectReload("m/internal/a~2", "internal/a/a.go", "package a; type T struct{ S string }; var V = T{`two`}")
	for path, want := range map[string]string{"m/internal/a": "struct{N int}", "m/internal/a~2": "struct{S string}"} {
		pkg, err := n.Import(path)
		must(t, err)
		if got := pkg.Scope().Lookup("T").Type().Underlying().String(); got != want {
			t.Errorf("%s.T is %s", path, got)
		}
	}
}

func TestUnfitGoGivesWay(t *testing.T) {
	log := useStandIn(t, unfit)
	_, err := Open(t.Context(), Config{Sources: testSources(t), Dir: t.TempDir()}, nil)
	mustMention(t, err, "GOTOOLCHAIN=local forbids", "GOTOOLCHAIN="+toolchain.Tested, "not defined: -export")

	t.Setenv("GOTOOLCHAIN", "auto")
	for _, start := range []string{"first", "second"} {
		must(t, os.Remove(log))
		n := openNotebook(t, t.TempDir())
		n.expect(ringCell, "3")
		if told := fmt.Sprint(n.Notices(t.Context()), n.Notices(t.Context())); strings.Count(told, "cannot load") != 1 {
			t.Errorf("at the %s start, the notices are %s", start, told)
		}
	}
	if asked, _ := os.ReadFile(log); len(asked) > 0 {
		t.Errorf("the second start ran the unfit Go: %s", asked)
	}
}

func TestUnfitGoGivesWayToTheTestedOne(t *testing.T) {
	longTest(t)
	useStandIn(t, unfitReal)
	t.Setenv("GOTOOLCHAIN", "auto")
	n := openNotebook(t, t.TempDir())
	n.expect(printing("runtime", "p.Version()"), toolchain.Tested)
}
