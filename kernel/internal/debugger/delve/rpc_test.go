package delve

import (
	"errors"
	"net"
	"net/rpc"
	"net/rpc/jsonrpc"
	"testing"
)

// Gate is served by the standard library's JSON-RPC server, as Delve's methods are.
type Gate struct{ entered, opened chan struct{} }

func (g Gate) Wait(n int, twice *int) error {
	close(g.entered)
	<-g.opened
	*twice = 2 * n
	return nil
}

func (g Gate) Open(_ int, _ *int) error {
	close(g.opened)
	return errors.New("it creaks")
}

func TestCallsOverlapAndEndWithTheConnection(t *testing.T) {
	gate, server := Gate{make(chan struct{}), make(chan struct{})}, rpc.NewServer()
	if err := server.Register(gate); err != nil {
		t.Fatal(err)
	}
	near, far := net.Pipe()
	go server.ServeCodec(jsonrpc.NewServerCodec(far))
	c, waited, twice := newConnection(near), make(chan error), 0
	go func() { waited <- c.call("Gate.Wait", 21, &twice) }()
	<-gate.entered
	if err := c.call("Gate.Open", 0, nil); err == nil || err.Error() != "it creaks" {
		t.Errorf("Open got %v", err)
	}
	if err := <-waited; err != nil || twice != 42 {
		t.Errorf("Wait got %d, %v", twice, err)
	}
	_ = far.Close() // a pipe closes without error
	if c.call("Gate.Open", 0, nil) == nil {
		t.Error("a call on a closed connection succeeded")
	}
}
