// Package diagnostics words failures for the user: with the cell, line and column,
// the line itself, and no generated name.
package diagnostics

import (
	"fmt"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

const (
	maxFrames = 30
	// maxQuote is the most of a line that is quoted, in characters.
	maxQuote = 160
	// topLevelName is the function that a cell's statements run in, and literalName a recompiled literal.
	topLevelName, literalName = "cell", "func"
)

// Cells holds the text of the cells so far, by name.
type Cells map[string]*syntax.Cell

// Add names and records the text of an execution.
func (cs Cells) Add(count int, text string) *syntax.Cell {
	cell := &syntax.Cell{Name: fmt.Sprintf("In[%d]", count), Text: text}
	if cs[cell.Name] != nil { // silent requests share a count
		cell.Name += "." + strconv.Itoa(len(cs))
	}
	cs[cell.Name] = cell
	return cell
}

// Heading styles the first line of a traceback. It has no colour, since front ends
// put errors on red, where red text is too faint in a dark theme.
func Heading(text string) string { return "\x1b[1m" + text + "\x1b[0m" }

// Problems returns the traceback of a cell that does not compile.
func (cs Cells) Problems(problems syntax.Problems) (lines []string) {
	for _, p := range problems {
		cell := cs[p.Position.Filename]
		if cell == nil {
			lines = append(lines, p.Text())
			continue
		}
		lines = append(lines, Heading(p.Position.String()+":")+" "+p.Text())
		lines = append(lines, quote(cell, p.Position.Line, p.Position.Column)...)
	}
	return lines
}

// quote returns a numbered line, and a line that points at a column of it.
func quote(cell *syntax.Cell, line, column int) []string {
	text := cell.Line(line)
	split := min(max(column-1, 0), len(text))
	before, after := []rune(text[:split]), []rune(text[split:])
	if len(before) > maxQuote/2 && len(before)+len(after) > maxQuote {
		before = append([]rune("…"), before[len(before)-maxQuote/2:]...)
	}
	if room := maxQuote - len(before); len(after) > room {
		after = append(after[:room], '…')
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, string(before))
	return []string{fmt.Sprintf("%5d | %s%s", line, string(before), string(after)), "      | " + indent + "^"}
}

var compilerLine = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?: (.*)$`)

// FromCompiler reads what the compiler printed. It finds a few errors that a type
// check cannot, such as a type that is too large.
func FromCompiler(output string) (problems syntax.Problems) {
	for line := range strings.Lines(strings.TrimSpace(output)) {
		p := syntax.Problem{Message: syntax.Unmark(strings.TrimRight(line, "\n"))}
		if m := compilerLine.FindStringSubmatch(p.Message); m != nil {
			p.Position, p.Message = token.Position{Filename: m[1]}, m[4]
			p.Position.Line, _ = strconv.Atoi(m[2])
			p.Position.Column, _ = strconv.Atoi(m[3])
		}
		problems = append(problems, p)
	}
	return problems
}

// Stack returns the calls that concern the user, innermost first. Go records no
// columns, so a call is placed where its line's code starts.
func (cs Cells) Stack(frames []control.Frame) (lines []string) {
	shown := 0
	for i := 0; i < len(frames) && shown < maxFrames; i++ {
		f, repeats := frames[i], false
		for ; i+1 < len(frames) && frames[i+1] == f; i++ {
			repeats = true
		}
		switch cell := cs[f.File]; {
		case cell != nil:
			column := 1 + max(strings.IndexFunc(cell.Line(f.Line), func(r rune) bool { return !unicode.IsSpace(r) }), 0)
			heading := fmt.Sprintf("%s:%d:%d%s", f.File, f.Line, column, within(f.Function))
			lines = append(lines, heading, quote(cell, f.Line, column)[0])
		case isPlumbing(f), inBVT(f) && i+1 < len(frames) && inBVT(frames[i+1]):
			continue
		default:
			lines = append(lines, fmt.Sprintf("%s:%d in %s", path.Base(f.File), f.Line, syntax.Unmark(f.Function)))
		}
		shown++
		if repeats {
			lines = append(lines, "      (and more calls like it)")
		}
	}
	return lines
}

// plumbing holds the starts of the names of functions that a stack leaves out.
var plumbing = []string{
	"runtime.", "main.", "internal/", "github.com/bvtlab/bvtlab/kernel/", "github.com/bvtlab/bvtlab/bvt.Must[",
}

// inBVT reports whether a call is within package bvt or its helpers, of which only the way in concerns the user.
func inBVT(f control.Frame) bool {
	return strings.HasPrefix(f.Function, "github.com/bvtlab/bvtlab/") && !isPlumbing(f)
}

func isPlumbing(f control.Frame) bool {
	for _, prefix := range plumbing {
		if strings.HasPrefix(f.Function, prefix) {
			return true
		}
	}
	return f.Function == "" || f.Function == "panic" || strings.HasPrefix(f.File, syntax.Generated)
}

var (
	literalSuffix = regexp.MustCompile(`\.(func)?\d+.*$`)
	wrapperSuffix = regexp.MustCompile(`-range\d+|\.(gowrap|deferwrap)\d+|\[\.\.\.\]`)
)

func within(function string) string {
	if name := FunctionName(function); name != "" {
		return " in " + name
	}
	return ""
}

// FunctionName names the function of a frame in a cell. It is empty at the top level.
func FunctionName(function string) string {
	name := wrapperSuffix.ReplaceAllString(strings.TrimPrefix(syntax.Unmark(function), "main."), "")
	outer := literalSuffix.ReplaceAllString(name, "")
	topLevel := outer == topLevelName || outer == ""
	switch {
	case outer == literalName:
		return "a function literal"
	case topLevel && outer == name:
		return ""
	case topLevel:
		return "a function literal"
	case outer != name:
		return "a function literal in " + outer
	}
	return name
}

var (
	crashCause = regexp.MustCompile(`(?m)^(?:fatal error: |panic: |SIG[A-Z]+: ).*`)
	crashFrame = regexp.MustCompile(`(?m)^(\S.*)\(.*\)\n\t(.*):(\d+)`)
)

// Crash reads what the Go runtime printed as it died: the cause, and the stack of
// the goroutine at fault.
func Crash(text string) (cause string, frames []control.Frame) {
	_, goroutines, _ := strings.Cut(text, "\n\ngoroutine ")
	first, _, _ := strings.Cut(goroutines, "\n\n")
	for _, m := range crashFrame.FindAllStringSubmatch(first, -1) {
		line, _ := strconv.Atoi(m[3])
		frames = append(frames, control.Frame{Function: m[1], File: m[2], Line: line})
	}
	cause = crashCause.FindString(text)
	if cause == "" {
		cause, _, _ = strings.Cut(text, "\n")
	}
	return syntax.Unmark(cause), frames
}
