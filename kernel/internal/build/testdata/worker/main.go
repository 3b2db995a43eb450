// This worker loads and runs each library that it reads, and answers with the
// cell's output and a line of its own.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	_ "github.com/bvtlab/bvtlab/kernel/internal/worker/load/plugins"
)

func main() {
	for in := json.NewDecoder(os.Stdin); ; {
		var library load.Library
		if in.Decode(&library) != nil {
			return
		}
		fmt.Printf("\x00%s\x00", run(library))
	}
}

func run(library load.Library) (failure string) {
	defer func() {
		if r := recover(); r != nil {
			failure = fmt.Sprint("panic: ", r)
		}
	}()
	entry, err := load.Open(library)
	if err != nil {
		return err.Error()
	}
	if entry != nil {
		entry()
	}
	return ""
}
