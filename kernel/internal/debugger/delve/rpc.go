package delve

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
)

// A connection makes JSON-RPC 1.0 calls, several at a time. Package net/rpc would do,
// but it imports encoding/gob and html/template, which delay the start of every kernel.
type connection struct {
	conn net.Conn
	// broken is closed when no more replies can come, for the reason in err.
	broken chan struct{}
	err    error

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan response
}

type response struct {
	ID     int
	Result json.RawMessage
	Error  string
}

func newConnection(conn net.Conn) *connection {
	c := &connection{conn: conn, broken: make(chan struct{}), waiting: map[int]chan response{}}
	go c.receive()
	return c
}

func (c *connection) receive() {
	defer close(c.broken)
	decoder := json.NewDecoder(c.conn)
	for {
		var r response
		if err := decoder.Decode(&r); err != nil {
			c.err = fmt.Errorf("the connection to Delve has ended: %w", err)
			return
		}
		c.mu.Lock()
		if caller := c.waiting[r.ID]; caller != nil {
			caller <- r
		}
		delete(c.waiting, r.ID)
		c.mu.Unlock()
	}
}

// call waits for a method's result, and decodes it into result unless that is nil.
func (c *connection) call(method string, arguments, result any) error {
	answer := make(chan response, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = answer
	c.mu.Unlock()
	// An encoder writes once, so requests do not mix.
	if err := json.NewEncoder(c.conn).Encode(object{"method": method, "params": []any{arguments}, "id": id}); err != nil {
		return err
	}
	select {
	case r := <-answer:
		return r.decode(result)
	case <-c.broken:
		if len(answer) > 0 { // the last reply came with the end
			return (<-answer).decode(result)
		}
		return c.err
	}
}

func (r response) decode(result any) error {
	switch {
	case r.Error != "":
		return errors.New(r.Error)
	case result == nil:
		return nil
	}
	return json.Unmarshal(r.Result, result)
}
