package install

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// The compilers that conda-forge supplies to a machine that lacks them.
var (
	privateGo = privateEnv{folder: "go", title: "Go", packages: []string{"go-nocgo=1.26"}, condaOnly: true}
	privateCC = privateEnv{folder: "cc", title: "a C compiler", packages: []string{"c-compiler"}, condaOnly: true}
)

// CompilerOffer follows advice on how to install a compiler.
const CompilerOffer = "Or, with micromamba or conda on the PATH, `bvtlab lab` sets one up for itself."

// ProvideCompiler sets up the compiler that is missing, apart from the rest of
// the machine, and makes it known to this process. Without micromamba or conda
// it returns missing, which says what to install.
func ProvideCompiler(ctx context.Context, missing *toolchain.MissingError, out io.Writer) error {
	env, program := privateCC, "cc"
	if missing.Tool == "Go" {
		env, program = privateGo, "go"
	}
	if len(env.installers("")) == 0 {
		return fmt.Errorf("%w\n%s", missing, CompilerOffer)
	}
	works := func(dir string) bool { return exists(filepath.Join(dir, "bin", program)) }
	if _, err := env.provide(ctx, works, out); err != nil {
		return err
	}
	return UsePrivateCompilers()
}

// UsePrivateCompilers adds those that ProvideCompiler has set up to the folders
// that this process searches, after the user's own.
func UsePrivateCompilers() error {
	for _, env := range []privateEnv{privateGo, privateCC} {
		dir, ready, _ := env.find() // without a home folder, none has been set up
		if !ready {
			continue
		}
		if err := os.Setenv(toolchain.PathVariable, pathList(toolchain.PathVariable, filepath.Join(dir, "bin"))); err != nil {
			return err
		}
	}
	return nil
}
