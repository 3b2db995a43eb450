package mathml

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// accents maps the characters that MathJax uses for accents to those that a
// font draws at the right size and height: first a fixed one, then one that stretches.
var accents = map[string][2]string{
	"^": {"ˆ", "\u0302"},
	"~": {"˜", "~"},
	"´": {"ˊ", "ˊ"},
	"`": {"ˋ", "ˋ"},
	"¯": {"‾", "‾"},
	"→": {"→", "\u20d7"},
	"↔": {"↔", "\u20e1"},
	"←": {"←", "\u20d6"},
}

// stacked writes a base with something over or under it.
func (w *writer) stacked(e *element, n *node) {
	for _, name := range []string{"accent", "accentunder"} {
		if n.Attributes[name] == "true" {
			e.attributes[name] = "true"
		}
	}
	if n.Kind == "munderover" || n.Children[1].Kind != "mo" {
		w.enclose(e, n.Children...)
		return
	}
	base, mark := n.Children[0], *n.Children[1]
	stretches := mark.Attributes["stretchy"] == "true"
	forms, isAccent := accents[mark.Text]
	isAccent = isAccent && cmp.Or(e.attributes["accent"], e.attributes["accentunder"]) == "true"
	switch {
	case mark.Text == "―": // \overline or \underline, which fonts cannot stretch
		e.tag, e.attributes = "mrow", nil
		e.classes = append(e.classes, strings.TrimPrefix(n.Kind, "m")+"line")
		w.enclose(e, base)
		return
	case isAccent && stretches:
		mark.Text = forms[1]
	case isAccent && mark.Text == "→":
		e.classes = append(e.classes, "vector")
	case isAccent:
		mark.Text = forms[0]
	}
	w.enclose(e, base, &mark)
}

// padded writes an mpadded. A browser takes a length there, but neither a change
// such as "+3pt" nor a multiple such as "-1width".
func (w *writer) padded(e *element, n *node) {
	inner := &element{tag: "mrow"}
	lead := n.Attributes["lspace"]
	if share, ok := strings.CutSuffix(lead, "width"); ok {
		inner.style("translate", "calc("+share+" * 100%)")
	} else if lead != "" {
		inner.style("position", "relative")
		inner.style("left", lead)
	}
	e.attributes["voffset"] = n.Attributes["voffset"]
	for _, side := range [][2]string{{"width", "right"}, {"height", "top"}, {"depth", "bottom"}} {
		switch length := n.Attributes[side[0]]; {
		case strings.HasPrefix(length, "+"):
			e.style("padding-"+side[1], length)
		case strings.HasPrefix(length, "-"):
			e.style("margin-"+side[1], length)
		default:
			e.attributes[side[0]] = length
		}
	}
	w.open(e)
	w.enclose(inner, n.Children...)
	w.WriteString("</mpadded>")
}

// table writes an mtable, whose alignment, spacing and rules each cell must state in CSS.
func (w *writer) table(e *element, table *node) {
	tagged := slices.ContainsFunc(table.Children, func(row *node) bool { return row.Kind == "mlabeledtr" })
	if tagged || table.Attributes["width"] != "" {
		e.classes = append(e.classes, "wide")
	}
	if frame := table.Attributes["frame"]; frame != "" && frame != "none" {
		e.style("border", ".06em "+frame)
		e.style("padding", ".2em .4em")
	}
	w.open(e)
	columns := 0
	for _, row := range table.Children {
		_, cells := splitTag(row)
		columns = max(columns, len(cells))
	}
	for i, row := range table.Children {
		tag, cells := splitTag(row)
		w.open(&element{tag: "mtr", properties: newElement(row).properties})
		if tagged {
			w.WriteString(`<mtd class="margin"></mtd>`)
		}
		for j := range columns {
			cell := &node{Kind: "mtd"}
			if j < len(cells) {
				cell = cells[j]
			}
			w.enclose(cellElement(table, cell, i, j, columns), cell.Children...)
		}
		if tag != nil {
			w.tag(tag)
		}
		w.WriteString("</mtr>")
	}
	w.WriteString("</mtable>")
}

func splitTag(row *node) (tag *node, cells []*node) {
	if row.Kind == "mlabeledtr" {
		return row.Children[0], row.Children[1:]
	}
	return nil, row.Children
}

func (w *writer) tag(tag *node) {
	e := &element{tag: "mtd", classes: []string{"margin", "right"}}
	id := tag.Attributes["id"]
	if slices.ContainsFunc(slices.Collect(maps.Values(w.own)), func(l label) bool { return l.ID == id }) {
		e.attributes = map[string]string{"id": id}
	}
	w.enclose(e, tag.Children...)
}

func cellElement(table, cell *node, row, column, columns int) *element {
	// In each list the last entry stands for all the rest.
	entry := func(name string, i int, otherwise string) string {
		entries := strings.Fields(cmp.Or(table.Attributes[name], otherwise))
		return entries[min(i, len(entries)-1)]
	}
	e := newElement(cell)
	if align := cmp.Or(cell.Attributes["columnalign"], entry("columnalign", column, "center")); align != "center" {
		e.classes = append(e.classes, align)
	}
	between := func(kind string, i, count int, before, after, usual string) {
		if i > 0 {
			e.style("padding-"+before, "calc("+entry(kind+"spacing", i-1, usual)+"/2 + var(--"+kind+"-room))")
		}
		if i == count-1 {
			return
		}
		e.style("padding-"+after, "calc("+entry(kind+"spacing", i, usual)+"/2 + var(--"+kind+"-room))")
		if line := entry(kind+"lines", i, "none"); line != "none" {
			e.style("border-"+after, ".06em "+line)
		}
	}
	between("column", column, columns, "left", "right", ".8em")
	between("row", row, len(table.Children), "top", "bottom", "1ex")
	return e
}
