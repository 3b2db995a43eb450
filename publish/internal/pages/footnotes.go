package pages

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/publish/internal/markdown"
)

// A footnote is a note, or a mention of one.
type footnote struct {
	label      string
	node       *html.Node
	cellNumber int
}

func (d *draft) noteFootnote(n *html.Node) {
	if len(n.Attr) != 1 { // an author's own element, which may yet be replaced
		return
	}
	if label := attribute(n, markdown.MentionAttribute); label != "" && n.DataAtom == atom.Span {
		d.mentions = append(d.mentions, footnote{strings.ToLower(label), n, d.cellNumber})
	}
	if label := attribute(n, markdown.NoteAttribute); label != "" && n.DataAtom == atom.Div {
		d.notes = append(d.notes, footnote{strings.ToLower(label), n, d.cellNumber})
	}
}

// placeFootnotes moves the notes to the end, numbered as they are first
// mentioned. Those that nothing mentions come last.
func (d *draft) placeFootnotes() {
	list := element(atom.Ol, "class", "footnotes")
	numbers := map[*html.Node]string{}
	place := func(note *html.Node) {
		numbers[note] = strconv.Itoa(len(numbers) + 1)
		note.Parent.RemoveChild(note)
		list.AppendChild(moveChildren(element(atom.Li, "id", "_note-"+numbers[note]), note))
	}
	byLabel := map[string][]footnote{}
	for _, note := range d.notes {
		byLabel[note.label] = append(byLabel[note.label], note)
	}
	for _, mention := range d.mentions {
		d.cellNumber = mention.cellNumber
		note := noteFor(mention, byLabel[mention.label])
		if note == nil {
			d.warn("the footnote [^%s] is not defined", mention.label)
			continue
		}
		mark := element(atom.Sup)
		if numbers[note] == "" {
			place(note)
			id := "_mention-" + numbers[note]
			setAttribute(mark, "id", id)
			list.LastChild.AppendChild(parent(element(atom.A, "href", "#"+id, "aria-label", "Back to the text"), text("↑")))
		}
		link := element(atom.A, "href", "#_note-"+numbers[note], "role", "doc-noteref")
		replace(mention.node, parent(mark, parent(link, text(numbers[note]))))
	}
	for _, note := range d.notes {
		if numbers[note.node] == "" {
			place(note.node)
		}
	}
	if len(numbers) > 0 {
		d.root.AppendChild(list)
	}
}

// noteFor picks among notes of one label, as each cell may have its own [^1]:
// the next from the mention's cell on, or else the last.
func noteFor(mention footnote, notes []footnote) *html.Node {
	if len(notes) == 0 {
		return nil
	}
	i := slices.IndexFunc(notes, func(note footnote) bool { return note.cellNumber >= mention.cellNumber })
	if i < 0 {
		i = len(notes) - 1
	}
	return notes[i].node
}
