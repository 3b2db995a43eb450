package csvread

import (
	"errors"
	"fmt"
	"strings"
)

var errOpenQuote = errors.New("opens a quote that is never closed")

// A scanner splits text into cells. Unlike encoding/csv it copies nothing, and
// accepts lone carriage returns and spaces around quotes.
type scanner struct {
	text      string
	separator byte
	pos       int
	line      int
}

func (s *scanner) endsCell(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

// cell returns the content of the next cell, and stops at the byte that ends it.
func (s *scanner) cell() (string, error) {
	start := s.pos
	if err := s.skipCell(); err != nil {
		return "", err
	}
	return content(s.text[start:s.pos]), nil
}

// skipCell goes to the byte that ends the next cell.
func (s *scanner) skipCell() error {
	s.skipSpaces()
	if s.pos < len(s.text) && s.text[s.pos] == '"' {
		return s.skipQuoted()
	}
	s.pos = cellEnd(s.text, s.pos, s.separator)
	return nil
}

func (s *scanner) skipSpaces() {
	for s.pos < len(s.text) && (s.text[s.pos] == ' ' || s.text[s.pos] == '\t' && s.separator != '\t') {
		s.pos++
	}
}

func (s *scanner) skipQuoted() error {
	firstLine := s.line
	for s.pos++; ; s.pos++ {
		s.pos = cellEnd(s.text, s.pos, '"')
		if s.pos == len(s.text) {
			return fmt.Errorf("line %d %w", firstLine, errOpenQuote)
		}
		rest := s.text[s.pos:]
		if rest[0] == '"' && !strings.HasPrefix(rest, `""`) {
			break
		}
		s.line += oneIf(rest[0] != '"')
		s.pos += oneIf(rest[0] == '"' || strings.HasPrefix(rest, "\r\n"))
	}
	s.pos++
	s.skipSpaces()
	if s.pos < len(s.text) && !s.endsCell(s.text[s.pos]) {
		return fmt.Errorf(`line %d has a quoted cell that goes on after its closing quote; `+
			`write a quote inside a cell as ""`, firstLine)
	}
	return nil
}

// content returns a whole cell without its quotes, and without the spaces around it.
func content(cell string) string {
	if !isTrimmed(cell) {
		cell = strings.Trim(cell, " \t")
	}
	if !strings.HasPrefix(cell, `"`) {
		return trim(cell)
	}
	cell = cell[1 : len(cell)-1]
	isPlain := cellEnd(cell, 0, '"') == len(cell)
	if !isPlain {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	if isGuarded(cell) {
		return cell
	}
	if !isPlain {
		cell = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), "\r", "\n")
	}
	return trim(cell)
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
	if s.startsWithContent() {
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

// startsWithContent is a quick look at the next row, which shows of most that they are not empty.
func (s *scanner) startsWithContent() bool {
	c := s.text[s.pos]
	if c == '"' && s.pos+1 < len(s.text) {
		c = s.text[s.pos+1]
	}
	return c > '"' && c <= '~' && c != s.separator
}

// isVisible reports whether c is a character of ASCII that shows.
func isVisible(c byte) bool { return c-'!' <= '~'-'!' }

// isTrimmed reports whether a cell starts and ends with characters of ASCII that show.
func isTrimmed(cell string) bool {
	return cell != "" && isVisible(cell[0]) && isVisible(cell[len(cell)-1])
}

func trim(cell string) string {
	if cell == "" || isTrimmed(cell) {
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
