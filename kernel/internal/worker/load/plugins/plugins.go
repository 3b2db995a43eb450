// Package plugins is the worker's half of the plugin loader, and serves unless
// another loader is linked in. It is apart from package load to keep package
// plugin out of the kernel, where it would stop the linker from dropping dead code.
package plugins

import (
	"plugin"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/load/itabs"
)

func init() {
	if load.Opener == nil {
		load.Opener = open
	}
}

func open(library load.Library) (entry func(), err error) {
	p, err := plugin.Open(library.Path)
	if err != nil {
		return nil, err
	}
	itabs.Unify(library.Path)
	if library.Entry == "" {
		return nil, nil
	}
	symbol, err := p.Lookup(library.Entry)
	if err != nil {
		return nil, err
	}
	return *symbol.(*func()), nil
}
