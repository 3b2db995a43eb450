package profile

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// The measures of a flame graph, in pixels.
const (
	graphWidth = 900
	rowHeight  = 20
	// letterWidth is a little more than any usual monospace font's at 11 pixels.
	letterWidth = 6.8
	// narrowest is the width below which a box and all under it are left out.
	narrowest = 2
	maxDepth  = 24
)

// A box is a frame as it was reached along one path of calls.
type box struct {
	frame
	spent  time.Duration
	callee map[frame]*box
}

// FlameGraph returns an SVG in which each frame is a box as wide as its time,
// with what it calls below it. Lines of cells are orange, and libraries are blue.
func (r *Report) FlameGraph() string {
	root := &box{callee: map[frame]*box{}}
	for _, s := range r.samples {
		b := root
		for _, f := range s.stack[:min(len(s.stack), maxDepth)] {
			if b.callee[f] == nil {
				b.callee[f] = &box{frame: f, callee: map[frame]*box{}}
			}
			b = b.callee[f]
			b.spent += s.spent
		}
	}
	var boxes strings.Builder
	height := r.drawCallees(&boxes, root, 0, 0)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="monospace" font-size="11">%s</svg>`, graphWidth, height, boxes.String())
}

// drawCallees draws from a corner, the widest first, and returns how far down it came.
func (r *Report) drawCallees(svg *strings.Builder, caller *box, x float64, y int) (bottom int) {
	bottom = y
	for _, b := range slices.SortedFunc(maps.Values(caller.callee), func(a, b *box) int {
		return cmp.Or(cmp.Compare(b.spent, a.spent), compareFrames(a.frame, b.frame))
	}) {
		width := graphWidth * b.spent.Seconds() / r.Total.Seconds()
		if width < narrowest {
			break
		}
		fill := "#c3dcf0"
		if b.place != "" {
			fill = "#f9c784"
		}
		label := strings.Join(strings.Fields(r.share(b.spent)+" "+b.place+" "+b.text), " ")
		fmt.Fprintf(svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"><title>%s</title></rect>`,
			x, y, width-1, rowHeight-1, fill, html.EscapeString(grid.OneLine(label, 200)))
		if letters := int((width - 6) / letterWidth); letters >= 6 {
			fmt.Fprintf(svg, `<text x="%.1f" y="%d" fill="#1a1a1a">%s</text>`,
				x+3, y+rowHeight-7, html.EscapeString(grid.OneLine(label, letters)))
		}
		bottom = max(bottom, r.drawCallees(svg, b, x, y+rowHeight))
		x += width
	}
	return bottom
}
