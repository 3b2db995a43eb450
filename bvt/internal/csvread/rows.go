package csvread

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

const (
	// A block of usualBlockBytes fits in a core's own cache.
	usualBlockBytes = 256 << 10
	// Each column of each block has a cost, so the blocks of a wide file are larger.
	blockBytesPerColumn = 256
)

// readRows reads the body of a file, and again if that shows a guess to be wrong.
func (l *layout) readRows(in input) (Sheet, error) {
	lastRowEnd := likelyRowEnd
	for {
		blocks, lanes, err := l.readBlocks(in, lastRowEnd)
		if err != nil {
			return Sheet{}, err
		}
		failed := slices.IndexFunc(blocks, func(b *block) bool { return b.err != nil })
		switch {
		case failed >= 0 && errors.Is(blocks[failed].err, errOpenQuote) && !blocks[failed].isLast:
			lastRowEnd = l.certainRowEnd // a cut has fallen within a cell
		case failed >= 0:
			return Sheet{}, blocks[failed].err
		case !l.noteText(lanes):
			return l.join(blocks), nil
		}
	}
}

func (l *layout) readBlocks(in input, lastRowEnd func(string) int) ([]*block, []*lane, error) {
	text, err := in.open()
	if err != nil {
		return nil, nil, err
	}
	if _, err := text.copyTo(io.Discard, l.body.pos); err != nil {
		return nil, nil, err
	}
	blockBytes := cmp.Or(l.blockBytes, max(usualBlockBytes, blockBytesPerColumn*len(l.names)))
	c := &cutter{layout: l, blockBytes: blockBytes, lastRowEnd: lastRowEnd, stream: text, line: l.body.line}
	lanes := make([]*lane, min(runtime.GOMAXPROCS(0), 1+int(in.to-in.from)/blockBytes))
	column.InParallel(len(lanes), func(k int) {
		lanes[k] = l.newLane()
		lanes[k].readAll(c)
	})
	return c.blocks, lanes, nil
}

// noteText reports whether any column must be read again, as text.
func (l *layout) noteText(lanes []*lane) (found bool) {
	for _, lane := range lanes {
		for j, t := range lane.targets {
			if t.foundText {
				l.isText[j], found = true, true
			}
		}
	}
	return found
}
