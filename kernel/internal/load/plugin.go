package load

import (
	"plugin"

	"github.com/bvtlab/bvtlab/kernel/internal/load/itabs"
)

func openPlugin(u Unit) (entry func(), err error) {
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
