package socket

import (
	"bufio"
	"fmt"
	"log"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

// maxBacklog is how many bytes a peer may leave unread. It exceeds all that one
// cell can show, so a client may read a cell's output after its reply.
const maxBacklog = 256 << 20

// A Peer is one connection to a socket.
type Peer struct {
	identity string // empty if the peer gave none
	link     *link
	conn     *zmq4.Conn
	topics   []string // guarded by the server's mutex

	writing sync.Mutex // held while a message goes to link
	drained chan struct{}

	mu       sync.Mutex
	changed  sync.Cond
	queue    [][][]byte
	backlog  int
	finished bool
}

// greet shakes hands and starts the peer's writer.
func greet(conn net.Conn, kind zmq4.SocketType) (p *Peer, err error) {
	// The library panics on a cut-off READY and on an unknown socket type.
	defer func() {
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("malformed handshake: %v", cause)
		}
	}()
	p = &Peer{link: newLink(conn), drained: make(chan struct{})}
	p.changed.L = &p.mu
	if err := conn.SetDeadline(time.Now().Add(handshakeTime)); err != nil {
		return nil, err
	}
	p.conn, err = zmq4.Open(p.link, null.Security(), kind, nil, true, nil)
	if err != nil {
		return nil, err
	}
	if err := conn.SetDeadline(time.Time{}); err != nil {
		return nil, err
	}
	p.identity = p.conn.Peer.Meta["Identity"]
	p.link.out = bufio.NewWriterSize(conn, 32<<10)
	go p.write()
	return p, nil
}

// read returns the next message, or nothing after a ZMTP command.
func (p *Peer) read() ([][]byte, error) {
	command, err := p.link.commandIsNext()
	if err != nil {
		return nil, err
	}
	if command { // RecvMsg answers a PING by itself
		p.writing.Lock()
		defer p.writing.Unlock()
	}
	msg, err := p.conn.RecvMsg()
	switch {
	case err != nil:
		return nil, err
	case command:
		return nil, p.link.out.Flush()
	}
	return msg.Frames, nil
}

// send queues a message and reports whether the peer is still there.
func (p *Peer) send(frames [][]byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return false
	}
	defer p.changed.Signal()
	if p.backlog > maxBacklog {
		log.Printf("disconnected a client that left %d MB unread", p.backlog>>20)
		p.finished, p.queue = true, nil
		_ = p.link.Close()
		return false
	}
	p.queue = append(p.queue, frames)
	p.backlog += size(frames)
	return true
}

// finish refuses further messages; the writer ends after the queued ones.
func (p *Peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	p.changed.Signal()
}

// next waits for a message to write. It returns nil when there will be no more.
func (p *Peer) next() (frames [][]byte, more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) == 0 {
		if p.finished {
			return nil, false
		}
		p.changed.Wait()
	}
	frames, p.queue[0] = p.queue[0], nil
	p.queue = p.queue[1:]
	p.backlog -= size(frames)
	return frames, len(p.queue) > 0
}

func (p *Peer) write() {
	defer close(p.drained)
	for frames, more := p.next(); frames != nil; frames, more = p.next() {
		p.writing.Lock()
		err := p.conn.SendMsg(zmq4.NewMsgFrom(frames...))
		if err == nil && !more {
			err = p.link.out.Flush()
		}
		p.writing.Unlock()
		if err != nil {
			p.finish()
			return
		}
	}
}
