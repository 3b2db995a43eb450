package kernel

import (
	"context"
	"os"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/controls"
	"github.com/bvtlab/bvtlab/kernel/session"
)

// newPanels learns about the client from the environment that its server gave the kernel.
func newPanels() *controls.Panels {
	_, voila := os.LookupEnv("VOILA_PREHEAT") // "True" or "False"
	return &controls.Panels{Notebook: os.Getenv("JPY_SESSION_NAME"), Dashboard: voila}
}

func (k *kernel) commInfo(_ context.Context, req *request) (object, *session.Error) {
	var want struct {
		Target string `json:"target_name"`
	}
	if err := req.parse(&want); err != nil {
		return nil, err
	}
	return k.panels.Comms(want.Target), nil
}

// comm serves a client's comm_open, comm_msg or comm_close, and has the worker
// draw the frame that it may call for.
func (k *kernel) comm(ctx context.Context, req *request) (object, *session.Error) {
	client := controls.Client{Session: req.Header.Session, Send: func(m session.Message) { k.publish(req, m) }}
	draw, malformed := k.panels.Receive(session.Message{Type: req.Header.Type, Content: req.Content}, client)
	if malformed != nil {
		return nil, newError("BadRequest", "malformed "+req.Header.Type+": "+malformed.Error())
	}
	if draw == nil {
		return nil, nil
	}
	front := k.newFrontend(req, false)
	err := protect(func() *session.Error { return k.engine.Deliver(ctx, *draw, k.panels.Wrap(front, client.Session)) })
	front.finish(ctx)
	if err != nil {
		k.publish(req, message("error", errorContent(err)))
	}
	return nil, err
}
