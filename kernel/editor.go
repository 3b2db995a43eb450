package kernel

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/kernel/session"
)

// editorPatience bounds how long a key press waits for the toolchain and for packages.
const editorPatience = 2 * time.Second

// parseCursor returns the code of a request and its cursor as a byte offset.
// The protocol counts code points. A cursor that is missing or past the end, as
// one counted in UTF-16 may be, is put at the end.
func parseCursor(req *request) (code string, cursor int, err *session.Error) {
	var content struct {
		Code   string
		Cursor *int `json:"cursor_pos"`
	}
	if err := req.parse(&content); err != nil {
		return "", 0, err
	}
	if content.Cursor != nil {
		points := 0
		for offset := range content.Code {
			if points >= *content.Cursor {
				return content.Code, offset, nil
			}
			points++
		}
	}
	return content.Code, len(content.Code), nil
}

func (k *kernel) complete(ctx context.Context, req *request) (object, *session.Error) {
	code, cursor, err := parseCursor(req)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, editorPatience)
	defer cancel()
	completion := k.engine.Complete(ctx, code, cursor)
	start, end := utf8.RuneCountInString(code[:completion.Start]), utf8.RuneCountInString(code[:completion.End])
	texts, types := []string{}, []object{}
	for _, m := range completion.Matches {
		texts = append(texts, m.Text)
		types = append(types, object{"start": start, "end": end, "text": m.Text, "type": m.Kind, "signature": m.Signature})
	}
	return object{
		"matches": texts, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": types},
	}, nil
}

func (k *kernel) inspect(ctx context.Context, req *request) (object, *session.Error) {
	code, cursor, err := parseCursor(req)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, editorPatience)
	defer cancel()
	data := k.engine.Inspect(ctx, code, cursor)
	content := displayContent(data)
	content["found"] = len(data) > 0
	return content, nil
}

func (k *kernel) isComplete(_ context.Context, req *request) (object, *session.Error) {
	code, _, err := parseCursor(req)
	if err != nil {
		return nil, err
	}
	status, indent := session.IsComplete(code)
	if status == "incomplete" {
		return object{"status": status, "indent": indent}, nil
	}
	return object{"status": status}, nil
}
