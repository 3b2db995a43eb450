package session

import (
	"errors"

	"github.com/bvtlab/bvtlab/kernel/internal/source"
)

func (r *run) export(segment source.Segment) error { return errors.ErrUnsupported }
