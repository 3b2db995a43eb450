// Package delve runs Delve, the Go debugger, and speaks its JSON-RPC API.
//
// Delve is a program of its own, fetched at first use, so that the kernel neither
// links it nor waits for it to initialise.
package delve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/internal/cache"
	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// lastWordsTime is how long a Delve that has failed gets to end by itself.
const lastWordsTime = 10 * time.Second

// A Client controls a Delve that is attached to one process.
type Client struct {
	rpc   *connection
	kill  context.CancelFunc
	ended chan struct{}
}

// Attach halts a process, and returns the client that controls it. It tells say
// of slow work.
func Attach(ctx context.Context, pid int, say func(string)) (*Client, error) {
	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	tools, err := toolchain.Find(ctx, store)
	if err != nil {
		return nil, err
	}
	entry, err := fetch(ctx, store, tools, say)
	if err != nil {
		return nil, err
	}
	defer entry.Release()
	// Only its owner can enter this folder. Paths in the cache may be too long for a socket.
	private, err := os.MkdirTemp("/tmp", "bvtlab-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	socket := filepath.Join(private, "delve")

	life, kill := context.WithCancel(context.Background())
	c := &Client{kill: kill, ended: make(chan struct{})}
	cmd := tools.Command(life, entry.Path(program),
		"attach", strconv.Itoa(pid), "--headless", "--check-go-version=false", "--listen", "unix:"+socket)
	var failure error
	go func() {
		defer close(c.ended)
		_, failure = toolchain.Output(life, cmd, nil)
	}()
	if err := c.connect(ctx, socket); err != nil {
		select { // Delve drops the connection before it says why it cannot attach
		case <-c.ended:
		case <-ctx.Done():
		case <-time.After(lastWordsTime):
		}
		c.stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, explain(errors.Join(failure, err))
	}
	return c, nil
}

// connect returns once Delve has attached.
func (c *Client) connect(ctx context.Context, socket string) error {
	for {
		if conn, err := net.Dial("unix", socket); err == nil {
			c.rpc = newConnection(conn)
			return c.call("ProcessPid", struct{}{}, nil)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.ended:
			return errors.New("the debugger ended")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func explain(err error) error {
	cause, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	if !strings.Contains(strings.ToLower(err.Error()), "could not attach") {
		return fmt.Errorf("starting Delve: %s", cause)
	}
	return fmt.Errorf("it cannot trace the process that runs cells (%s); "+
		"a container needs --cap-add=SYS_PTRACE, and kernel.yama.ptrace_scope must be 0 or 1", cause)
}

// Detach lets a halted process run on, without breakpoints, and ends Delve.
func (c *Client) Detach() {
	_ = c.call("Detach", struct{ Kill bool }{}, nil) // the process may have ended
	c.stop()
}

func (c *Client) stop() {
	if c.rpc != nil {
		_ = c.rpc.conn.Close()
	}
	c.kill()
	<-c.ended
}

func (c *Client) call(method string, arguments, reply any) error {
	return c.rpc.call("RPCServer."+method, arguments, reply)
}
