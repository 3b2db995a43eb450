package socket

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"net"
)

const (
	maxMessage = 64 << 20
	maxFrames  = 1024
	maxCommand = 4096
)

// The layout of ZMTP 3 (https://rfc.zeromq.org/spec/23/).
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2
	flagCommand  = 4
)

var errTooLarge = fmt.Errorf("a message exceeds %d MB or %d frames", maxMessage>>20, maxFrames)

// A link is a buffered connection that checks each frame's header before the
// library sees it, since the library allocates whatever a header announces.
type link struct {
	net.Conn
	in  *bufio.Reader
	out *bufio.Writer // nil during the handshake

	unread        int // bytes before the next header
	bytes, frames int // of the message so far
}

func newLink(conn net.Conn) *link {
	return &link{Conn: conn, in: bufio.NewReader(conn), unread: greetingSize}
}

func (l *link) Write(p []byte) (int, error) {
	if l.out == nil {
		return l.Conn.Write(p)
	}
	return l.out.Write(p)
}

func (l *link) Read(p []byte) (int, error) {
	if l.unread == 0 {
		if err := l.admitFrame(); err != nil {
			return 0, err
		}
	}
	n, err := l.in.Read(p[:min(len(p), l.unread)])
	l.unread -= n
	return n, err
}

// commandIsNext waits for the start of a message or command and tells which.
func (l *link) commandIsNext() (bool, error) {
	header, err := l.in.Peek(1)
	return err == nil && header[0]&flagCommand != 0, err
}

func (l *link) admitFrame() error {
	header, err := l.in.Peek(2)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		header, err = l.in.Peek(9)
		if err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	room := maxMessage - l.bytes
	if flags&flagCommand != 0 {
		room = min(room, maxCommand)
	}
	if size > uint64(room) || l.frames == maxFrames {
		return errTooLarge
	}
	l.unread = len(header) + int(size)
	l.bytes += int(size)
	l.frames++
	if flags&flagMore == 0 {
		l.bytes, l.frames = 0, 0
	}
	return nil
}
