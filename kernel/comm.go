package kernel

import (
	"context"
	"encoding/json"

	"github.com/bvtlab/bvtlab/kernel/session"
)

type commContent struct {
	ID     string `json:"comm_id"`
	Target string `json:"target_name"`
}

// trackComm notes the comms that cells open and either side closes.
func (k *kernel) trackComm(m session.Message) {
	var comm commContent
	if m.Type == "comm_msg" || json.Unmarshal(m.Content, &comm) != nil {
		return
	}
	if m.Type == "comm_open" {
		k.comms.Store(comm.ID, comm.Target)
	} else {
		k.comms.Delete(comm.ID)
	}
}

func (k *kernel) commInfo(_ context.Context, req *request) (object, *session.Error) {
	var want commContent
	if err := req.parse(&want); err != nil {
		return nil, err
	}
	comms := object{}
	for id, target := range k.comms.Range {
		if want.Target == "" || want.Target == target {
			comms[id.(string)] = object{"target_name": target}
		}
	}
	return object{"comms": comms}, nil
}

// refuseComm closes a comm that a client opens: the kernel has no targets.
func (k *kernel) refuseComm(_ context.Context, req *request) (object, *session.Error) {
	var comm commContent
	if err := req.parse(&comm); err != nil {
		return nil, err
	}
	k.publish(req, message("comm_close", object{"comm_id": comm.ID, "data": object{}}))
	return nil, nil
}

// deliver hands a client's comm_msg or comm_close to the code that opened the comm.
func (k *kernel) deliver(ctx context.Context, req *request) (object, *session.Error) {
	var comm commContent
	if err := req.parse(&comm); err != nil {
		return nil, err
	}
	if _, open := k.comms.Load(comm.ID); !open {
		return nil, nil
	}
	m := session.Message{Type: req.Header.Type, Content: req.Content, Metadata: req.Metadata}
	k.trackComm(m)
	front := k.newFrontend(req, false)
	err := protect(func() *session.Error { return k.engine.Deliver(ctx, m, k.stage.Wrap(front)) })
	front.finish(ctx)
	if err != nil {
		k.publish(req, message("error", errorContent(err)))
	}
	return nil, err
}
