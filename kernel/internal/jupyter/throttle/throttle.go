// Package throttle paces and bounds the output of a request, so that neither
// the Jupyter server nor the browser is overrun.
//
// Writing never blocks the cell. The first output leaves at once, later output
// in batches, and what the server or the browser cannot take yet waits in a
// queue. A flood is thinned where nobody can tell: of the queued updates to one
// display only the last is sent, and nothing that a queued clear_output would
// erase. Past the limits output is cut, which the cell is told, and the end of
// the text is kept.
package throttle

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// floodSize is the number of messages after which output is thinned.
const floodSize = 500

// An item is a queued message, or queued text if its type is "stream".
type item struct {
	relay.Message
	name      string
	text      []byte
	displayID string
	remark    bool
}

// An Output carries the output of one request. It is safe for concurrent use,
// and stays usable after Flush, for goroutines that outlive their cell.
type Output struct {
	send func(relay.Message)

	mu       sync.Mutex
	queue    []*item
	updates  map[string]*item // queued update_display_data by display ID
	queued   int              // bytes of queued messages other than text
	messages int              // ever queued
	behind   bool             // whether output has ever had to wait its turn
	lastText time.Time
	pace
	budget
}

// New returns an Output that hands its messages to send, which must not block.
func New(send func(relay.Message)) *Output {
	return &Output{send: send, updates: map[string]*item{}}
}

// Stream adds text to "stdout" or "stderr".
func (o *Output) Stream(name, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if text == "" || !o.admitText(name, text) {
		return
	}
	o.lastText = time.Now()
	if it := o.openText(name); it != nil {
		it.text = append(it.text, text...)
	} else {
		o.push(&item{Message: relay.Message{Type: "stream"}, name: name, text: []byte(text)})
	}
	o.pump()
}

// openText finds queued text that may be extended. In a flood it looks past
// the other stream, giving up the order between the two.
func (o *Output) openText(name string) *item {
	reach := 1
	if len(o.queue) > floodSize {
		reach = 2
	}
	for i := len(o.queue) - 1; i >= max(len(o.queue)-reach, o.due) && o.queue[i].Type == "stream"; i-- {
		if o.queue[i].name == name && !o.queue[i].remark {
			return o.queue[i]
		}
	}
	return nil
}

// Publish adds any other message.
func (o *Output) Publish(m relay.Message) {
	it := &item{Message: m}
	if m.Type == "update_display_data" {
		var content struct {
			Transient struct {
				ID string `json:"display_id"`
			}
		}
		_ = json.Unmarshal(m.Content, &content) // without an ID it is not thinned
		it.displayID = content.Transient.ID
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	flood := o.messages > floodSize || o.behind
	if earlier := o.updates[it.displayID]; earlier != nil && flood {
		o.queued += len(m.Content) - len(earlier.Content)
		earlier.Message = m
		return
	}
	switch m.Type {
	case "clear_output":
		if flood {
			o.remove(func(it *item) bool {
				return it.Type == "stream" || it.Type == "display_data" || it.Type == "clear_output"
			})
		}
		o.budget = budget{}
	case "display_data":
		clear(o.updates) // it may repeat an ID, and a later update must not pass it
	case "execute_result":
		o.pushTails()
	}
	if o.admitMessage(m) {
		o.push(it)
		o.pump()
	}
}

func (o *Output) push(it *item) {
	o.queue = append(o.queue, it)
	o.queued += len(it.Content)
	o.messages++
	if it.displayID != "" {
		o.updates[it.displayID] = it
	}
}

// forget undoes the bookkeeping of push, for an item that leaves the queue.
func (o *Output) forget(it *item) {
	o.queued -= len(it.Content)
	if o.updates[it.displayID] == it {
		delete(o.updates, it.displayID)
	}
}

// remove takes the items that match out of the queue, and returns them.
func (o *Output) remove(match func(*item) bool) (removed []*item) {
	kept, due := o.queue[:0], o.due
	for i, it := range o.queue {
		if !match(it) {
			kept = append(kept, it)
			continue
		}
		removed = append(removed, it)
		o.forget(it)
		if i < due {
			o.due--
		}
	}
	clear(o.queue[len(kept):])
	o.queue = kept
	return removed
}
