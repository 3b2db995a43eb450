// Package socket provides the listening ZeroMQ sockets of a kernel.
//
// The protocol is spoken by zmq4.Conn, but the library's Socket types are not
// used, because with them one peer that is silent, stalled or malformed stops
// or crashes the process. Here each peer has its own reading and writing
// goroutine, a handshake deadline, a size limit on what it sends and a bounded
// backlog. Sending never blocks, and a connected peer never misses a message:
// one that falls too far behind is disconnected instead.
package socket

import (
	"context"
	"errors"
	"log"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	handshakeTime = 10 * time.Second
	// lingerTime bounds how long Close waits for peers to take their backlog.
	lingerTime = 500 * time.Millisecond
	// maxHeld bounds the bytes kept for peers that are not connected yet.
	maxHeld = 16 << 20
)

// A server accepts peers and hands each of their messages to receive.
type server struct {
	listener net.Listener
	kind     zmq4.SocketType
	join     func(*Peer) // called with mu held
	receive  func(*Peer, [][]byte)

	closing context.Context
	close   context.CancelFunc

	mu    sync.Mutex
	peers []*Peer // oldest first
}

func (s *server) start(l net.Listener, kind zmq4.SocketType) {
	s.listener, s.kind = l, kind
	s.closing, s.close = context.WithCancel(context.Background())
	go s.accept()
}

func (s *server) accept() {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, until a handshake times out
			time.Sleep(50 * time.Millisecond)
		default:
			go s.serve(conn)
		}
	}
}

func (s *server) serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(s.closing, func() { _ = conn.Close() })()

	p, err := greet(conn, s.kind)
	if err != nil {
		return
	}
	s.mu.Lock()
	s.peers = append(s.peers, p)
	if s.join != nil {
		s.join(p)
	}
	s.mu.Unlock()

	for err == nil {
		var frames [][]byte
		frames, err = p.read()
		if len(frames) > 0 {
			s.receive(p, frames)
		}
	}
	if errors.Is(err, errTooLarge) {
		log.Printf("disconnected a client of %s: %v", s.listener.Addr(), err)
	}
	p.finish()
	s.mu.Lock()
	s.peers = slices.DeleteFunc(s.peers, func(other *Peer) bool { return other == p })
	s.mu.Unlock()
}

// Close stops listening, lets peers take what was sent, and disconnects them.
func (s *server) Close() {
	_ = s.listener.Close()
	defer s.close()
	s.mu.Lock()
	peers := slices.Clone(s.peers)
	s.mu.Unlock()
	for _, p := range peers {
		p.finish()
	}
	linger := time.After(lingerTime)
	for _, p := range peers {
		select {
		case <-p.drained:
		case <-linger:
			return
		}
	}
}

// An Echo is a REP socket that returns every message to its sender.
type Echo struct{ server }

// NewEcho serves l until Close.
func NewEcho(l net.Listener) *Echo {
	e := new(Echo)
	e.receive = func(p *Peer, frames [][]byte) { p.send(frames) }
	e.start(l, zmq4.Rep)
	return e
}

// size is the memory that a queued message takes, roughly.
func size(frames [][]byte) int {
	n := 0
	for _, frame := range frames {
		n += len(frame) + 32
	}
	return n
}
