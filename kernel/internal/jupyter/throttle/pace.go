package throttle

import (
	"bytes"
	"context"
	"math"
	"time"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// JupyterLab lays out all of a cell's text again for each stream message. So
// messages are few and large, and the gap between batches grows with the text,
// enough to leave the page idle two thirds of the time.
const (
	batchGap   = 25 * time.Millisecond
	gapPerLine = 10 * time.Microsecond
	gapPerByte = time.Microsecond
	// chunkSize lets two messages of ordinary text fill a window.
	chunkSize = windowText * 2 / 5
	// liveBatch bounds a batch until the cell has printed nothing for quietTime.
	// Most of what a runaway loop prints is thus still queued when it is cut.
	liveBatch = 128 << 10
	quietTime = 100 * time.Millisecond
	unlimited = math.MaxInt
)

// A pace says when the queue may be sent.
type pace struct {
	window    window
	layout    time.Duration // the part of the gap that is due to the text shown
	nextBatch time.Time
	scheduled bool
	flushing  bool
	due       int // how many queued items Flush waits for
}

// pump sends a batch if it is time for one, and returns later if more is queued.
func (o *Output) pump() {
	if o.scheduled || o.flushing || len(o.queue) == 0 {
		return
	}
	if now := time.Now(); !now.Before(o.nextBatch) {
		room := liveBatch
		if now.Sub(o.lastText) >= quietTime {
			room = unlimited
		}
		wait := o.drain(len(o.queue), room)
		o.nextBatch = now.Add(max(wait, batchGap+o.layout))
	}
	o.scheduled = len(o.queue) > 0
	if o.scheduled {
		time.AfterFunc(min(time.Until(o.nextBatch), batchGap), func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.scheduled = false
			o.pump()
		})
	}
}

// drain sends the first n items, as far as room bytes of text. If the window
// stops it, it says how long to wait.
func (o *Output) drain(n, room int) time.Duration {
	for n > 0 && room > 0 {
		it := o.queue[0]
		m, text := it.Message, []byte(nil)
		c := cost{at: time.Now(), data: len(m.Content)}
		if it.Type == "stream" {
			m, text = it.chunk(min(room, chunkSize))
			c.text = len(m.Content) + envelopeSize
		}
		if !it.remark {
			if wait := o.window.admit(c); wait > 0 {
				o.behind = true
				return wait
			}
		}
		o.send(m)
		room -= len(text)
		o.layout += time.Duration(len(text))*gapPerByte + time.Duration(bytes.Count(text, []byte("\n")))*gapPerLine
		if it.Type == "clear_output" {
			o.layout = 0
		}
		it.text = it.text[len(text):]
		if len(it.text) == 0 {
			o.forget(it)
			o.queue[0] = nil
			o.queue = o.queue[1:]
			o.due = max(o.due-1, 0)
			n--
		}
	}
	o.behind = o.behind || n > 0
	return 0
}

// chunk returns a message with up to size bytes from the start of the text, and
// those bytes. It takes fewer if they grow much as JSON.
func (it *item) chunk(size int) (relay.Message, []byte) {
	for ; ; size /= 2 {
		text := it.text[:runeStart(it.text, size)]
		if content := wire.JSON(map[string]string{"name": it.name, "text": string(text)}); len(content) < windowText/2 {
			return relay.Message{Type: "stream", Content: content}, text
		}
	}
}

// runeStart returns the first offset from i on that does not split a character.
func runeStart(text []byte, i int) int {
	for limit := i + utf8.UTFMax; i < min(len(text), limit) && !utf8.RuneStart(text[i]); {
		i++
	}
	return min(i, len(text))
}

// Hurry sends now all that the server will take.
func (o *Output) Hurry() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.drain(len(o.queue), unlimited)
}

// Flush sends all that was written so far. It waits only if that exceeds the
// server's rate, and then cuts the rest if ctx ends. The caller is to publish
// an idle status next, at which the server starts to count afresh.
func (o *Output) Flush(ctx context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushing = true
	if ctx.Err() != nil && o.queuedText() > windowText {
		o.omitQueuedText()
	}
	o.pushTails()
	o.due = len(o.queue)
	for wait := o.drain(o.due, unlimited); wait > 0; wait = o.drain(o.due, unlimited) {
		if ctx.Err() != nil {
			o.abandon()
			break
		}
		o.mu.Unlock()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
		o.mu.Lock()
	}
	o.flushing, o.window, o.nextBatch = false, window{}, time.Now().Add(batchGap)
	o.pump()
}

func (o *Output) queuedText() (n int) {
	for _, it := range o.queue {
		n += len(it.text)
	}
	return n
}
