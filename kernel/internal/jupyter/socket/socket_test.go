package socket

import (
	"bytes"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

type client struct {
	*zmq4.Conn
	t *testing.T
}

func dial(t *testing.T, l net.Listener, kind zmq4.SocketType, identity string) client {
	t.Helper()
	raw, err := net.Dial("tcp", l.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = raw.Close() })
	_ = raw.SetDeadline(time.Now().Add(time.Minute))
	conn, err := zmq4.Open(raw, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client{conn, t}
}

func (c client) say(text string) {
	c.t.Helper()
	if err := c.SendMsg(zmq4.NewMsgString(text)); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) expect(want string) {
	c.t.Helper()
	if msg, err := c.RecvMsg(); err != nil || string(msg.Frames[0]) != want {
		c.t.Fatalf("got %.20q, %v; want %q", msg.Frames, err, want)
	}
}

func frames(text string) [][]byte { return [][]byte{[]byte(text)} }

func welcome(topic string) [][]byte { return frames(topic + "welcome") }

func TestReplyFindsItsClient(t *testing.T) {
	l, peers := listen(t), make(chan *Peer)
	r := NewRouter(l, func(p *Peer, _ [][]byte) { peers <- p })
	defer r.Close()
	first, second := dial(t, l, zmq4.Dealer, "me"), dial(t, l, zmq4.Dealer, "me")
	first.say("request")
	asker := <-peers
	second.say("request")
	namesake := <-peers

	r.Reply(asker, frames("to the one who asked"))
	first.expect("to the one who asked")
	_ = first.Close()
	<-asker.drained
	r.Reply(asker, frames("to the newest"))
	second.expect("to the newest")
	_ = second.Close()
	<-namesake.drained
	r.Reply(asker, frames("withdrawn"))
	r.Withdraw(asker)
	r.Reply(asker, frames("held"))
	dial(t, l, zmq4.Dealer, "me").expect("held")
}

func TestSubscribers(t *testing.T) {
	l := listen(t)
	pub := NewPublisher(l, welcome)
	pub.Publish(frames("early"))
	all, some := dial(t, l, zmq4.Sub, ""), dial(t, l, zmq4.Sub, "")
	all.say("\x01")
	all.expect("welcome")
	all.expect("early")
	some.say("\x01b")
	some.expect("bwelcome")
	pub.Publish(frames("a"))
	pub.Publish(frames("b"))
	pub.Close()
	all.expect("a")
	all.expect("b")
	some.expect("b")
}

func TestStalledSubscriberIsDroppedAlone(t *testing.T) {
	l := listen(t)
	pub := NewPublisher(l, welcome)
	defer pub.Close()
	stalled, reader := dial(t, l, zmq4.Sub, ""), dial(t, l, zmq4.Sub, "")
	stalled.say("\x01")
	stalled.expect("welcome")
	reader.say("\x01small")
	reader.expect("smallwelcome")
	big := [][]byte{[]byte("big"), make([]byte, maxBacklog/16)}
	for range 20 {
		pub.Publish(big)
		pub.Publish(frames("small"))
		reader.expect("small")
	}
	for range 40 {
		if _, err := stalled.RecvMsg(); err != nil {
			return
		}
	}
	t.Error("the backlog has no bound")
}

func TestPingIsAnswered(t *testing.T) {
	l := listen(t)
	defer NewEcho(l).Close()
	c := dial(t, l, zmq4.Req, "")
	if err := c.SendCmd(zmq4.CmdPing, []byte{0, 0}); err != nil {
		t.Fatal(err)
	}
	if cmd, err := c.RecvCmd(); err != nil || cmd.Name != zmq4.CmdPong {
		t.Fatalf("got %v, %v", cmd, err)
	}
	c.say("beat")
	c.expect("beat")
}

// A recording is a connection that plays back what a peer sent.
type recording struct {
	net.Conn
	io.Reader
}

func (r recording) Read(p []byte) (int, error) { return r.Reader.Read(p) }
func (recording) Write(p []byte) (int, error)  { return len(p), nil }
func (recording) SetDeadline(time.Time) error  { return nil }

func FuzzPeer(f *testing.F) {
	greeting := make([]byte, greetingSize)
	copy(greeting, "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL")
	const ready = "\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER"
	for _, seed := range []string{
		ready + "\x01\x02ab\x00\x00\x04\x07\x04PING\x00\x00",
		ready + "\x02\x40\x00\x00\x00\x00\x00\x00\x00",
		ready + string(bytes.Repeat([]byte{flagMore, 0}, maxFrames)) + "\x00\x00",
		"\x04\x09\x05READY\x02So",
		"\x04\x06\x05READY",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := greet(recording{Reader: bytes.NewReader(slices.Concat(greeting, data))}, zmq4.Router)
		if err != nil {
			return
		}
		defer p.finish()
		for err == nil {
			var got [][]byte
			got, err = p.read()
			if len(got) > maxFrames || len(slices.Concat(got...)) > len(data) {
				t.Fatalf("read %d frames, %d bytes", len(got), len(slices.Concat(got...)))
			}
		}
	})
}
