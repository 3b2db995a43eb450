// Package relay joins package display to the worker that it runs in.
package relay

import "encoding/json"

// A Message is a Jupyter message without its headers, such as display_data,
// update_display_data or clear_output, or one of package output's own.
type Message struct {
	Type     string          `json:"type"`
	Content  json.RawMessage `json:"content"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// Send hands a message to the front end, after everything printed before it.
// It is nil outside a worker.
var Send func(Message)

// Receive handles a request from the kernel for a frame of some controls. The
// worker runs it as it runs a cell: it can print, panic and be interrupted.
var Receive func(Message)
