package tools

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/bvtlab/bvtlab/internal/toolchain"
)

// A Standby runs one command again and again, and starts each run ahead of
// need: the compiler and the linker spend a third of a cell's time starting up.
// The program waits for its input files, which are pipes.
type Standby struct {
	kit     *Kit
	inputs  []string
	command []string
	next    *run // nil if none is waiting
}

// A run is one process of a Standby.
type run struct {
	pipes []*os.File
	kill  context.CancelFunc
	done  chan struct{}
	err   error // set before done is closed
}

// NewStandby returns a Standby without a command. Release stops it.
func (k *Kit) NewStandby() *Standby {
	s := &Standby{kit: k}
	k.standbys = append(k.standbys, s)
	return s
}

// Set starts the command, in place of any earlier one. Inputs are the names,
// relative to Temp, of the files that Run will supply. All other files that the
// program reads before those must stay as they are until the next Set.
func (s *Standby) Set(inputs []string, command ...string) error {
	s.Stop()
	s.inputs, s.command = inputs, command
	for i, name := range inputs {
		path := filepath.Join(s.kit.Temp, name)
		_ = os.Remove(path) // Symlink reports one that is still there
		if err := os.Symlink("/dev/fd/"+strconv.Itoa(3+i), path); err != nil {
			return err
		}
	}
	s.next = s.start()
	return nil
}

// Run gives the waiting program the contents of its inputs, and waits for its
// end. The error is as for Kit.Run.
func (s *Standby) Run(ctx context.Context, contents ...[]byte) error {
	defer func() { s.next = s.start() }()
	if s.next == nil || s.next.ended() { // It may have been killed while it waited.
		s.Stop()
		s.next = s.start()
	}
	return s.next.finish(ctx, contents)
}

// Stop ends the waiting program.
func (s *Standby) Stop() {
	if s.next != nil {
		s.next.stop()
		s.next = nil
	}
}

func (s *Standby) start() *run {
	ctx, kill := context.WithCancel(context.Background())
	r := &run{kill: kill, done: make(chan struct{})}
	cmd := s.kit.command(ctx, s.command[0], s.command[1:]...)
	for range s.inputs {
		read, write, err := os.Pipe()
		if err != nil {
			r.err = err
			break
		}
		cmd.ExtraFiles, r.pipes = append(cmd.ExtraFiles, read), append(r.pipes, write)
	}
	go func() {
		defer close(r.done)
		defer closeAll(cmd.ExtraFiles)
		if r.err == nil {
			_, r.err = toolchain.Output(ctx, cmd, nil)
		}
	}()
	return r
}

func (r *run) finish(ctx context.Context, contents [][]byte) error {
	defer r.stop()
	for i, pipe := range r.pipes {
		go func() {
			_, _ = pipe.Write(contents[i]) // fails only if the program has ended
			_ = pipe.Close()
		}()
	}
	select {
	case <-r.done:
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *run) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *run) stop() {
	r.kill()
	<-r.done
	closeAll(r.pipes)
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
