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

func open(u load.Unit) (entry func(), err error) {
	p, err := plugin.Open(u.Path)
	if err != nil {
		return nil, err
	}
	itabs.Unify(u.Path)
	if u.Entry == "" {
		return nil, nil
	}
	symbol, err := p.Lookup(u.Entry)
	if err != nil {
		return nil, err
	}
	return *symbol.(*func()), nil
}
