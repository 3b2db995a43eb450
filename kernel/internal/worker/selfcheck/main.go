// Check is the worker of the shared-library loader's self-check. It loads and
// runs the units on its standard input, and says when it has passed them all.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
)

func main() {
	var units []load.Unit
	if err := json.NewDecoder(os.Stdin).Decode(&units); err != nil {
		panic(err)
	}
	for _, u := range units {
		entry, err := load.Open(u)
		if err != nil {
			panic(err)
		}
		if entry != nil {
			entry()
		}
	}
	fmt.Print("passed")
}
