package syntax

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

const (
	// maxMends bounds the broken lines that Mend removes before the cursor.
	maxMends = 12
	// maxEndings bounds the ways in which it tries to finish a statement.
	maxEndings = 32
)

// Mend makes half-typed Go parse. The code before cursor keeps its offsets:
// what is broken there is blanked. What is open at cursor is closed.
func Mend(text string, cursor int) string {
	var mended strings.Builder
	from := 0
	for _, to := range append(topLevelLines(text), len(text)) {
		part := text[from:to]
		switch {
		case from < cursor && cursor <= to:
			part = mendAt(part, cursor-from) + "\n"
		case faultIn(part) >= 0:
			part = blanked(part)
		}
		mended.WriteString(part)
		from = to
	}
	return mended.String()
}

var fileDeclLine = regexp.MustCompile(`^(import\b|func +(\([^()]*\) *)?[\pL_][\pL\pN_]*[(\[])`)

// topLevelLines returns the offsets of the words that start both a line and an
// item. A function does so even after a bracket that was left open.
func topLevelLines(text string) (offsets []int) {
	floor, ended := 0, false
	for w := range celltext.Tokens(text) {
		if w.Kind != token.SEMICOLON && celltext.StartsLine(text, w.Offset) && w.Offset > 0 {
			declares := text[w.Offset-1] == '\n' && fileDeclLine.MatchString(text[w.Offset:celltext.LineEnd(text, w.Offset)])
			if declares || ended && w.Depth <= floor && !w.Closes() {
				offsets, floor = append(offsets, w.Offset), w.Depth
			}
		}
		ended = w.Kind == token.SEMICOLON
	}
	return offsets
}

var closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}

// faultIn returns the offset of a syntax error, or -1.
func faultIn(text string) int {
	p := splitter{text: text, code: &Code{}}
	if problems, ok := errors.AsType[Problems](p.split()); ok {
		return problems[0].Position.Offset
	}
	return -1
}

func blanked(text string) string {
	code := []byte(text)
	Blank(code)
	return string(code)
}

// mendAt mends the item that holds the cursor.
func mendAt(text string, cursor int) string {
	if faultIn(text) < 0 {
		return text
	}
	head := text[:cursor]
	line := strings.LastIndexByte(head, '\n') + 1
	for range maxMends {
		furthest := 0
		for _, ending := range endings(head) {
			fault := faultIn(head + ending)
			if fault < 0 {
				return head + ending
			}
			if fault == furthest && fault < line { // no ending will help
				break
			}
			furthest = max(furthest, fault)
		}
		next := head
		if furthest < line {
			next = withoutLine(head, furthest)
		}
		if next == head { // the cursor's own line may be whole but for those before
			next = withoutLine(head, len(strings.TrimRight(head[:line], " \t\r\n{}"))-1)
		}
		operand := operandStart(head)
		if next == head || furthest >= line && operand > line && strings.TrimSpace(head[line:operand]) != "" {
			next = head[:min(line, operand)] + blanked(head[min(line, operand):operand]) + head[operand:]
		}
		if next == head {
			break
		}
		head = next
	}
	if operand := operandStart(head); faultIn(head[operand:]) < 0 {
		return blanked(head[:operand]) + head[operand:]
	}
	return blanked(head)
}

// withoutLine blanks the line at offset, but for braces that join it to others.
func withoutLine(text string, offset int) string {
	if offset < 0 {
		return text
	}
	from, to := strings.LastIndexByte(text[:offset], '\n')+1, celltext.LineEnd(text, offset)
	line, kept := strings.TrimSpace(text[from:to]), ""
	switch opens, closes := strings.HasSuffix(line, "{"), strings.HasPrefix(line, "}"); {
	case line == "{" || line == "}":
	case opens && !closes:
		kept = "{"
	case closes && !opens:
		kept = "}"
	}
	return text[:from] + kept + blanked(text[from+len(kept):to]) + text[to:]
}

// operandStart returns where the chain of selectors, calls and indexes that
// ends text begins.
func operandStart(text string) int {
	start, previous := map[int]int{}, celltext.Token{Kind: token.SEMICOLON}
	for w := range celltext.Tokens(text) {
		if w.Kind == token.SEMICOLON && w.Offset == len(text) {
			break
		}
		follows := previous.Kind == token.IDENT || previous.Closes()
		continues := w.Closes() || w.Kind == token.PERIOD || previous.Kind == token.PERIOD ||
			follows && (w.Kind == token.LPAREN || w.Kind == token.LBRACK)
		if !continues {
			start[w.Depth] = w.Offset
		}
		previous = w
	}
	return start[previous.Depth]
}

// A level is an open bracket, with what its unfinished statement may still need.
type level struct {
	closer string
	needs  []string
}

// endings returns texts that may finish head, the likeliest first.
func endings(head string) []string {
	levels, last := []level{{}}, celltext.Token{Kind: token.SEMICOLON}
	for w := range celltext.Tokens(head) {
		top := &levels[len(levels)-1]
		switch w.Kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			levels = append(levels, level{closer: closers[w.Kind]})
		case token.RPAREN, token.RBRACK, token.RBRACE:
			levels = levels[:max(len(levels)-1, 1)]
		case token.IF, token.SWITCH:
			top.needs = []string{" {}", "; true {}"}
		case token.FOR:
			top.needs = []string{" {}", "; {}", ";; {}"}
		case token.CASE:
			top.needs = []string{":"}
		case token.GO, token.DEFER:
			top.needs = []string{"()"}
		case token.SEMICOLON:
			if w.Offset == len(head) {
				continue
			}
			if w.Text == "\n" {
				top.needs = nil
			}
		}
		last = w
	}
	all := []string{""}
	if !last.Kind.IsLiteral() && !last.Closes() {
		all = append(all, " _")
	}
	for _, l := range slices.Backward(levels) {
		var longer []string
		for _, need := range append([]string{""}, l.needs...) {
			for _, ending := range all {
				longer = append(longer, ending+need+l.closer)
				if l.closer == "]" { // of a map or array type
					longer = append(longer, ending+need+"]_")
				}
			}
		}
		all = longer[:min(len(longer), maxEndings)]
	}
	return all
}
