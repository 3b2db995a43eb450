package csvread

import (
	"fmt"
	"strings"
)

// A scanner splits text into cells. Unlike encoding/csv it copies nothing, and
// accepts lone carriage returns and spaces around quotes.
type scanner struct {
	text      string
	separator byte
	pos       int
	line      int
}

func (s *scanner) endsCell(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

// cell returns the next cell, trimmed, and stops at the byte that ends it.
func (s *scanner) cell() (string, error) {
	s.skipSpaces()
	if s.pos < len(s.text) && s.text[s.pos] == '"' {
		return s.quotedCell()
	}
	start := s.pos
	s.pos = cellEnd(s.text, start, s.separator)
	return trim(s.text[start:s.pos]), nil
}

func (s *scanner) skipSpaces() {
	for s.pos < len(s.text) && (s.text[s.pos] == ' ' || s.text[s.pos] == '\t' && s.separator != '\t') {
		s.pos++
	}
}

func (s *scanner) quotedCell() (string, error) {
	start, firstLine, doubled := s.pos+1, s.line, false
	end := start
	for {
		i := strings.IndexByte(s.text[end:], '"')
		if i < 0 {
			return "", fmt.Errorf("line %d opens a quote that is never closed", firstLine)
		}
		end += i
		if !strings.HasPrefix(s.text[end:], `""`) {
			break
		}
		end, doubled = end+2, true
	}
	cell := s.text[start:end]
	s.pos = end + 1
	s.skipSpaces()
	if s.pos < len(s.text) && !s.endsCell(s.text[s.pos]) {
		return "", fmt.Errorf(`line %d has a quoted cell that goes on after its closing quote; `+
			`write a quote inside a cell as ""`, firstLine)
	}
	if doubled {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	ends := lineEnds(cell)
	s.line += ends
	if isGuarded(cell) {
		return cell, nil
	}
	if ends > 0 {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), "\r", "\n")
	}
	return trim(cell), nil
}

// advance steps past the end of a cell, and reports whether the row goes on.
func (s *scanner) advance() bool {
	if s.pos == len(s.text) {
		return false
	}
	c := s.text[s.pos]
	s.pos++
	if c == s.separator {
		return true
	}
	if c == '\r' && s.pos < len(s.text) && s.text[s.pos] == '\n' {
		s.pos++
	}
	s.line++
	return false
}

func (s *scanner) skipLine() {
	s.pos = cellEnd(s.text, s.pos, '\n')
	s.advance()
}

// skipEmptyRow steps over the next row if none of its cells has content.
func (s *scanner) skipEmptyRow() bool {
	if c := s.text[s.pos]; c >= '-' && c <= 'z' && c != s.separator {
		return false
	}
	ahead := *s
	for more := true; more; more = ahead.advance() {
		if cell, err := ahead.cell(); cell != "" || err != nil {
			return false
		}
	}
	*s = ahead
	return true
}

// isVisible reports whether c is a character of ASCII that shows.
func isVisible(c byte) bool { return c-'!' <= '~'-'!' }

func trim(cell string) string {
	if cell == "" || isVisible(cell[0]) && isVisible(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimSpace(strings.Trim(cell, " \x00\x1a\u200b\ufeff"))
}

func lineEnds(text string) int {
	ends := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		ends += returns - strings.Count(text, "\r\n")
	}
	return ends
}
