// Package highlight colours code and terminal output as HTML. Its functions
// escape the text and never change it. The classes are those of the site's
// style sheet.
package highlight

import (
	"go/token"
	"go/types"
	"html"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/publish/internal/thirdparty"
)

// maxLexedBytes bounds code in other languages than Go, whose lexers backtrack.
const maxLexedBytes = 64 << 10

// Code marks up source in a language given by name or by file extension. Go may
// have magics, as in a cell. An unknown language gets no colours.
func Code(source, language string) string {
	var w writer
	w.code(source, strings.ToLower(language))
	return w.String()
}

type writer struct{ strings.Builder }

func (w *writer) span(class, text string) {
	if class == "" {
		w.WriteString(html.EscapeString(text))
	} else {
		w.WriteString(`<span class="` + class + `">` + html.EscapeString(text) + "</span>")
	}
}

func (w *writer) code(source, language string) {
	if language != "go" && language != "golang" {
		w.otherLanguage(source, language)
		return
	}
	for _, segment := range celltext.Split(source, nil) {
		if segment.Magic == "" {
			w.goCode(source[segment.Start:segment.End])
			continue
		}
		w.span("magic", source[segment.Start:segment.End])
		if segment.IsCellMagic() {
			w.code(segment.Body, bodyLanguage(segment))
		}
	}
}

func bodyLanguage(magic celltext.Segment) string {
	switch magic.Magic {
	case "%%time", "%%timeit", "%%prun":
		return "go"
	case "%%writefile":
		name := strings.Trim(magic.Text, `"' `)
		return strings.TrimPrefix(path.Ext(name), ".")
	}
	return strings.TrimPrefix(magic.Magic, "%%")
}

func (w *writer) goCode(source string) {
	done := 0
	for t := range celltext.TokensAndComments(source) {
		end := min(t.Offset+len(t.Text), len(source))
		if class := goClass(t, source[:t.Offset], source[end:]); class != "" && t.Offset >= done {
			w.span("", source[done:t.Offset])
			w.span(class, source[t.Offset:end])
			done = end
		}
	}
	w.span("", source[done:])
}

func goClass(t celltext.Token, before, after string) string {
	switch {
	case t.Kind.IsKeyword():
		return "keyword"
	case t.Kind == token.COMMENT:
		return "comment"
	case t.Kind == token.STRING || t.Kind == token.CHAR:
		return "string"
	case t.Kind == token.INT || t.Kind == token.FLOAT || t.Kind == token.IMAG:
		return "number"
	case t.Kind == token.IDENT && types.Universe.Lookup(t.Text) != nil && !strings.HasSuffix(before, "."):
		return "builtin"
	case t.Kind == token.IDENT && strings.HasPrefix(after, "("):
		return "call"
	}
	return ""
}

var lexers = sync.OnceValue(func() *chroma.LexerRegistry {
	registry := chroma.NewLexerRegistry()
	files, _ := fs.Glob(thirdparty.FS, "chroma/*.xml") // the pattern is valid
	for _, file := range files {
		registry.Register(chroma.MustNewXMLLexer(thirdparty.FS, file))
	}
	return registry
})

func (w *writer) otherLanguage(source, language string) {
	var tokens []chroma.Token
	if language != "" && len(source) <= maxLexedBytes {
		if lexer := lexers().Get(language); lexer != nil {
			// What a failure leaves is written plain below.
			tokens, _ = chroma.Tokenise(chroma.Coalesce(lexer), &chroma.TokeniseOptions{State: "root"}, source)
		}
	}
	for _, t := range tokens {
		// A lexer may add a final line break, or mend broken UTF-8.
		if rest, ok := strings.CutPrefix(source, t.Value); ok {
			w.span(chromaClass(t.Type), t.Value)
			source = rest
		}
	}
	w.span("", source)
}

func chromaClass(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword), t == chroma.NameTag, t == chroma.GenericDeleted:
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.String), t == chroma.GenericInserted:
		return "string"
	case t.InSubCategory(chroma.Number):
		return "number"
	case t == chroma.NameBuiltin, t == chroma.NameVariable, t == chroma.NameAttribute:
		return "builtin"
	case t == chroma.NameFunction:
		return "call"
	}
	return ""
}
