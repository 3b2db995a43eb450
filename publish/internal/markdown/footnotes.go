package markdown

import (
	"bytes"
	"fmt"
	"html"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// In the result of [HTML], these attributes hold the label of a footnote. They
// are left for the caller to pair, since the two may be in different cells.
const (
	// MentionAttribute is on a span that holds the text [^label].
	MentionAttribute = "data-footnote-mention"
	// NoteAttribute is on a div that holds the note.
	NoteAttribute = "data-footnote"
)

const maxLabelBytes = 100

// footnotes takes the place of goldmark's extension, which drops a note that
// its own text does not mention.
type footnotes struct{}

func (f footnotes) Extend(m goldmark.Markdown) {
	const beforeLinks = 101
	m.Parser().AddOptions(
		parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)),
		parser.WithInlineParsers(util.Prioritized(f, beforeLinks)),
	)
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(f, 500)))
}

// Trigger has "!" for a mention that follows one, and would pass for a picture.
func (footnotes) Trigger() []byte { return []byte("![") }

func (footnotes) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	lead, rest, _ := bytes.Cut(line[:min(len(line), maxLabelBytes)], []byte("[^"))
	label, after, closed := bytes.Cut(rest, []byte("]"))
	isLink := bytes.HasPrefix(after, []byte("("))
	if !closed || isLink || len(label) == 0 || bytes.ContainsAny(label, " \t") || len(lead) > 0 && string(lead) != "!" {
		return nil
	}
	reader.Advance(len(lead) + len("[^]") + len(label))
	escaped := html.EscapeString(string(label))
	mention := ast.NewString(fmt.Appendf(nil, `%s<span %s="%s">[^%[3]s]</span>`, lead, MentionAttribute, escaped))
	mention.SetCode(true) // which is written as it is
	return mention
}

func (footnotes) RegisterFuncs(functions renderer.NodeRendererFuncRegisterer) {
	functions.Register(extensionast.KindFootnoteList, writeNothing)
	functions.Register(extensionast.KindFootnote, writeNote)
}

func writeNothing(util.BufWriter, []byte, ast.Node, bool) (ast.WalkStatus, error) {
	return ast.WalkContinue, nil
}

func writeNote(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	tag := "</div>\n"
	if entering {
		tag = fmt.Sprintf(`<div %s="%s">`, NoteAttribute, html.EscapeString(string(n.(*extensionast.Footnote).Ref)))
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}
