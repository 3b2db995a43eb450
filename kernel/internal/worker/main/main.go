// The worker runs a notebook's cells. It is built on the user's machine.
package main

import (
	"github.com/bvtlab/bvtlab/kernel/internal/worker"
	_ "github.com/bvtlab/bvtlab/kernel/internal/worker/load/plugins"
)

func main() { worker.Serve() }
