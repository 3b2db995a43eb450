package session

import "context"

// Complete lists completions at a byte offset.
func (s *Session) Complete(ctx context.Context, code string, cursor int) Completion {
	return Completion{Start: cursor, End: cursor}
}

// Inspect describes the name at a byte offset; nil means nothing was found.
func (s *Session) Inspect(ctx context.Context, code string, cursor int) Bundle { return nil }
