// The worker runs a notebook's cells. It is built on the user's machine.
package main

import (
	_ "github.com/bvtlab/bvtlab/kernel/internal/load/plugins"
	"github.com/bvtlab/bvtlab/kernel/internal/worker"
)

func main() { worker.Serve() }
