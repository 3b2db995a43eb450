// Selfcheck is the worker of a loader's self-check. It loads and
// runs the libraries on its standard input, and says when it has passed them all.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	_ "github.com/bvtlab/bvtlab/kernel/internal/worker/load/plugins"
)

func main() {
	var libraries []load.Library
	if err := json.NewDecoder(os.Stdin).Decode(&libraries); err != nil {
		panic(err)
	}
	for _, library := range libraries {
		entry, err := load.Open(library)
		if err != nil {
			panic(err)
		}
		if entry != nil {
			entry()
		}
	}
	fmt.Print("passed")
}
