package kernel

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/socket"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/throttle"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// A frontend is the session.Frontend of one request.
type frontend struct {
	kernel *kernel
	req    *request
	output *throttle.Output

	mu     sync.Mutex
	silent bool
	pages  []object
	result string // as plain text, for the history
}

// newFrontend also settles what goroutines wrote since the previous request.
func (k *kernel) newFrontend(req *request, silent bool) *frontend {
	if k.front != nil {
		now, cancel := context.WithCancel(k.life)
		cancel()
		k.front.output.Flush(now)
	}
	k.front = &frontend{
		kernel: k, req: req, silent: silent, pages: []object{},
		output: throttle.New(func(m session.Message) { k.publish(req, m) }),
	}
	return k.front
}

// finish sends the request's output, and returns what belongs in its reply and
// in the history.
func (f *frontend) finish(ctx context.Context) (pages []object, result string) {
	f.output.Flush(ctx)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.silent = false // what follows comes from the goroutines of other cells
	return f.pages, f.result
}

func (f *frontend) isSilent() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.silent
}

func (f *frontend) Stream(name, text string) {
	if !f.isSilent() {
		f.output.Stream(name, text)
	}
}

func (f *frontend) Publish(m session.Message) {
	switch {
	case strings.HasPrefix(m.Type, "comm_"): // a client's widgets must keep in step, even in silence
	case f.isSilent():
		return
	case m.Type == "execute_result":
		var content struct {
			Data struct {
				Text string `json:"text/plain"`
			}
		}
		_ = json.Unmarshal(m.Content, &content) // the history can do without
		f.mu.Lock()
		f.result = content.Data.Text
		f.mu.Unlock()
	}
	f.output.Publish(m)
}

func (f *frontend) Page(text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pages = append(f.pages, object{"source": "page", "start": 0, "data": object{"text/plain": text}})
}

// rewrite has the front end replace the text of the cell.
func (f *frontend) rewrite(text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pages = append(f.pages, object{"source": "set_next_input", "text": text, "replace": true})
}

// endOfInput is what jupyter console answers for Ctrl-D.
const endOfInput = "\x04"

// Input returns io.EOF if the user ends the input.
func (f *frontend) Input(ctx context.Context) (string, error) {
	k := f.kernel
	for len(k.answers) > 0 { // to prompts that were interrupted
		select {
		case <-k.answers:
		default:
		}
	}
	f.output.Hurry() // the question is printed text, and belongs above the box
	prompt := wire.JSON(object{"prompt": "", "password": false})
	frames, id := k.codec.Encode(f.req.Route, "input_request", f.req.RawHeader, nil, prompt)
	k.stdin.SendToNamesake(f.req.from, frames)
	defer k.stdin.Withdraw(f.req.from)
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case answer := <-k.answers:
			var content struct{ Value string }
			if answer.parse(&content) != nil || answersAnother(answer, id) {
				continue
			}
			if content.Value == endOfInput {
				return "", io.EOF
			}
			return content.Value, nil
		}
	}
}

// answersAnother reports whether an answer names another prompt as its parent.
// JupyterLab names the prompt; jupyter_client names none.
func answersAnother(answer *request, promptID string) bool {
	var parent wire.Header
	return json.Unmarshal(answer.Parent, &parent) == nil && parent.Type == "input_request" && parent.ID != promptID
}

func (k *kernel) receiveAnswer(from *socket.Peer, frames [][]byte) {
	if answer := k.decode(from, frames); answer != nil && answer.Header.Type == "input_reply" {
		select {
		case k.answers <- answer:
		default: // nobody asked
		}
	}
}
