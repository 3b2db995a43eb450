package check

import (
	"fmt"
	"html"

	"github.com/bvtlab/bvtlab/internal/grid"
)

type verdict struct {
	right  bool
	detail string
}

func (v verdict) heading() string {
	words := "Not yet"
	if v.right {
		words = "Right"
	}
	if v.detail == "" {
		return words + "."
	}
	return words + ": "
}

func (v verdict) String() string { return v.heading() + v.detail }

// HTML colours only a rule, so that the text suits a light theme and a dark one.
func (v verdict) HTML() string {
	colour := "#e69f00"
	if v.right {
		colour = "#009e73"
	}
	const box = `<div style="border-left: 4px solid %s; padding: 0.3em 0.7em"><strong>%s</strong>%s</div>`
	return grid.Literal(fmt.Sprintf(box, colour, v.heading(), html.EscapeString(v.detail)))
}
