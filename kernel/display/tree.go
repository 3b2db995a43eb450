package display

import (
	"html"
	"reflect"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/grid"
)

// Limits past which a tree is cut short.
const (
	maxBranches  = 100  // of one node
	maxTreeNodes = 2000 // in all
	previewRunes = 80   // of the text beside a node that folds
)

// A treeNode is one line of a tree, with the lines that fold into it.
type treeNode struct {
	part
	text     string
	children []*treeNode
}

// tree shows a nested value, or decoded JSON, as a tree that folds. It returns
// no forms for a value that one line shows as well.
func tree(v reflect.Value) Output {
	root := &treeNode{part: part{value: v, whole: true}}
	isJSON := v.Type() == reflect.TypeFor[map[string]any]() || v.Type() == reflect.TypeFor[[]any]()
	if !isJSON && !isNested(root.shape()) {
		return Output{}
	}
	// Level by level, so that a large first branch leaves room for the others.
	queue := []*treeNode{root}
	for i := 0; i < len(queue); i++ {
		queue = append(queue, queue[i].grow(maxTreeNodes-len(queue))...)
	}
	if root.children == nil {
		return Output{}
	}
	root.text = strings.NewReplacer(notebookPackage+".", "", "interface {}", "any").Replace(v.Type().String())
	var b strings.Builder
	root.write(&b, " open")
	return Output{Data: object{mimeHTML: grid.Literal(grid.HideStrayTags(b.String()))}}
}

func isNested(s shape) bool {
	for i := range min(s.size, s.readable, maxBranches) {
		if s.child(i).shape().size > 0 {
			return true
		}
	}
	return false
}

// grow adds the value to the node's text, and returns at most room new children.
func (n *treeNode) grow(room int) (grown []*treeNode) {
	s := n.shape()
	count := min(s.size, s.readable, maxBranches, room)
	if count == 0 {
		n.text += printer{limit: maxCellBytes, quote: true}.print(n.part)
		return nil
	}
	n.text += grid.OneLine(printer{limit: previewRunes, quote: true}.print(n.part), previewRunes)
	for i := range count {
		child := s.child(i)
		grown = append(grown, &treeNode{part: child, text: child.label(i) + ": "})
	}
	n.children = grown
	if count < s.size {
		n.children = append(n.children, &treeNode{text: more(s.size - count)})
	}
	return grown
}

// label names the part, which is the ith of its parent.
func (p part) label(i int) string {
	switch {
	case p.key.IsValid():
		return printer{limit: maxCellBytes}.print(part{value: p.key})
	case p.field != "":
		return p.field
	}
	return strconv.Itoa(i)
}

func (n *treeNode) write(b *strings.Builder, attributes string) {
	line := `<code style="background-color:transparent">` + html.EscapeString(n.text) + "</code>"
	if n.children == nil {
		b.WriteString(line)
		return
	}
	// Where the tags around it turn into hidden text, the div keeps the line in place.
	b.WriteString("<details" + attributes + `><summary style="cursor:pointer"><div style="display:inline">`)
	b.WriteString(line + `</div></summary><ul style="list-style:none;margin:0;padding-left:1.5em">`)
	for _, child := range n.children {
		b.WriteString("<li>")
		child.write(b, "")
		b.WriteString("</li>")
	}
	b.WriteString("</ul></details>")
}
