package worker

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

var (
	knownMu sync.Mutex
	// known is the place as the kernel last heard of it.
	known *control.Place
)

func currentPlace() *control.Place {
	p := new(control.Place)
	p.Dir, _ = os.Getwd() // empty if a cell has removed it
	for _, entry := range os.Environ() {
		p.Env = append(p.Env, []byte(entry))
	}
	return p
}

// changedPlace returns the place if it is news to the kernel, which runs shell
// commands there and starts the next worker there.
func changedPlace() *control.Place {
	knownMu.Lock()
	defer knownMu.Unlock()
	p := currentPlace()
	if p.Dir == known.Dir && slices.EqualFunc(p.Env, known.Env, bytes.Equal) {
		return nil
	}
	known = p
	return p
}

// enter changes to a place's directory, if it has one, and sets its variables. A bare name unsets one.
func enter(p *control.Place) error {
	for _, entry := range p.Env {
		if name, value, set := strings.Cut(string(entry), "="); !set {
			_ = os.Unsetenv(name) // it cannot fail
		} else if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	if p.Dir == "" {
		return nil
	}
	return os.Chdir(p.Dir)
}
