package highlight

import (
	"cmp"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/output"
)

// palette holds JupyterLab's sixteen colours.
var palette = [16]string{
	"#3e424d", "#e75c58", "#00a250", "#ddb62b", "#208ffb", "#d160c4", "#60c6c8", "#c5c1b4",
	"#282c36", "#b22b31", "#007427", "#b27d12", "#0065ca", "#a03196", "#258f8f", "#a1a6b2",
}

// A pen is the state that a terminal's "select graphic rendition" codes set.
type pen struct {
	ink, ground                      string
	bold, italic, underline, inverse bool
}

// Terminal marks up text by the escape codes in it, and leaves the codes out.
func Terminal(text string) string {
	var b strings.Builder
	var p pen
	for code, run := range output.SplitEscapes(text) {
		if parameters, ok := strings.CutPrefix(code, "["); ok && strings.HasSuffix(code, "m") {
			p.apply(strings.Split(strings.TrimSuffix(parameters, "m"), ";"))
		}
		if p == (pen{}) || run == "" {
			b.WriteString(html.EscapeString(run))
		} else {
			b.WriteString(p.startTag() + html.EscapeString(run) + "</span>")
		}
	}
	return b.String()
}

func (p *pen) apply(parameters []string) {
	next := func() int {
		if len(parameters) == 0 {
			return 0
		}
		n, _ := strconv.ParseUint(parameters[0], 10, 8) // an empty one means 0
		parameters = parameters[1:]
		return int(n)
	}
	for len(parameters) > 0 {
		switch n := next(); {
		case n == 0:
			*p = pen{}
		case n == 1, n == 21, n == 22:
			p.bold = n == 1
		case n == 3, n == 23:
			p.italic = n == 3
		case n == 4, n == 24:
			p.underline = n == 4
		case n == 7, n == 27:
			p.inverse = n == 7
		case n/10 == 3, n/10 == 9:
			p.ink = colour(n, next)
		case n/10 == 4, n/10 == 10:
			p.ground = colour(n, next)
		}
	}
}

// colour reads the colour of a code from 30 to 49 or 90 to 109; "" is the usual one.
func colour(code int, next func() int) string {
	switch {
	case code%10 == 9:
		return ""
	case code >= 90:
		return palette[8+code%10%8]
	case code%10 < 8:
		return palette[code%10]
	case next() == 2:
		return hex(next(), next(), next())
	}
	n := next()
	if n < 16 {
		return palette[n]
	}
	if n >= 232 {
		grey := 8 + 10*(n-232)
		return hex(grey, grey, grey)
	}
	levels := [6]int{0, 95, 135, 175, 215, 255}
	n -= 16
	return hex(levels[n/36], levels[n/6%6], levels[n%6])
}

func hex(red, green, blue int) string { return fmt.Sprintf("#%02x%02x%02x", red, green, blue) }

func (p pen) startTag() string {
	var class, style string
	if p.inverse {
		p.ink, p.ground = cmp.Or(p.ground, "#fff"), cmp.Or(p.ink, "#000")
	}
	switch {
	case p.ground != "":
		class, style = "paper", "background:"+p.ground+";color:"+cmp.Or(p.ink, "#000")+";"
	case p.ink != "":
		class, style = "tinted", "--tint:"+p.ink+";"
	}
	if p.bold {
		style += "font-weight:bold;"
	}
	if p.italic {
		style += "font-style:italic;"
	}
	if p.underline {
		style += "text-decoration:underline;"
	}
	return `<span class="` + class + `" style="` + style + `">`
}
