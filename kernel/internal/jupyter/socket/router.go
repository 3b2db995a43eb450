package socket

import (
	"net"
	"slices"

	"github.com/go-zeromq/zmq4"
)

// A Router is a ROUTER socket. Messages for a named peer that is away are held
// until it connects, so a client may leave and return, and may connect its
// channels in any order.
type Router struct {
	server
	held      []letter // oldest first
	heldBytes int
}

type letter struct {
	identity string
	frames   [][]byte
}

// NewRouter serves l until Close. It calls receive from one goroutine per peer.
func NewRouter(l net.Listener, receive func(from *Peer, frames [][]byte)) *Router {
	r := new(Router)
	r.receive = receive
	r.join = func(p *Peer) {
		for _, frames := range r.takeHeld(p.identity) {
			p.send(frames)
		}
	}
	r.start(l, zmq4.Router)
	return r
}

// Reply sends to a peer of this socket or, if it has gone, to its successor.
func (r *Router) Reply(to *Peer, frames [][]byte) {
	if !to.send(frames) {
		r.SendToNamesake(to, frames)
	}
}

// SendToNamesake sends to the newest peer with the identity of the given one,
// which may belong to another socket.
func (r *Router) SendToNamesake(of *Peer, frames [][]byte) {
	if of.Anonymous() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range slices.Backward(r.peers) {
		if p.identity == of.identity && p.send(frames) {
			return
		}
	}
	r.held = append(r.held, letter{of.identity, frames})
	r.heldBytes += size(frames)
	for r.heldBytes > maxHeld {
		r.heldBytes -= size(r.held[0].frames)
		r.held[0] = letter{}
		r.held = r.held[1:]
	}
}

// Withdraw discards the messages held for a peer's namesake.
func (r *Router) Withdraw(of *Peer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.takeHeld(of.identity)
}

func (r *Router) takeHeld(identity string) (messages [][][]byte) {
	r.held = slices.DeleteFunc(r.held, func(l letter) bool {
		if l.identity != identity {
			return false
		}
		messages = append(messages, l.frames)
		r.heldBytes -= size(l.frames)
		return true
	})
	return messages
}

// Anonymous reports whether the peer gave no identity, and so has no namesake.
func (p *Peer) Anonymous() bool { return p.identity == "" }
