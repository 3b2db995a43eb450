package kernel

import (
	"context"
	"encoding/json"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// A fakeEngine runs cells of the form "verb argument".
type fakeEngine struct{}

func (fakeEngine) Execute(ctx context.Context, req session.Request) *session.Error {
	switch verb, arg, _ := strings.Cut(req.Code, " "); verb {
	case "print":
		req.Frontend.Stream("stdout", arg)
	case "open":
		setting := output.Setting{Panel: arg, Controls: []output.Control{{Kind: output.Button}}}
		req.Frontend.Publish(message(output.FrameBegin, setting))
		req.Frontend.Publish(message(output.FrameEnd, setting))
	case "ask":
		line, err := req.Frontend.Input(ctx)
		if err != nil {
			return newError("NoInput", err.Error())
		}
		req.Frontend.Stream("stdout", line)
	case "fail":
		return newError("Failed", arg)
	case "panic":
		panic(arg)
	}
	return nil
}

func (fakeEngine) Evaluate(_ context.Context, expr string) (session.Bundle, *session.Error) {
	if expr == "bad" {
		return nil, newError("Failed", expr)
	}
	return session.Bundle{"text/plain": wire.JSON(expr)}, nil
}

func (fakeEngine) Deliver(_ context.Context, m session.Message, front session.Frontend) *session.Error {
	front.Stream("stdout", m.Type)
	return nil
}

// Complete offers the text before the cursor in place of itself.
func (fakeEngine) Complete(_ context.Context, code string, cursor int) session.Completion {
	return session.Completion{End: cursor, Matches: []session.Match{{Text: code[:cursor]}}}
}

func (fakeEngine) Inspect(context.Context, string, int) session.Bundle { return nil }
func (fakeEngine) Close() error                                        { return nil }

// A client talks to a kernel with a fake engine.
type client struct {
	t                            *testing.T
	codec                        *wire.Codec
	shell, iopub, stdin, control *zmq4.Conn
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newClient(t *testing.T) *client {
	connection := wire.Connection{Key: new("key")}
	listeners := must(connection.Listen())
	k := must(start(t.Context(), connection, listeners, "test"))
	served := make(chan error)
	go func() { served <- k.serve(fakeEngine{}) }()
	t.Cleanup(func() { <-served })

	dial := func(l net.Listener, kind zmq4.SocketType) *zmq4.Conn {
		conn := must(net.Dial("tcp", l.Addr().String()))
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		return must(zmq4.Open(conn, null.Security(), kind, zmq4.SocketIdentity("client"), false, nil))
	}
	c := &client{
		t: t, codec: must(wire.NewCodec("", "key")),
		shell: dial(listeners.Shell, zmq4.Dealer), iopub: dial(listeners.IOPub, zmq4.Sub),
		stdin: dial(listeners.Stdin, zmq4.Dealer), control: dial(listeners.Control, zmq4.Dealer),
	}
	c.write(c.iopub, [][]byte{{1}})
	c.read(c.iopub) // the welcome
	c.read(c.iopub) // starting
	return c
}

func (c *client) write(channel *zmq4.Conn, frames [][]byte) {
	if err := channel.SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) send(channel *zmq4.Conn, msgType, content string, parent []byte) {
	frames, _ := c.codec.Encode(nil, msgType, parent, nil, []byte(content))
	c.write(channel, frames)
}

func (c *client) read(channel *zmq4.Conn) *wire.Message {
	return must(c.codec.Decode(must(channel.RecvMsg()).Frames))
}

// outcome returns a line for each message up to the idle status and for the
// reply. It leaves out the statuses, and quotation marks for legibility.
func (c *client) outcome(msgType string) string {
	var lines []string
	note := func(m *wire.Message) {
		lines = append(lines, m.Header.Type+" "+strings.ReplaceAll(string(m.Content), `"`, ""))
	}
	for {
		m := c.read(c.iopub)
		var parent wire.Header
		if err := json.Unmarshal(m.Parent, &parent); err != nil || parent.Type != msgType {
			continue
		}
		if m.Header.Type != "status" {
			note(m)
		} else if strings.Contains(string(m.Content), "idle") {
			break
		}
	}
	if strings.HasSuffix(msgType, "_request") {
		note(c.read(c.shell))
	}
	return strings.Join(lines, "\n")
}
