package celltext

import (
	"fmt"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// A Segment is a stretch of Go or one magic.
type Segment struct {
	// Magic is "" for Go, "!" or "!*" for a shell line, "?" for a request for help,
	// and otherwise a name with its percent signs, such as "%time" or "%%sh".
	Magic string
	// Text is the Go code or the magic's arguments. It starts at Offset.
	Text   string
	Offset int
	// Body is the rest of the cell, after a magic that starts with %%.
	// It starts at End.
	Body string
	// Start and End bound the Go code, or the magic's line with its line break.
	Start, End int
}

// IsCellMagic reports whether the segment takes the rest of the cell as its Body.
func (s Segment) IsCellMagic() bool { return len(s.Magic) > 2 && strings.HasPrefix(s.Magic, "%%") }

// GoNBPrefix hides a magic from Go editors, in notebooks written for GoNB.
// It is the Magic of such a line if that holds none, or stands where none can.
const GoNBPrefix = "//gonb:"

const helpName = `((?:%%?|[\pL_])[\pL\pN_./]*)`

var (
	helpLine  = regexp.MustCompile(`^(?:\?\??\s*` + helpName + `|` + helpName + `\?\??)\s*$`)
	leadName  = regexp.MustCompile(`^![\s(!*]*([\pL_][\pL\pN_]*)(\.\pL\w*\()?`)
	magicName = regexp.MustCompile(`^(!\*?|%\S*)[ \t]*`)
)

// Split cuts a cell at its magics, which are whole lines outside any bracket,
// string or comment. A line such as !ok is Go if the cell mentions ok before it,
// or if declared(ok) holds. declared may be nil.
func Split(text string, declared func(name string) bool) (segments []Segment) {
	s := splitter{text: text, declared: declared, seen: map[string]bool{}}
	for from := 0; from < len(text); {
		magic := s.nextMagic(from)
		if code := text[from:magic.Start]; code != "" {
			segments = append(segments, Segment{Text: code, Offset: from, Start: from, End: magic.Start})
		}
		if magic.Magic != "" {
			segments = append(segments, magic)
		}
		from = magic.End + len(magic.Body)
	}
	return segments
}

// Segments returns what runs, in order. It is [Split] without blank Go, except
// that GoNB's line %% becomes the Go that it stands for: the code around it
// compiles or fails as a whole.
func Segments(text string, declared func(name string) bool) (segments []Segment) {
	joins := false // whether the last segment is Go that nothing has ended
	for _, s := range Split(text, declared) {
		if s.Magic == "%%" || s.Magic == "%main" {
			s.Magic, s.Text, s.Offset = "", parseFlags(s.Text)+"\n", s.Start
		} else if s.Magic == "" && !joins && strings.TrimSpace(s.Text) == "" {
			continue
		}
		if joins && s.Magic == "" {
			last := &segments[len(segments)-1]
			last.Text, last.End = last.Text+s.Text, s.End
		} else {
			segments = append(segments, s)
		}
		joins = s.Magic == ""
	}
	return segments
}

func parseFlags(arguments string) string {
	if arguments == "" {
		return ""
	}
	return fmt.Sprintf("os.Args = %#v; flag.Parse();", append([]string{"cell"}, Fields(arguments)...))
}

type splitter struct {
	text     string
	declared func(name string) bool
	// seen holds the top-level names in the Go so far.
	seen map[string]bool
}

// nextMagic returns the first magic at or after from, or else an empty segment
// at the end of the text.
func (s splitter) nextMagic(from int) Segment {
	for t := range TokensAndComments(s.text[from:]) {
		start := from + t.Offset
		if t.First && t.Kind != token.SEMICOLON && StartsLine(s.text, start) {
			if magic, found := s.magicAt(start); found {
				return magic
			}
		}
		if t.Kind == token.COMMENT && strings.HasPrefix(t.Text, GoNBPrefix) && StartsLine(s.text, start) {
			return Segment{Magic: GoNBPrefix, Offset: start, Start: start, End: LineEnd(s.text, start)}
		}
		if t.Kind == token.IDENT && t.Depth == 0 {
			s.seen[t.Text] = true
		}
	}
	return Segment{Start: len(s.text), End: len(s.text)}
}

func (s splitter) magicAt(start int) (magic Segment, found bool) {
	magic = Segment{Start: start, Offset: start, End: LineEnd(s.text, start)}
	line := func() string { return strings.TrimRight(s.text[magic.Offset:magic.End], " \t\r\n") }
	if help := helpLine.FindStringSubmatch(line()); help != nil {
		magic.Magic, magic.Text = "?", help[1]+help[2]
		return magic, true
	}
	if strings.HasPrefix(line(), GoNBPrefix) {
		magic.Offset += len(GoNBPrefix)
	}
	head := magicName.FindStringSubmatch(line())
	if head == nil || s.isNegation(line()) {
		return magic, false
	}
	magic.Magic = head[1]
	magic.Offset += len(head[0])
	for magic.Magic[0] == '!' && magic.End < len(s.text) && strings.HasSuffix(line(), `\`) {
		magic.End = LineEnd(s.text, magic.End)
	}
	magic.Text = line()
	if magic.IsCellMagic() {
		magic.Body = s.text[magic.End:]
	}
	return magic, true
}

// isNegation tells the expression !ok from the command !ls.
func (s splitter) isNegation(line string) bool {
	lead := leadName.FindStringSubmatch(line)
	if lead == nil {
		return false
	}
	name, callsMember := lead[1], lead[2] != ""
	if !callsMember && !s.seen[name] && (s.declared == nil || !s.declared(name)) {
		return false
	}
	_, err := parser.ParseExpr(line)
	return err == nil
}

// Fields splits a magic's arguments at spaces outside quotes.
func Fields(text string) (all []string) {
	var field strings.Builder
	quote, open := rune(0), false
	for _, c := range text + " " {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && !open && (c == '"' || c == '\''), quote == 0 && c == '"':
			quote, open = c, true
		case quote == 0 && (c == ' ' || c == '\t'):
			if open {
				all = append(all, field.String())
			}
			field.Reset()
			open = false
		default:
			field.WriteRune(c)
			open = true
		}
	}
	if open { // a quote was left open
		all = append(all, strings.TrimSuffix(field.String(), " "))
	}
	return all
}
