package throttle

import "time"

// By default the Jupyter server discards output beyond 3,000 messages or
// 3,000,000 bytes of stream messages in any 3 s since the last idle status.
// The margins allow for its lag, and for the notices and tails of a cut.
const (
	windowSpan     = 3500 * time.Millisecond
	windowMessages = 2800
	windowText     = 2_700_000
	// windowData keeps an animation of large images within what a client can take.
	windowData = 128 << 20
	// envelopeSize allows for the headers and signature, which the server counts.
	envelopeSize = 800
)

// A cost is what one message takes of the window.
type cost struct {
	at         time.Time
	text, data int
}

// A window holds the costs of the messages sent in the last windowSpan.
type window struct {
	sent       []cost
	text, data int
}

// admit records a message and returns 0, or says how long until room is freed.
func (w *window) admit(c cost) time.Duration {
	for len(w.sent) > 0 && c.at.Sub(w.sent[0].at) >= windowSpan {
		w.text -= w.sent[0].text
		w.data -= w.sent[0].data
		w.sent = w.sent[1:]
	}
	full := len(w.sent) == windowMessages || w.text+c.text > windowText || w.data+c.data > windowData
	if full && len(w.sent) > 0 {
		return windowSpan - c.at.Sub(w.sent[0].at)
	}
	w.sent = append(w.sent, c)
	w.text += c.text
	w.data += c.data
	return 0
}
