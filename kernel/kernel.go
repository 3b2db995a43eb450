// Package kernel speaks the Jupyter protocol on behalf of a session.
package kernel

import (
	"context"
	"errors"
	"io/fs"
)

// Config says what a kernel runs with.
type Config struct {
	// Sources holds the files of this module that cells compile against.
	Sources fs.FS
	// Version is the version of bvtlab, as told to clients.
	Version string
}

// Serve runs a kernel on the sockets that a connection file names.
func Serve(ctx context.Context, connectionFile string, config Config) error {
	return errors.ErrUnsupported
}
