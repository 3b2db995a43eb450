package worker

import (
	"errors"
	"flag"
	"os"
	"runtime/pprof"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// What would end a program ends the cell.

// parseFlags ends the cell where flag.Parse would end a program.
func parseFlags() { exitOnFlagError(flagParser(flag.CommandLine)(os.Args[1:])) }

// flagParser does the same for a set of flags with flag.ExitOnError.
func flagParser(flagSet any) func([]string) error {
	set := flagSet.(*flag.FlagSet)
	return func(arguments []string) error {
		if set.ErrorHandling() != flag.ExitOnError {
			return set.Parse(arguments)
		}
		set.Init(set.Name(), flag.ContinueOnError)
		err := set.Parse(arguments)
		set.Init(set.Name(), flag.ExitOnError)
		exitOnFlagError(err)
		return nil
	}
}

func exitOnFlagError(err error) {
	if errors.Is(err, flag.ErrHelp) {
		exit(0, err.Error())
	} else if err != nil {
		exit(2, err.Error())
	}
}

func freeFlag(name string) string {
	if old := flag.CommandLine; old.Lookup(name) != nil {
		flag.CommandLine = flag.NewFlagSet(old.Name(), old.ErrorHandling())
		old.VisitAll(func(f *flag.Flag) {
			if f.Name != name {
				flag.Var(f.Value, f.Name, f.Usage)
			}
		})
	}
	return name
}

// recoverGoroutine is deferred in the goroutines that notebook code starts.
func recoverGoroutine() {
	value := recover()
	hooks.EndLocks(value != nil)
	if value != nil {
		f := panicFailure(value)
		f.Message += " (in a goroutine)"
		failFromAnywhere(f)
	}
}

// failFromAnywhere ends the calling goroutine's cell, or says what happened if
// that cell has ended. A nil failure is a success.
func failFromAnywhere(f *control.Failure) {
	t := owner()
	disown()
	switch {
	case t != nil && t.phase.Load() != running:
	case t != nil && t.fail(f):
		t.abort(f)
	case f != nil:
		send(control.Event{Stray: f})
	}
}

// exit never returns, and like os.Exit runs no deferred call.
func exit(status int, message string) {
	if before := hooks.BeforeExit.Load(); before != nil {
		(*before)(message)
	}
	var f *control.Failure
	if status != 0 {
		f = &control.Failure{Kind: control.Exit, Message: message, Stack: callers()}
	}
	hooks.EndLocks(true)
	failFromAnywhere(f)
	select {}
}

func fatal(out hooks.Output, message string) {
	_ = out(3, message) // as log.Fatal does
	exit(1, "log.Fatal: "+strings.TrimSuffix(message, "\n"))
}

// timer gives a timer's goroutine, which inherits nothing, to the task that set the timer.
func timer(f func()) func() {
	t := current()
	return hooks.Guard(func() {
		pprof.SetGoroutineLabels(t.labelled)
		if t.phase.Load() == running {
			f()
		}
	})
}
