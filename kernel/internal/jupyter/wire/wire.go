// Package wire is Jupyter's wire format: the connection file, and the framing
// and signing of messages.
package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Version is the version of the messaging protocol.
const Version = "5.4"

var (
	delimiter   = []byte("<IDS|MSG>")
	emptyObject = []byte("{}")
)

var schemes = map[string]func() hash.Hash{
	"":            sha256.New,
	"hmac-sha256": sha256.New,
	"hmac-sha384": sha512.New384,
	"hmac-sha512": sha512.New,
}

// A Header identifies a message.
type Header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A Message is a received message. Binary buffers are not kept.
type Message struct {
	// Route holds the frames before the delimiter, which a reply repeats.
	Route  [][]byte
	Header Header
	// RawHeader goes back unchanged as the parent header of what follows.
	RawHeader, Parent, Metadata, Content json.RawMessage
}

// A Codec signs and verifies the messages of one kernel. It is safe for
// concurrent use.
type Codec struct {
	key     []byte
	hash    func() hash.Hash
	session string
	seen    digests
}

// NewCodec returns a codec for a key; an empty key means unsigned messages.
func NewCodec(scheme, key string) (*Codec, error) {
	if schemes[scheme] == nil {
		return nil, fmt.Errorf("signature scheme %q is not supported: use hmac-sha256", scheme)
	}
	return &Codec{key: []byte(key), hash: schemes[scheme], session: uuid.NewString()}, nil
}

// Encode returns the frames of a new message, and its ID. The parent header,
// metadata and content are JSON objects; nil stands for an empty one.
func (c *Codec) Encode(route [][]byte, msgType string, parent, metadata, content []byte) (frames [][]byte, id string) {
	id = uuid.NewString()
	parts := [][]byte{JSON(Header{
		ID: id, Type: msgType, Session: c.session, Username: "kernel", Version: Version,
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	}), parent, metadata, content}
	for i, part := range parts {
		if len(part) == 0 || string(part) == "null" {
			parts[i] = emptyObject
		}
	}
	return slices.Concat(route, [][]byte{delimiter, hex.AppendEncode(nil, c.digest(parts))}, parts), id
}

// Decode verifies and parses a message. It checks the signature before it
// parses anything, and accepts each signed message once.
func (c *Codec) Decode(frames [][]byte) (*Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("frames are missing")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if digest := c.digest(parts); digest != nil {
		if !hmac.Equal(signature, hex.AppendEncode(nil, digest)) {
			return nil, errors.New("the signature is wrong")
		}
		if !c.seen.add(digest) {
			return nil, errors.New("it was received before")
		}
	}
	m := &Message{Route: frames[:at], RawHeader: parts[0], Parent: parts[1], Metadata: parts[2], Content: parts[3]}
	for _, part := range parts {
		if !utf8.Valid(part) || !json.Valid(part) {
			return nil, errors.New("a frame is not JSON")
		}
	}
	if err := json.Unmarshal(m.RawHeader, &m.Header); err != nil {
		return nil, fmt.Errorf("the header is malformed: %w", err)
	}
	switch {
	case m.Header.Type == "":
		return nil, errors.New("the header has no msg_type")
	case m.Header.Session == c.session: // anyone may subscribe, and so obtain signed messages
		return nil, errors.New("it is one of the kernel's own")
	}
	return m, nil
}

// digest returns nil if messages are unsigned.
func (c *Codec) digest(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

// JSON encodes a value of the kernel's own making, and panics if it cannot.
// It leaves <, > and & alone, as escapes count against the server's rate limit.
func JSON(v any) json.RawMessage {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
