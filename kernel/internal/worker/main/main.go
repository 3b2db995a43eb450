// The worker runs a notebook's cells. It is built on the user's machine.
package main

import "github.com/bvtlab/bvtlab/kernel/internal/worker"

func main() { worker.Serve() }
