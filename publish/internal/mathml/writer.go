package mathml

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A writer puts one formula in MathML Core.
type writer struct {
	strings.Builder
	*document
	own      map[string]label // the labels that this formula defines
	problems []string
	// inReference stops a tag that refers to itself.
	inReference bool
}

// An element is the start tag that is written for a node.
type element struct {
	tag                 string
	attributes          map[string]string
	classes, properties []string
}

// coreAttributes are those that mean the same to MathJax and to a browser.
var coreAttributes = []string{"displaystyle", "scriptlevel", "mathsize", "linethickness", "minsize", "maxsize"}

// coreElements are those that a browser draws. Any other becomes a row.
var coreElements = []string{
	"math", "mi", "mn", "mo", "mtext", "ms", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mpadded",
	"mphantom", "maction",
	"msub", "msup", "msubsup", "munder", "mover", "munderover", "mmultiscripts", "mprescripts", "mtable", "mtr", "mtd",
}

func spaceWidth(name string) string {
	switch name {
	case "thinmathspace":
		return ".167em"
	case "mediummathspace":
		return ".222em"
	case "thickmathspace":
		return ".278em"
	}
	return name
}

func newElement(n *node) *element {
	e := &element{tag: "mrow", attributes: map[string]string{}}
	if slices.Contains(coreElements, n.Kind) {
		e.tag = n.Kind
	}
	for _, name := range coreAttributes {
		e.attributes[name] = n.Attributes[name]
	}
	if colour := n.Attributes["mathcolor"]; colour != "" {
		e.classes = append(e.classes, "tinted")
		e.style("--tint", colour)
	}
	if colour := n.Attributes["mathbackground"]; colour != "" {
		e.classes = append(e.classes, "paper")
		e.style("background", colour)
	}
	if style := n.Attributes["style"]; style != "" {
		e.properties = append(e.properties, style)
	}
	return e
}

func (e *element) style(property, value string) {
	e.properties = append(e.properties, property+":"+value)
}

func (w *writer) open(e *element) {
	w.WriteString("<" + e.tag)
	attribute := func(name, value string) {
		if value != "" {
			w.WriteString(" " + name + `="` + html.EscapeString(value) + `"`)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.attributes)) {
		attribute(name, e.attributes[name])
	}
	attribute("class", strings.Join(e.classes, " "))
	attribute("style", strings.Join(e.properties, ";"))
	w.WriteString(">")
}

// enclose writes an element around nodes.
func (w *writer) enclose(e *element, nodes ...*node) {
	w.open(e)
	for _, n := range nodes {
		w.node(n)
	}
	w.WriteString("</" + e.tag + ">")
}

func (w *writer) math(root *node, f Formula) {
	e := newElement(root)
	e.attributes["alttext"], e.attributes["display"] = f.TeX, root.Attributes["display"]
	w.enclose(e, root.Children...)
}

func (w *writer) node(n *node) {
	// TeX leaves gaps only within a row, where one more child does no harm.
	if n.Space != "" && n.Kind != "mo" {
		w.WriteString(`<mspace width="` + spaceWidth(n.Space) + `"></mspace>`)
	}
	switch {
	case n.Attributes["href"] != "":
		w.link(n)
	case n.Kind == "mstyle" && isSpace(n): // around \!, a box would keep the width from going below zero
		w.content(n.Children[0])
	default:
		w.content(n)
	}
}

func isSpace(n *node) bool {
	return n.Kind == "mspace" || len(n.Children) == 1 && isSpace(n.Children[0])
}

func (w *writer) content(n *node) {
	e := newElement(n)
	switch n.Kind {
	case "inferredMrow":
		for _, child := range n.Children {
			w.node(child)
		}
	case "mi", "mn", "mo", "mtext", "ms":
		w.token(e, n)
	case "mtable":
		w.table(e, n)
	case "mover", "munder", "munderover":
		w.stacked(e, n)
	case "mpadded":
		w.padded(e, n)
	case "mspace":
		for _, name := range []string{"width", "height", "depth"} {
			e.attributes[name] = spaceWidth(n.Attributes[name])
		}
		if width := e.attributes["width"]; strings.HasPrefix(width, "-") {
			e.attributes["width"] = ""
			e.style("margin-left", width)
		}
		w.enclose(e)
	case "menclose":
		e.classes = append(e.classes, "enclosed")
		e.attributes["data-notation"] = n.Attributes["notation"]
		w.enclose(e, n.Children...)
	default:
		w.enclose(e, n.Children...)
	}
}

func (w *writer) token(e *element, n *node) {
	text, variant := n.Text, n.Attributes["mathvariant"]
	switch n.Kind {
	case "mo":
		text = operator(e, n)
	case "mtext":
		// This is how MathJax shows a command that it does not know.
		if n.Attributes["mathcolor"] == "red" && strings.HasPrefix(text, `\`) {
			w.problems = append(w.problems, text+" is not defined")
		}
	case "mi":
		// A browser slants a lone letter by itself.
		if lone := len([]rune(text)) == 1; lone && variant == "italic" {
			variant = "normal"
		} else if lone {
			e.attributes["mathvariant"] = "normal"
		}
	}
	w.open(e)
	w.WriteString(html.EscapeString(styled(text, variant)) + "</" + e.tag + ">")
}

// operator overrides a browser's own ideas of an operator by MathJax's, and
// returns its text.
func operator(e *element, n *node) string {
	e.attributes["lspace"] = spaceWidth(cmp.Or(n.Attributes["lspace"], n.Space, "0"))
	e.attributes["rspace"] = spaceWidth(cmp.Or(n.Attributes["rspace"], "0"))
	e.attributes["stretchy"] = n.Attributes["stretchy"]
	if n.Attributes["stretchy"] == "true" {
		e.attributes["symmetric"] = n.Attributes["symmetric"]
	}
	if n.Attributes["movablelimits"] == "false" {
		e.attributes["movablelimits"] = "false"
	}
	if n.Text != "" && strings.Trim(n.Text, "′″‴⁗") == "" {
		e.classes = append(e.classes, "prime")
	}
	if n.Text == "→" && n.Attributes["stretchy"] == "true" {
		return "⟶" // Chromium does not stretch the short one in this font
	}
	return strings.ReplaceAll(n.Text, "-", "−")
}

// link writes a reference or an \href. Only HTML has links, and it may stand
// only in a token.
func (w *writer) link(n *node) {
	href := n.Attributes["href"]
	if n.Attributes["class"] == "MathJax_ref" {
		href, n = w.reference(n)
	}
	u, err := url.Parse(href)
	if err != nil || href == "" || !slices.Contains([]string{"", "http", "https", "mailto"}, u.Scheme) {
		w.content(n)
		return
	}
	w.WriteString(`<mtext><a href="` + html.EscapeString(href) + `"><math>`)
	was := w.inReference
	w.inReference = true
	w.content(n)
	w.inReference = was
	w.WriteString("</math></a></mtext>")
}

// reference returns where a \ref leads and what it shows.
func (w *writer) reference(n *node) (href string, shown *node) {
	name, _ := url.PathUnescape(strings.TrimPrefix(n.Attributes["href"], "#")) // MathJax escaped it
	target, ok := w.labels[name]
	if ok && target.ID != "" && !w.inReference {
		href = "#" + url.PathEscape(target.ID)
	} else {
		w.problems = append(w.problems, fmt.Sprintf(`no formula on the page has a \tag and the label %q`, name))
		target.Tag = "???"
	}
	tag := w.read(Formula{TeX: `\text{` + strings.Replace(textOf(n), "?", target.Tag, 1) + "}"})
	if tag.err != nil {
		return href, n
	}
	return href, &node{Kind: "mrow", Children: tag.Root.Children}
}

func textOf(n *node) string {
	text := n.Text
	for _, child := range n.Children {
		text += textOf(child)
	}
	return text
}
