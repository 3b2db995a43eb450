package kernel

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/bvtlab/bvtlab/kernel/session"
)

type executeRequest struct {
	Code            string
	Silent          bool
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

func (k *kernel) execute(ctx context.Context, req *request) (object, *session.Error) {
	if k.failure.aborts(req) {
		return object{"status": "aborted"}, nil
	}
	cell := executeRequest{StoreHistory: true, StopOnError: true}
	if err := req.parse(&cell); err != nil {
		return nil, err
	}
	stored := cell.StoreHistory && !cell.Silent
	if stored {
		k.count++
	}
	if !cell.Silent {
		k.publish(req, message("execute_input", object{"code": cell.Code, "execution_count": k.count}))
	}

	front := k.newFrontend(req, cell.Silent)
	err := protect(func() *session.Error {
		// A prompt is routed by identity, so a client without one could never answer.
		allowInput := cell.AllowStdin && !req.from.Anonymous()
		return k.engine.Execute(ctx, session.Request{
			Code: cell.Code, Count: k.count, AllowInput: allowInput, Frontend: k.panels.Wrap(front, req.Header.Session),
			Rewrite: front.rewrite,
		})
	})
	pages, result := front.finish(ctx)
	if stored {
		k.history.add(entry{k.count, cell.Code, result})
	}
	if err == nil {
		return object{"payload": pages, "user_expressions": k.evaluate(ctx, cell.UserExpressions)}, nil
	}
	if !cell.Silent {
		if cell.StopOnError {
			k.failure = &failure{req, time.Now()}
		}
		k.publish(req, message("error", errorContent(err)))
	}
	return nil, err
}

func (k *kernel) evaluate(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		data, err := k.engine.Evaluate(ctx, expressions[name])
		values[name] = withStatus(displayContent(data), err)
	}
	return values
}

func displayContent(data session.Bundle) object {
	if data == nil {
		data = session.Bundle{}
	}
	return object{"data": data, "metadata": object{}}
}

// A failure is a cell that failed under stop_on_error.
type failure struct {
	cell *request
	at   time.Time // before any client could know
}

// aborts reports whether req was sent before its client could know of the
// failure. A cell can fail faster than the rest of a "run all" arrives, so
// besides what was queued this covers what the same client, by its own clock,
// sent within the time that the failed cell spent here.
func (f *failure) aborts(req *request) bool {
	if f == nil {
		return false
	}
	if req.received.Before(f.at) {
		return true
	}
	first, err1 := time.Parse(time.RFC3339Nano, f.cell.Header.Date)
	second, err2 := time.Parse(time.RFC3339Nano, req.Header.Date)
	if err1 != nil || err2 != nil || req.Header.Session != f.cell.Header.Session || second.Nanosecond() == 0 {
		return false // no clock, another clock, or one that counts whole seconds
	}
	const tick = time.Millisecond // of a browser's clock
	gap := second.Sub(first)
	return gap > 0 && gap < f.at.Sub(f.cell.received)-tick
}
