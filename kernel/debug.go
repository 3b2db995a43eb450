package kernel

import (
	"context"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger"
	"github.com/bvtlab/bvtlab/kernel/session"
)

const debugRequest = "debug_request"

// startDebugger serves debug requests on a goroutine of their own, since one may
// take a minute to fetch Delve, and the rest of the control channel cannot wait.
func (k *kernel) startDebugger() {
	k.debugger = debugger.New(func(event any) { k.publish(nil, message("debug_event", event)) })
	k.debugQueue = make(chan *request, maxQueued)
	go k.each(k.debugQueue, k.serveControl)
	// A worker that stands at a breakpoint could not end.
	context.AfterFunc(k.life, k.debugger.Close)
}

// routeControl serves a request of the control channel, or queues it for the debugger.
func (k *kernel) routeControl(req *request) {
	if req.Header.Type == debugRequest && k.debugger != nil {
		k.debugQueue <- req
	} else {
		k.serveControl(req)
	}
}

func (k *kernel) debug(_ context.Context, req *request) (object, *session.Error) {
	if k.debugger == nil {
		return nil, newError("NoDebugger", `to debug, change the kernel to "Go (bvtlab, debugger)"`)
	}
	return k.debugger.Answer(req.Content), nil
}
