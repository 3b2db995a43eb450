package syntax

import (
	"fmt"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// A Segment is a stretch of Go or one magic.
type Segment struct {
	// Magic is "" for Go, "!" for a shell line, "?" for a request for help, and
	// otherwise a name with its percent signs, such as "%time" or "%%sh".
	Magic string
	// Text is the Go code or the magic's arguments. It starts at Offset.
	Text   string
	Offset int
	// Body is the rest of the cell, after a magic that starts with %%.
	// It starts at BodyOffset.
	Body       string
	BodyOffset int
}

var (
	helpLine  = regexp.MustCompile(`^(?:\?\??\s*((?:%%?|[\pL_])[\pL\pN_./]*)|((?:%%?|[\pL_])[\pL\pN_./]*)\?\??)\s*$`)
	leadName  = regexp.MustCompile(`^![\s(!]*([\pL_][\pL\pN_]*)(\.\pL\w*\()?`)
	magicLine = regexp.MustCompile(`^(%%?[^\s]*)[ \t]*`)
)

// Segments splits a cell at its magics, which are whole lines outside any
// bracket, string or comment. A line such as !ok is Go if declared(ok) holds.
//
// GoNB's line %% does not split the code around it, which compiles or fails as a
// whole. It becomes the Go that it stands for.
func Segments(text string, declared func(name string) bool) (segments []Segment) {
	seen := map[string]bool{}
	isGo := func(name string) bool { return seen[name] || declared(name) }
	var code Segment
	for from := 0; from < len(text); {
		magic, begin, end := nextMagic(text, from, seen, isGo)
		code.Text, from = code.Text+text[from:begin], end
		if magic.Magic == "%%" || magic.Magic == "%main" {
			code.Text += parseFlags(magic.Text) + "\n"
			magic = Segment{}
			if from < len(text) {
				continue
			}
		}
		if strings.TrimSpace(code.Text) != "" {
			segments = append(segments, code)
		}
		if code = (Segment{Offset: end}); magic.Magic != "" {
			segments = append(segments, magic)
		}
	}
	return segments
}

func parseFlags(arguments string) string {
	if arguments == "" {
		return ""
	}
	return fmt.Sprintf("os.Args = %#v; flag.Parse();", append([]string{"cell"}, Fields(arguments)...))
}

// nextMagic finds the first magic at or after from, or else the end of text.
// It adds the identifiers that it passes to seen.
func nextMagic(text string, from int, seen map[string]bool, isGo func(string) bool) (magic Segment, begin, end int) {
	for w := range words(text[from:], nil) {
		begin = from + w.offset
		if w.first && w.tok != token.SEMICOLON && startsLine(text, begin) {
			if magic, end = magicAt(text, begin, isGo); magic.Magic != "" {
				return magic, begin, end
			}
		}
		if w.tok == token.IDENT && w.depth == 0 {
			seen[w.text] = true
		}
	}
	return Segment{}, len(text), len(text)
}

func startsLine(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

func magicAt(text string, begin int, isGo func(string) bool) (magic Segment, end int) {
	end = lineEnd(text, begin)
	line := strings.TrimRight(text[begin:end], " \t\r\n")
	if help := helpLine.FindStringSubmatch(line); help != nil {
		return Segment{Magic: "?", Text: help[1] + help[2], Offset: begin}, end
	}
	switch {
	case strings.HasPrefix(line, "!") && !isNegation(line, isGo):
		for end < len(text) && strings.HasSuffix(line, `\`) {
			end = lineEnd(text, end)
			line = strings.TrimRight(text[begin:end], " \t\r\n")
		}
		return Segment{Magic: "!", Text: line[1:], Offset: begin + 1}, end
	case strings.HasPrefix(line, "%"):
		head := magicLine.FindStringSubmatch(line)
		magic = Segment{Magic: head[1], Text: line[len(head[0]):], Offset: begin + len(head[0])}
		if len(magic.Magic) > 2 && magic.Magic[1] == '%' {
			magic.Body, magic.BodyOffset, end = text[end:], end, len(text)
		}
	}
	return magic, end
}

// isNegation tells the expression !ok from the command !ls.
func isNegation(line string, isGo func(string) bool) bool {
	lead := leadName.FindStringSubmatch(line)
	if lead == nil || !isGo(lead[1]) && lead[2] == "" {
		return false
	}
	_, err := parser.ParseExpr(line)
	return err == nil
}

// lineEnd returns the offset after the line that holds offset.
func lineEnd(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// Blank erases code and keeps the positions of what follows.
func Blank(code []byte) {
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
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
