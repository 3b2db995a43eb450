package load

import "plugin"

func openPlugin(u Unit) (entry func(), err error) {
	p, err := plugin.Open(u.Path)
	if err != nil || u.Entry == "" {
		return nil, err
	}
	symbol, err := p.Lookup(u.Entry)
	if err != nil {
		return nil, err
	}
	return *symbol.(*func()), nil
}
