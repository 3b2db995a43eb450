// Package plots makes a gonum *plot.Plot display as a picture. The kernel loads
// it whenever a cell imports gonum.org/v1/plot; it stands apart from package
// display so that a notebook without plots does not link gonum.
package plots

import (
	"gonum.org/v1/plot"

	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/internal/picture"
	"github.com/bvtlab/bvtlab/kernel/display"
)

func init() {
	display.Register(render)
	display.Register(func(p plot.Plot) display.Output { return render(&p) })
}

func render(p *plot.Plot) display.Output {
	data, metadata, err := picture.Of(p).Bundle()
	if err != nil {
		return display.Output{Data: map[string]any{"text/plain": err.Error()}, Metadata: panicked.Metadata(err)}
	}
	return display.Output{Data: data, Metadata: metadata}
}
