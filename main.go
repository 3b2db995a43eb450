// Bvtlab is a Jupyter kernel for Go, with a course on the bias-variance
// tradeoff. Run "bvtlab lab" to open the lessons, or "bvtlab help" for the
// other commands.
//
// The binary carries the sources that cells compile against, so it needs no
// checkout. Jupyter starts it for every notebook, so the packages that it
// imports must do little at initialisation.
package main

import (
	"embed"

	"github.com/bvtlab/bvtlab/internal/cli"
)

// The folders are those of modules.CellFolders.
//
//go:embed go.mod go.sum bvt internal kernel/display kernel/internal/worker
var sources embed.FS

func main() { cli.Main(sources) }
