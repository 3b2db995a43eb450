// Package session runs the cells of one notebook. The Jupyter kernel and the
// publisher both drive it.
package session

import (
	"context"
	"encoding/json"
	"io/fs"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// Config says where and with what a Session runs.
type Config struct {
	// Sources holds the files of this module that cells compile against,
	// rooted at go.mod.
	Sources fs.FS
	// Dir is the notebook's folder; empty means the current one.
	Dir string
	// Env holds KEY=value entries added to the environment of cells.
	Env []string
	// Progress, if set, is told of downloads and long builds, which otherwise
	// show in the cell that waits for them.
	Progress func(line string)
	// Tracer, if set, debugs the cells.
	Tracer Tracer
}

// A Message is a Jupyter message without its headers.
type Message = relay.Message

// A Frontend receives what a cell produces, in the order produced. Stream,
// Publish and Page are called one at a time and may block, which slows the
// cell down. Background goroutines write to the Frontend of the latest request,
// even after that request has returned.
type Frontend interface {
	// Stream receives whole UTF-8 sequences; name is "stdout" or "stderr".
	Stream(name, text string)
	// Publish receives execute_result (complete with its execution_count),
	// display_data, update_display_data, clear_output, and package output's own.
	Publish(Message)
	// Page receives help text for the pager.
	Page(text string)
	// Input asks the user for one line. It returns when ctx ends.
	Input(ctx context.Context) (string, error)
}

// A Request is one cell to run.
type Request struct {
	Code string
	// Count is the execution count, by which errors name the cell.
	Count int
	// AllowInput says whether Frontend.Input may be called.
	AllowInput bool
	Frontend   Frontend
	// Rewrite, if set, receives the text that %fmt or %load gives the cell.
	Rewrite func(text string)
}

// An Error is the failure of a cell, in the shape of Jupyter's error message.
type Error struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

func (e *Error) Error() string { return e.Name + ": " + e.Value }

// A Bundle maps MIME types to representations of one value.
type Bundle = map[string]json.RawMessage

// A Completion lists what can replace code[Start:End]. Offsets are in bytes.
type Completion struct {
	Start, End int
	Matches    []Match
}

// A Match is one completion. Kind is one of JupyterLab's completer types, such
// as "function" or "module".
type Match struct {
	Text, Kind, Signature string
}
