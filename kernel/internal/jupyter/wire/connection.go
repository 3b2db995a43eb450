package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/earlylisten"
)

// A Connection is the content of a connection file.
type Connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Shell     int    `json:"shell_port"`
	IOPub     int    `json:"iopub_port"`
	Stdin     int    `json:"stdin_port"`
	Control   int    `json:"control_port"`
	Heartbeat int    `json:"hb_port"`
	Scheme    string `json:"signature_scheme"`
	// Key is a pointer because only an empty key, not a missing one, turns signing off.
	Key      *string `json:"key"`
	CurveKey string  `json:"curve_secretkey,omitempty"`
}

// Listeners holds one listener for each channel.
type Listeners struct {
	Shell, IOPub, Stdin, Control, Heartbeat net.Listener
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	var c Connection
	text, err := os.ReadFile(path)
	if err != nil {
		return c, fmt.Errorf("reading the connection file: %w", err)
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	switch {
	case c.Key == nil:
		return c, fmt.Errorf("connection file %s has no key", path)
	case c.CurveKey != "":
		return c, fmt.Errorf("connection file %s asks for CurveZMQ encryption, which is not supported", path)
	case min(c.Shell, c.IOPub, c.Stdin, c.Control, c.Heartbeat) <= 0:
		return c, fmt.Errorf("connection file %s does not give all five ports", path)
	}
	return c, nil
}

// Listen listens on all five addresses, or on none.
func (c Connection) Listen() (Listeners, error) {
	var all []net.Listener
	for _, port := range []int{c.Shell, c.IOPub, c.Stdin, c.Control, c.Heartbeat} {
		l, err := c.listen(port)
		if err != nil {
			for _, l := range all {
				_ = l.Close()
			}
			return Listeners{}, err
		}
		all = append(all, l)
	}
	return Listeners{all[0], all[1], all[2], all[3], all[4]}, nil
}

func (c Connection) listen(port int) (net.Listener, error) {
	if file := earlylisten.Take(port); file != nil {
		defer file.Close()
		return net.FileListener(file)
	}
	switch c.Transport {
	case "tcp", "":
		host := cmp.Or(c.IP, "127.0.0.1")
		if host == "*" {
			host = "0.0.0.0"
		}
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	case "ipc":
		return listenUnix(fmt.Sprintf("%s-%d", c.IP, port))
	}
	return nil, fmt.Errorf("transport %q is not supported: use tcp or ipc", c.Transport)
}

// listenUnix replaces the socket file of a dead kernel, and no other file.
func listenUnix(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		if conn, err := net.Dial("unix", path); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(path)
		}
	}
	l, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil { // whoever can connect can read all output
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}
