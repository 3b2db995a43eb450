package output

import (
	"iter"
	"strings"
)

// SplitEscapes yields each of a terminal's escape codes, without its ESC, and
// the text up to the next. The first code is "".
func SplitEscapes(text string) iter.Seq2[string, string] {
	return func(yield func(code, run string) bool) {
		for i, piece := range strings.Split(text, "\x1b") {
			end := 0
			if i > 0 {
				end = codeLength(piece)
			}
			if !yield(piece[:end], piece[end:]) {
				return
			}
		}
	}
}

func codeLength(piece string) int {
	switch {
	case strings.HasPrefix(piece, "["): // a colour or a movement runs to its first letter
		return 2 + strings.IndexFunc(piece[1:], func(r rune) bool { return r >= '@' && r <= '~' })
	case strings.HasPrefix(piece, "]"): // a title or a link runs to a bell or to ESC \
		if end := strings.IndexAny(piece, "\a\n"); end >= 0 {
			return end + 1
		}
		return len(piece)
	case strings.HasPrefix(piece, `\`):
		return 1
	case strings.HasPrefix(piece, "(B"): // part of what "tput sgr0" prints
		return 2
	}
	return 0
}

// StripEscapes removes a terminal's escape codes.
func StripEscapes(text string) string {
	var plain strings.Builder
	for _, run := range SplitEscapes(text) {
		plain.WriteString(run)
	}
	return plain.String()
}
