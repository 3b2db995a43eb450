package pages

import (
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxSearchedOutput bounds the bytes of one printed output that can be searched.
const maxSearchedOutput = 2000

// A passage is the text from one heading to the next.
type passage struct {
	ID      string `json:"id"`
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

func passages(root *html.Node) (all []passage) {
	var current passage
	var words strings.Builder
	flush := func() {
		current.Text = strings.Join(strings.Fields(words.String()), " ")
		if current != (passage{}) {
			all = append(all, current)
		}
		words.Reset()
	}
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		switch id := attribute(n, "id"); {
		case attribute(n, "hidden") != "" || n.DataAtom == atom.Datalist:
		case isHeading(n) && id != "":
			flush()
			current = passage{ID: id, Heading: plainLabel(label(n))}
		default:
			words.WriteString(ownText(n))
			for child := range n.ChildNodes() {
				visit(child)
			}
			if n.DataAtom == atom.Td || n.DataAtom == atom.Th || n.DataAtom == atom.Li || n.DataAtom == atom.Div {
				words.WriteString(" ")
			}
		}
	}
	visit(root)
	flush()
	return all
}

// searchIndex returns a script, since a page that is opened from disk can load
// nothing else. search.js reads it.
func searchIndex(articles []*article) ([]byte, error) {
	type entry struct {
		Address  string    `json:"address"`
		Title    string    `json:"title"`
		Passages []passage `json:"passages"`
	}
	entries := make([]entry, len(articles))
	for i, a := range articles {
		entries[i] = entry{relative(homePage, a.name), plainLabel(a.title), a.passages}
	}
	encoded, err := json.Marshal(entries)
	return []byte("window.bvtlabSearchIndex = " + string(encoded) + ";\n"), err
}
