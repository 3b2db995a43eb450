package celltext

import (
	"go/format"
	"go/token"
	"slices"
	"strings"
)

// Format lays out Go as gofmt does, with no space around it. Unlike gofmt, it
// takes functions and statements in any mix, and keeps a final semicolon, which
// hides a cell's result.
func Format(code string) (string, error) {
	var formatted string
	from := 0
	for _, to := range append(kindChanges(code), len(code)) {
		part := code[from:to]
		tidy, err := format.Source([]byte(strings.TrimSpace(part)))
		if err != nil { // gofmt takes a leading function literal for a broken declaration
			tidy, err = format.Source([]byte(";\n" + strings.TrimSpace(part)))
		}
		if err != nil {
			return "", err
		}
		gap := part[:len(part)-len(strings.TrimLeft(part, " \t\r\n"))]
		if strings.Count(gap, "\n") > 1 {
			formatted += "\n"
		}
		formatted += "\n" + strings.TrimSpace(string(tidy))
		from = to
	}
	formatted = strings.TrimSpace(formatted)
	if lastToken(code).Text == ";" {
		last := lastToken(formatted)
		end := last.Offset + len(last.Text)
		if last.Text == "" {
			end += len(last.Kind.String())
		}
		formatted = formatted[:end] + ";" + formatted[end:]
	}
	return formatted, nil
}

// kindChanges returns the offsets between statements and what only a file can
// hold. Comments stay with what follows them.
func kindChanges(code string) (offsets []int) {
	tokens := slices.Collect(Tokens(code))
	inFile := false
	for i, t := range tokens {
		if !t.First {
			continue
		}
		now := StartsFileDecl(tokens[i:])
		if i > 0 && now != inFile {
			semicolon := tokens[i-1]
			offsets = append(offsets, statementEnd(code, semicolon, t.Offset))
		}
		inFile = now
	}
	return offsets
}

// statementEnd returns where the statement that a semicolon ends stops, with any
// comment beside it. The next statement starts at next.
func statementEnd(code string, semicolon Token, next int) int {
	for t := range TokensAndComments(code[semicolon.Offset:next]) {
		offset := semicolon.Offset + t.Offset
		if t.Kind == token.COMMENT && StartsLine(code, offset) {
			next = offset
			break
		}
	}
	return len(strings.TrimRight(code[:next], " \t\r\n"))
}

// lastToken returns the last token that was typed, comments aside.
func lastToken(code string) (last Token) {
	for t := range Tokens(code) {
		if t.Kind != token.SEMICOLON || t.Text == ";" {
			last = t
		}
	}
	return last
}
