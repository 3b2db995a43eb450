// Package syntax takes a cell's Go apart into items, each a single declaration or
// statement. Package celltext has split off the magics before.
//
// Every item is parsed as a file of its own, so that later cells can combine
// items from anywhere, and lists the names that it takes from the notebook.
package syntax

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"
)

// MaxCell is the size of the largest cell, in bytes.
const MaxCell = 8 << 20

// Mark is a letter that keyboards lack. Every generated name contains it.
const Mark = "ʹ"

// Generated starts the file name of all code that the user has not written.
const Generated = "<generated>"

var marked = regexp.MustCompile(Mark + `\d*`)

// Unmark turns the generated names in text back into the user's.
func Unmark(text string) string {
	if !strings.Contains(text, Mark) {
		return text
	}
	return marked.ReplaceAllString(text, "")
}

// A Cell is the text of one execution.
type Cell struct {
	// Name stands for a file name in positions, as in In[3]:2:1.
	Name string
	Text string
}

// Clean removes what an editor on Windows adds to text: a byte-order mark, and
// carriage returns, which a shell would take as part of each line.
func Clean(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// Line returns line n, counted from 1, or "" if there is none.
func (c *Cell) Line(n int) string {
	for line := range strings.Lines(c.Text) {
		n--
		if n == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// Position locates a byte offset.
func (c *Cell) Position(offset int) token.Position {
	return advance(token.Position{Filename: c.Name, Line: 1, Column: 1}, c.Text[:offset])
}

// advance returns the position after text, which starts at p.
func advance(p token.Position, text string) token.Position {
	p.Offset += len(text)
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line += strings.Count(text, "\n")
		p.Column = len(text) - last
	} else {
		p.Column += len(text)
	}
	return p
}

// Blank erases code and keeps the positions of what follows.
func Blank(code []byte) {
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
}

// Directive returns the comment that gives the next character the position p.
func Directive(p token.Position) string {
	return fmt.Sprintf("/*line %s:%d:%d*/", p.Filename, p.Line, max(p.Column, 1))
}

// A Problem is a reason why a cell does not compile.
type Problem struct {
	Position token.Position
	Message  string
	// Advice, if set, says what to do about it.
	Advice string
	// Undefined is the name that is missing, if that is the problem.
	Undefined string
}

// Text returns the message with its advice.
func (p Problem) Text() string {
	if p.Advice == "" {
		return p.Message
	}
	return p.Message + " (" + p.Advice + ")"
}

// Problems is the error of a cell that does not compile.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Text()
		if p.Position.IsValid() {
			lines[i] = p.Position.String() + ": " + p.Text()
		}
	}
	return strings.Join(lines, "\n")
}
