package session

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build"
	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
)

const bvtPackage = modules.OwnPath + "/bvt"

// commonPackages are compiled at installation, so that first cells are quick
// and need no network.
var commonPackages = []string{
	bvtPackage, plotsDisplay, modules.OwnPath + "/kernel/display/check",

	"gonum.org/v1/gonum/floats", "gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat", "gonum.org/v1/gonum/stat/distuv",
	"gonum.org/v1/gonum/stat/distmv", // it and optimize need a further module
	"gonum.org/v1/plot", "gonum.org/v1/plot/plotter", "gonum.org/v1/plot/plotutil", "gonum.org/v1/plot/vg",

	"bufio", "bytes", "cmp", "container/heap", "container/list", "encoding/csv", "encoding/json", "errors",
	"image/color", "image/png", "io", "iter", "log", "maps", "math", "math/big", "math/bits", "math/cmplx",
	"math/rand", "math/rand/v2", "os", "os/exec", "path/filepath", "regexp", "slices", "sort", "strconv",
	"strings", "sync", "sync/atomic", "testing", "text/tabwriter", "time", "unicode/utf8",
}

// Warm fills the build cache with the worker and the packages that most
// notebooks import. It tells progress, which may be nil, of slow steps.
func Warm(ctx context.Context, sources fs.FS, progress func(string)) (err error) {
	b, err := build.Open(ctx, build.Config{Sources: sources, Dir: "/"}, progress)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	if _, err := b.NewWorker(ctx, progress); err != nil {
		return err
	}
	if err := b.Resolve(ctx, commonPackages, progress); err != nil {
		return err
	}
	// What is linked together is cached together: these are the usual first imports.
	for _, paths := range [][]string{{bvtPackage, plotsDisplay}, {plotPackage + "/plotter", plotsDisplay}} {
		if _, err := b.Imports(ctx, paths); err != nil {
			return err
		}
	}
	_, err = b.Importable(ctx)
	return err
}

// Loader returns the name of the loader that kernels use, and the reason. On a
// cold cache it runs their self-checks to find out.
func Loader(ctx context.Context, sources fs.FS) (name, why string, err error) {
	b, err := build.Open(ctx, build.Config{Sources: sources, Dir: "/"}, nil)
	if err != nil {
		return "", "", err
	}
	name, why = b.Loader()
	why = strings.Join(append([]string{why}, b.Notices(ctx)...), ". ")
	return name, why, b.Close()
}
