package session

import "context"

// A Session is one notebook's state. Call its methods one at a time, except
// Close, which may be called at any moment.
type Session struct{}

// New returns at once, and prepares the toolchain and the worker in the
// background. A failure to do so is reported by each Execute.
func New(Config) *Session { return &Session{} }

// Execute runs a cell and returns nil if it succeeds. Cancelling ctx
// interrupts the cell, and Execute then returns within a second.
func (s *Session) Execute(ctx context.Context, req Request) *Error { return nil }

// Evaluate returns the display of one expression.
func (s *Session) Evaluate(ctx context.Context, expr string) (Bundle, *Error) { return nil, nil }

// Deliver hands a comm_msg or comm_close to the code that opened the comm, and
// waits for its handler, which is interruptible like a cell.
func (s *Session) Deliver(ctx context.Context, m Message, front Frontend) *Error { return nil }

// Complete lists completions at a byte offset.
func (s *Session) Complete(ctx context.Context, code string, cursor int) Completion {
	return Completion{Start: cursor, End: cursor}
}

// Inspect describes the name at a byte offset; nil means nothing was found.
func (s *Session) Inspect(ctx context.Context, code string, cursor int) Bundle { return nil }

// IsComplete returns "complete", "incomplete" or "invalid", and for incomplete
// code the indent of the next line.
func IsComplete(code string) (status, indent string) { return "complete", "" }

// Close ends the worker and its children and removes temporary files.
func (s *Session) Close() error { return nil }
