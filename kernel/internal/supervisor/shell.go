package supervisor

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// A Shell runs commands, each in a process group of its own, so that an interrupt
// ends all that the command started. What a command leaves running in the
// background ends with Close, or with this process however that dies.
type Shell struct {
	// lifeline is a pipe that nothing is written to; a watchdog waits for its end.
	lifeline, held *os.File
}

// Run runs cmd until it ends or ctx does.
func (s *Shell) Run(ctx context.Context, cmd *exec.Cmd, sink Sink) (err error) {
	if s.lifeline == nil {
		s.lifeline, s.held, err = os.Pipe()
		if err != nil {
			return err
		}
	}
	watchdog, err := s.startWatchdog(0)
	if err != nil {
		return err
	}
	group := watchdog.Process.Pid
	defer func() {
		_, _ = watchdog.Process.Kill(), watchdog.Wait()
		if next, err := s.startWatchdog(group); err == nil { // it fails if the group is empty
			go func() { _ = next.Wait() }()
		}
	}()
	stdout, stdoutEnd, err1 := os.Pipe()
	stderr, stderrEnd, err2 := os.Pipe()
	cmd.Stdout, cmd.Stderr = stdoutEnd, stderrEnd
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	err = errors.Join(err1, err2)
	if err == nil {
		err = cmd.Start()
	}
	closeAll(stdoutEnd, stderrEnd)
	if err != nil {
		closeAll(stdout, stderr)
		return err
	}
	output := newOutput(sink, stdout, stderr)
	defer output.deliver(control.Event{Result: &control.Result{}})
	defer context.AfterFunc(ctx, func() { _ = syscall.Kill(-group, syscall.SIGKILL) })()
	return cmd.Wait()
}

// startWatchdog starts a process that ends a group, or a new one, when the lifeline does.
func (s *Shell) startWatchdog(group int) (*exec.Cmd, error) {
	cmd := exec.Command("/bin/sh", "-c", "read _; kill -9 0")
	cmd.Stdin, cmd.SysProcAttr = s.lifeline, &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	return cmd, cmd.Start()
}

// Close ends the commands that still run in the background.
func (s *Shell) Close() { closeAll(s.lifeline, s.held) }
