package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"runtime/debug"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/socket"
	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// A request is a verified message from a client.
type request struct {
	*wire.Message
	from     *socket.Peer
	received time.Time
}

// A handler returns the content of a reply, whose status is "ok" unless set.
type handler func(*kernel, context.Context, *request) (object, *session.Error)

var shellHandlers = map[string]handler{
	"execute_request":     (*kernel).execute,
	"complete_request":    (*kernel).complete,
	"inspect_request":     (*kernel).inspect,
	"is_complete_request": (*kernel).isComplete,
	"history_request":     (*kernel).recall,
	"comm_info_request":   (*kernel).commInfo,
	"comm_open":           (*kernel).comm,
	"comm_msg":            (*kernel).comm,
	"comm_close":          (*kernel).comm,
	"kernel_info_request": (*kernel).info,
	"shutdown_request":    (*kernel).shutdown,
}

var controlHandlers = map[string]handler{
	"kernel_info_request": (*kernel).info,
	"shutdown_request":    (*kernel).shutdown,
	debugRequest:          (*kernel).debug,
	"interrupt_request":   (*kernel).interruptOnRequest,
}

func (k *kernel) serveShell(req *request) {
	ctx, cancel := context.WithCancel(k.life)
	defer cancel()
	k.running.Store(&cancel)
	k.publishStatus(req, "busy")
	content := k.handle(ctx, req, shellHandlers)
	if req.Header.Type == "execute_request" {
		content["execution_count"] = k.count
	}
	k.finish(k.shell, req, content)
}

func (k *kernel) serveControl(req *request) {
	k.publishStatus(req, "busy")
	k.finish(k.control, req, k.handle(k.life, req, controlHandlers))
}

// handle returns the content of the reply, whatever happens to the request.
func (k *kernel) handle(ctx context.Context, req *request, handlers map[string]handler) object {
	var content object
	err := protect(func() (err *session.Error) {
		h := handlers[req.Header.Type]
		if h == nil {
			return newError("UnknownRequest", fmt.Sprintf("%s is not supported on this channel", req.Header.Type))
		}
		content, err = h(k, ctx, req)
		return err
	})
	return withStatus(content, err)
}

// finish sends the reply, if this kind of message has one, and the idle status.
func (k *kernel) finish(channel *socket.Router, req *request, content object) {
	if action, ok := strings.CutSuffix(req.Header.Type, "_request"); ok {
		frames, _ := k.codec.Encode(req.Route, action+"_reply", req.RawHeader, nil, wire.JSON(content))
		channel.Reply(req.from, frames)
	}
	k.publishStatus(req, "idle")
}

// protect turns a panic into an error, so that a bug in the kernel costs one
// request and not the notebook's variables.
func protect(f func() *session.Error) (err *session.Error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			err = newError("InternalError", fmt.Sprintf("%v (this is a bug in bvtlab; Jupyter's log has the details)", cause))
		}
	}()
	return f()
}

func newError(name, value string) *session.Error {
	return &session.Error{Name: name, Value: value}
}

// errorContent never has an empty traceback, which is all that some clients show.
func errorContent(err *session.Error) object {
	traceback := err.Traceback
	if len(traceback) == 0 {
		traceback = []string{err.Error()}
	}
	return object{"ename": err.Name, "evalue": err.Value, "traceback": traceback}
}

func withStatus(content object, err *session.Error) object {
	switch {
	case err != nil:
		content = errorContent(err)
		content["status"] = "error"
	case content == nil:
		content = object{"status": "ok"}
	case content["status"] == nil:
		content["status"] = "ok"
	}
	return content
}

// parse reads the content into v, whose fields keep their values if left out.
func (req *request) parse(v any) *session.Error {
	if err := json.Unmarshal(req.Content, v); err != nil {
		return newError("BadRequest", fmt.Sprintf("malformed %s: %v", req.Header.Type, err))
	}
	return nil
}

func (k *kernel) info(context.Context, *request) (object, *session.Error) {
	language := session.LanguageInfo()
	return object{
		"protocol_version":       wire.Version,
		"implementation":         "bvtlab",
		"implementation_version": k.version,
		"language_info":          language,
		"banner":                 fmt.Sprintf("bvtlab %s, Go %s. Type %%help for help.", k.version, language["version"]),
		"debugger":               k.debugger != nil,
		"help_links":             []object{{"text": "Go packages", "url": "https://pkg.go.dev/std"}},
	}, nil
}

func (k *kernel) interruptOnRequest(_ context.Context, req *request) (object, *session.Error) {
	if !k.meantForPredecessor(req) {
		k.interrupt()
	}
	return object{}, nil
}

// meantForPredecessor reports whether req was sent to the kernel that this one
// replaced. jupyter_client interrupts a kernel before it restarts it, and ZeroMQ
// hands what a dead kernel never took to the next one on the same port. That
// happens at once, so later requests count even if the client's clock is slow.
func (k *kernel) meantForPredecessor(req *request) bool {
	const redeliveryTime = 5 * time.Second
	sent, err := time.Parse(time.RFC3339Nano, req.Header.Date)
	return err == nil && sent.Before(k.started) && req.received.Sub(k.started) < redeliveryTime
}

// shutdown only ends the kernel's life. The reply still leaves, because serve
// waits for the request in hand before it closes the sockets.
func (k *kernel) shutdown(_ context.Context, req *request) (object, *session.Error) {
	var content struct{ Restart bool }
	if err := req.parse(&content); err != nil {
		return nil, err
	}
	reply := object{"status": "ok", "restart": content.Restart}
	k.panels.Sleep(func(m session.Message) { k.publish(req, m) })
	k.publish(req, message("shutdown_reply", reply)) // for the other clients
	k.stop()
	return reply, nil
}
