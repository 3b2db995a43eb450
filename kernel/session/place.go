package session

import (
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A place is the working folder and the environment of cells.
type place struct {
	dir string
	env []string
}

// enter makes a change to the place.
func (r *run) enter(change control.Place) error {
	if err := r.ready(); err != nil {
		return err
	}
	_, err := r.task(control.Task{Place: &change})
	return err
}

// move makes the change that leads from one place to another, wherever cells are now.
func (r *run) move(from, to place) error {
	var change control.Place
	if to.dir != from.dir {
		change.Dir = to.dir
	}
	for _, entry := range from.env {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains(to.env, entry) {
			change.Env = append(change.Env, []byte(name))
		}
	}
	for _, entry := range to.env {
		if !slices.Contains(from.env, entry) {
			change.Env = append(change.Env, []byte(entry))
		}
	}
	if change.Dir == "" && change.Env == nil {
		return nil
	}
	return r.enter(change)
}
