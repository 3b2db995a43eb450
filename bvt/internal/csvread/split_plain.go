package csvread

import (
	"math/bits"
	"slices"
	"strings"
)

// splitPlain splits a text that has a whole row on each line, and quotes only around whole cells,
// or reports that it is not such. It need not follow the cells, only list their ends.
func (g *cellGrid) splitPlain(s scanner, columns, lineEnds int) bool {
	ending := "\n"
	if strings.Contains(s.text, "\r") {
		ending = "\r\n"
	}
	g.stride = columns + len(ending) - 1
	if !strings.HasSuffix(s.text, ending) || !g.listEnds(s.separator, lineEnds*g.stride) {
		return false
	}
	for k := 0; k+1 < len(g.bounds); k += g.stride {
		s.pos = int(g.bounds[k]) + 1
		end := s.text[g.bounds[k+columns] : g.bounds[k+g.stride]+1]
		if len(end) != len(ending) || end[0] != ending[0] || end[len(end)-1] != '\n' ||
			!s.startsWithContent() && s.skipEmptyRow() {
			return false
		}
	}
	return true
}

// listEnds sets the bounds to the places outside quotes of each separator, line feed and
// carriage return. It reports whether there are as many as expected, with the last at the end of the text.
func (g *cellGrid) listEnds(separator byte, expected int) bool {
	if expected > len(g.text) {
		return false // a wide file with many empty lines would ask for more room than there is memory
	}
	text, hasQuotes := g.text, strings.Contains(g.text, `"`)
	bounds := slices.Grow(append(g.bounds[:0], -1), expected+64)[:1+expected+64] // a part may add 64 too many
	quoted, n := quoting{afterEdge: 1}, 1
	for at := 0; at < len(text) && n+64 <= len(bounds) && quoted.flaws == 0; at += 64 {
		part := text[at:]
		if len(part) < 64 {
			part += strings.Repeat(" ", 64)
		}
		ends := endsIn(part, separator)
		if hasQuotes {
			ends = quoted.outside(ends, quotesIn(part))
		}
		for ; ends != 0; ends &= ends - 1 {
			bounds[n] = int32(at + bits.TrailingZeros64(ends))
			n++
		}
	}
	g.bounds = bounds[:n]
	return n == 1+expected && quoted.flaws == 0 && bounds[n-1] == int32(len(text)-1)
}

// A quoting follows the quotes of a text through its parts of 64 bytes, with a bit for each byte.
type quoting struct {
	// inside has all bits set if the parts so far end within quotes.
	inside uint64
	// afterEdge is 1 if a quote may open next: at the start of a cell, or after another quote.
	afterEdge uint64
	// afterClosing is 1 if the parts so far end in a closing quote.
	afterClosing uint64
	// flaws is not 0 once a quote has opened after the start of a cell, or closed before its end.
	flaws uint64
}

// outside takes the ends and the quotes of the next part, and returns the ends that are not in quotes.
func (q *quoting) outside(ends, quotes uint64) uint64 {
	// A bit is inside if an odd number of quotes come up to it, counted over ever longer spans.
	inside := quotes ^ quotes<<1
	inside ^= inside << 2
	inside ^= inside << 4
	inside ^= inside << 8
	inside ^= inside << 16
	inside ^= inside<<32 ^ q.inside
	ends &^= inside
	edges, opening, closing := ends|quotes, quotes&inside, quotes&^inside // a doubled quote closes and opens
	q.flaws |= opening &^ (edges<<1 | q.afterEdge)
	q.flaws |= (closing<<1 | q.afterClosing) &^ edges
	q.inside, q.afterEdge, q.afterClosing = -(inside >> 63), edges>>63, closing>>63
	return ends
}
