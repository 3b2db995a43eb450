package pages

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Authors choose colours for a white page. These classes keep them legible on a dark one.
const (
	// paper shows an element as in the light theme.
	paper = "paper"
	// tinted lightens the colour of text, which is in the CSS variable --tint.
	tinted = "tinted"
)

var (
	colourDeclaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|[\s;{])(color|fill|background(?:-color|-image)?)\s*:\s*([^;}!]+)`)
	})
	// adaptive matches a colour that follows the theme, or lets most of the page show through.
	adaptive = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(inherit|unset|none|transparent)|var\(|currentcolor|light-dark\(|` +
			`[,/]\s*0?\.[0-4]\d*\s*\)|/\s*[1-4]?\d%\s*\)|#([\da-f]{3}[0-7]|[\da-f]{6}[0-7][\da-f])\b`)
	})
)

// fixedColours returns the colours of text and background that CSS sets
// whatever the theme, or "".
func fixedColours(css string) (ink, ground string) {
	if css == "" {
		return "", ""
	}
	for _, match := range colourDeclaration().FindAllStringSubmatch(css, -1) {
		switch {
		case adaptive().MatchString(match[2]):
		case strings.HasPrefix(strings.ToLower(match[1]), "background"):
			ground = match[2]
		default:
			ink = match[2]
		}
	}
	return ink, ground
}

func setsColours(styleSheet string) bool { return cmp.Or(fixedColours(styleSheet)) != "" }

func keepLegible(n *html.Node) {
	style := attribute(n, "style")
	ink, ground := fixedColours(style)
	ink = cmp.Or(ink, attribute(n, "color"))
	switch {
	case n.Namespace == "svg" && n.DataAtom != atom.Svg:
	case n.DataAtom == atom.Svg, ground != "", attribute(n, "bgcolor") != "":
		addClass(n, paper)
	case ink != "":
		addClass(n, tinted)
		setAttribute(n, "style", "--tint:"+ink+";"+style)
	}
}
