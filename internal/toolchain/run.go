package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Command returns a command that runs a program under the toolchain's
// settings. When ctx ends, the program is killed with all that it started.
func (t *Toolchain) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	return command(ctx, t.environ, program, args...)
}

// In returns a toolchain whose programs keep their temporary files in dir,
// where they can be removed if a program is killed.
func (t *Toolchain) In(dir string) *Toolchain {
	moved := *t
	moved.environ = append(slices.Clip(t.environ), "TMPDIR="+dir, "GOTMPDIR="+dir)
	return &moved
}

func command(ctx context.Context, environ []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.Clip(environ)
	// Without a terminal, git fails where it would wait for a password.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 500 * time.Millisecond
	return cmd
}

// A RunError is the failure of a program.
type RunError struct {
	Program string
	// Output is what the program printed.
	Output string
	Err    error
}

func (e *RunError) Unwrap() error { return e.Err }

func (e *RunError) Error() string {
	if e.Output == "" {
		return fmt.Sprintf("%s: %v", e.Program, e.Err)
	}
	return e.Output
}

// Output runs cmd and returns its standard output. Each line of standard error
// goes to consume, if not nil, which returns false to have it kept for the
// error. The error is that of ctx or a *RunError.
func Output(ctx context.Context, cmd *exec.Cmd, consume func(line string) bool) ([]byte, error) {
	return output(ctx, cmd, consume, cmd.Run)
}

// WatchedOutput is Output for a program that starts others, as the go command
// does. At the cost of a shell, those too end if this process is killed.
func WatchedOutput(ctx context.Context, cmd *exec.Cmd, consume func(line string) bool) ([]byte, error) {
	return output(ctx, cmd, consume, func() error {
		if err := cmd.Start(); err != nil {
			return err
		}
		watchdog := exec.Command("/bin/sh", "-c", `read _; kill -9 -"$0"`, strconv.Itoa(cmd.Process.Pid))
		watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		// Nothing is written to the pipe, so the read ends only with this process.
		if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
			defer func() { _, _ = watchdog.Process.Kill(), watchdog.Wait() }()
		}
		return cmd.Wait()
	})
}

func output(ctx context.Context, cmd *exec.Cmd, consume func(line string) bool, run func() error) ([]byte, error) {
	var stdout bytes.Buffer
	stderr := lineFilter{consume: consume}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // ssh may leave a helper holding the pipes
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	printed := stderr.kept.String() + string(stderr.partial)
	if printed == "" {
		printed = stdout.String() // where the compiler writes its errors
	}
	return nil, &RunError{Program: filepath.Base(cmd.Path), Output: strings.TrimSpace(printed), Err: err}
}

type lineFilter struct {
	consume func(string) bool
	partial []byte
	kept    strings.Builder
}

func (f *lineFilter) Write(p []byte) (int, error) {
	f.partial = append(f.partial, p...)
	for {
		line, rest, whole := bytes.Cut(f.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		if f.consume == nil || !f.consume(string(line)) {
			f.kept.Write(f.partial[:len(line)+1])
		}
		f.partial = rest
	}
}
