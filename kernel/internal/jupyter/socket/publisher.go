package socket

import (
	"bytes"
	"net"
	"slices"

	"github.com/go-zeromq/zmq4"
)

const (
	maxTopics    = 64
	maxTopicSize = 1024
)

// A Publisher is an XPUB socket. What is published before the first
// subscription is kept for it: a client that starts a kernel may well get its
// first request through before its subscription.
type Publisher struct {
	server
	welcome func(topic string) [][]byte

	subscribed bool
	early      [][][]byte
	earlyBytes int
}

// NewPublisher serves l until Close. Each subscription is answered first with
// the message that welcome makes.
func NewPublisher(l net.Listener, welcome func(topic string) [][]byte) *Publisher {
	pub := &Publisher{welcome: welcome}
	pub.receive = pub.subscribe
	pub.start(l, zmq4.XPub)
	return pub
}

// Publish sends a message, whose first frame is its topic, to its subscribers.
func (pub *Publisher) Publish(frames [][]byte) {
	pub.mu.Lock()
	defer pub.mu.Unlock()
	if !pub.subscribed && pub.earlyBytes < maxHeld {
		pub.early = append(pub.early, frames)
		pub.earlyBytes += size(frames)
	}
	for _, p := range pub.peers {
		p.sendIfSubscribed(frames)
	}
}

// subscribe handles a frame of 1 or 0 and a topic, to start or end a subscription.
func (pub *Publisher) subscribe(p *Peer, frames [][]byte) {
	if len(frames[0]) == 0 || len(frames[0]) > maxTopicSize {
		return
	}
	verb, topic := frames[0][0], string(frames[0][1:])
	pub.mu.Lock()
	defer pub.mu.Unlock()
	switch i := slices.Index(p.topics, topic); {
	case verb == 0 && i >= 0:
		p.topics = slices.Delete(p.topics, i, i+1)
	case verb == 1 && i < 0 && len(p.topics) < maxTopics:
		p.topics = append(p.topics, topic)
		p.send(pub.welcome(topic))
		for _, frames := range pub.early {
			p.sendIfSubscribed(frames)
		}
		pub.subscribed, pub.early = true, nil
	}
}

func (p *Peer) sendIfSubscribed(frames [][]byte) {
	if slices.ContainsFunc(p.topics, func(topic string) bool { return bytes.HasPrefix(frames[0], []byte(topic)) }) {
		p.send(frames)
	}
}
