package throttle

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// What one request may show; clear_output starts the count again.
const (
	maxText        = 16 << 20
	maxLines       = 2_000_000
	maxDisplays    = 10_000
	maxDisplayData = 128 << 20
	// maxQueue bounds the messages that add nothing to the page, such as a widget's.
	maxQueue = 5 * maxDisplays
	tailSize = 16 << 10
)

// A budget counts what the page holds, and what was cut.
type budget struct {
	text, lines, displays, displayData int

	textCut, displaysCut bool
	omittedText          int
	omittedMessages      int
	tails                map[string][]byte // the end of the omitted text, by stream
}

func (o *Output) admitText(name, text string) bool {
	o.text += len(text)
	o.lines += strings.Count(text, "\n")
	if (o.text > maxText || o.lines > maxLines) && !o.textCut {
		o.textCut = true
		o.omitQueuedText()
		o.remark("stderr", fmt.Sprintf("\n[Output cut: this cell printed more than %d MB or %d lines. "+
			"Its last lines will follow when it ends.]\n", maxText>>20, maxLines))
		o.pump()
	}
	if o.textCut {
		o.omitText(name, text)
	}
	return !o.textCut
}

func (o *Output) admitMessage(m relay.Message) bool {
	full := len(o.queue) >= maxQueue || o.queued > maxDisplayData
	switch m.Type {
	case "execute_result":
		return true
	case "display_data":
		o.displays++
		o.displayData += len(m.Content)
		full = full || o.displays > maxDisplays || o.displayData > maxDisplayData
	}
	if !full {
		return true
	}
	if !o.displaysCut {
		o.displaysCut = true
		o.omittedMessages += len(o.remove(func(it *item) bool { return it.Type == "display_data" }))
		o.remark("stderr", fmt.Sprintf("\n[Output cut: this cell made more than %d displays, or %d MB of them.]\n",
			maxDisplays, maxDisplayData>>20))
		o.pump()
	}
	o.omittedMessages++
	return false
}

// omitQueuedText spares the user the wait for text that will be incomplete anyway.
func (o *Output) omitQueuedText() {
	for _, it := range o.remove(func(it *item) bool { return it.Type == "stream" && !it.remark }) {
		o.omitText(it.name, string(it.text))
	}
}

func (o *Output) omitText(name, text string) {
	o.omittedText += len(text)
	if o.tails == nil {
		o.tails = map[string][]byte{}
	}
	tail := append(o.tails[name], text[max(0, len(text)-2*tailSize):]...)
	if len(tail) > 4*tailSize {
		tail = tail[:copy(tail, tail[len(tail)-2*tailSize:])]
	}
	o.tails[name] = tail
}

// pushTails says how much was left out, and queues the end of each stream.
func (o *Output) pushTails() {
	if o.omittedMessages > 0 {
		o.remark("stderr", fmt.Sprintf("\n[%d displays were left out.]\n", o.omittedMessages))
	}
	for name, tail := range o.tails {
		if len(tail) > tailSize {
			tail = tail[runeStart(tail, len(tail)-tailSize):]
			if _, lines, _ := bytes.Cut(tail, []byte("\n")); len(lines) > 0 {
				tail = lines
			}
		}
		o.tails[name] = tail
		o.omittedText -= len(tail)
	}
	if o.omittedText > 0 {
		o.remark("stderr", fmt.Sprintf("\n[%d bytes of output were left out. It ends:]\n", o.omittedText))
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(o.tails))) {
		o.remark(name, string(o.tails[name]))
	}
	o.omittedText, o.omittedMessages, o.tails = 0, 0, nil
}

// abandon empties the queue at once, sending only the result and the tails.
func (o *Output) abandon() {
	isResult := func(it *item) bool { return it.Type == "execute_result" }
	o.omitQueuedText()
	o.omittedMessages += len(o.remove(func(it *item) bool { return !it.remark && !isResult(it) }))
	results := o.remove(isResult)
	o.pushTails()
	o.drain(len(o.queue), unlimited)
	for _, it := range results {
		o.send(it.Message)
	}
}

// remark queues text about a cut. It is small, and passes a full window.
func (o *Output) remark(name, text string) {
	o.push(&item{Message: relay.Message{Type: "stream"}, name: name, text: []byte(text), remark: true})
}
