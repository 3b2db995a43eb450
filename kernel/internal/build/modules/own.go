package modules

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/bvtlab/bvtlab/internal/cache"
)

// OwnPath is the path of this module.
const OwnPath = "github.com/bvtlab/bvtlab"

// CellFolders hold the packages that run in the worker.
var CellFolders = []string{"bvt", "internal", "kernel/display", "kernel/internal/worker"}

// kernelFolders lie within CellFolders, but cells never compile against them.
var kernelFolders = []string{"internal/cache", "internal/cli", "internal/toolchain"}

// cellModules are the modules that bvt, display and gonum need. The kernel's other
// dependencies must neither be downloaded nor raise a notebook's versions.
var cellModules = []string{
	"codeberg.org/go-fonts/liberation",
	"codeberg.org/go-latex/latex",
	"codeberg.org/go-pdf/fpdf",
	"git.sr.ht/~sbinet/gg",
	"github.com/ajstarks/svgo",
	"github.com/golang/freetype",
	"github.com/google/renameio/v2",
	"golang.org/x/image",
	"golang.org/x/sys",
	"golang.org/x/text",
	"golang.org/x/tools",
	"gonum.org/v1/gonum",
	"gonum.org/v1/plot",
}

// own is the part of this module that cells compile against.
type own struct {
	key      string            // a hash of the files
	files    map[string][]byte // by slash-separated name
	requires map[string]string // the versions of cellModules
	sums     []byte
}

func readOwn(sources fs.FS) (*own, error) {
	o := &own{files: map[string][]byte{}, requires: map[string]string{}}
	goMod, err := fs.ReadFile(sources, "go.mod")
	if err != nil {
		return nil, err
	}
	parsed, err := modfile.ParseLax("go.mod", goMod, nil)
	if err != nil {
		return nil, err
	}
	for _, r := range parsed.Require {
		if slices.Contains(cellModules, r.Mod.Path) {
			o.requires[r.Mod.Path] = r.Mod.Version
		}
	}
	o.sums, err = fs.ReadFile(sources, "go.sum")
	if err != nil {
		return nil, err
	}
	// The notebook's go.mod holds the requirements, where a user's can overrule them.
	o.files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", OwnPath, parsed.Go.Version)

	for _, folder := range CellFolders {
		if err := o.readFolder(sources, folder); err != nil {
			return nil, err
		}
	}
	o.key = cache.Key(string(goMod), o.keyOf(""))
	return o, nil
}

// keyOf hashes the files whose names start with prefix.
func (o *own) keyOf(prefix string) string {
	var inputs []string
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		if strings.HasPrefix(name, prefix) {
			sum := sha256.Sum256(o.files[name])
			inputs = append(inputs, name, string(sum[:]))
		}
	}
	return cache.Key(inputs...)
}

// readFolder adds the files under a folder, without tests.
func (o *own) readFolder(sources fs.FS, folder string) error {
	return fs.WalkDir(sources, folder, func(name string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil // what a cell lacks, the compiler will name
		case err != nil:
			return err
		case d.Name() == "testdata", slices.Contains(kernelFolders, name):
			return fs.SkipDir
		case !d.IsDir() && !strings.HasSuffix(name, "_test.go"):
			o.files[name], err = fs.ReadFile(sources, name)
		}
		return err
	})
}

// extract writes the files into an entry, unless they are there whole.
func (o *own) extract(ctx context.Context, entry *cache.Entry) error {
	return entry.Fill(ctx, func(dir string) error {
		for name, data := range o.files {
			if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				return err
			}
		}
		return nil
	})
}
