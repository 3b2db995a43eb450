package worker

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/display"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

func installHooks() {
	hooks.Type = announceType
	hooks.Version = version
	hooks.Begin = begin
	hooks.Declared = declared
	hooks.Result = result
	hooks.Unread = unread
	hooks.Context = func() context.Context { return current().ctx }
	hooks.Looped = func() { obey(true) }
	hooks.Woke = func() { obey(false) }
	hooks.Recover = recoverGoroutine
	hooks.ParseFlags = parseFlags
	hooks.FlagParser = flagParser
	hooks.FreeFlag = freeFlag
	hooks.Where = where
	hooks.Flush = flush
	hooks.Exit = func(status int) { exit(status, fmt.Sprintf("os.Exit(%d)", status)) }
	hooks.Fatal = func(out hooks.Output) func(...any) { return func(v ...any) { fatal(out, fmt.Sprint(v...)) } }
	hooks.Fatalln = func(out hooks.Output) func(...any) { return func(v ...any) { fatal(out, fmt.Sprintln(v...)) } }
	hooks.Fatalf = func(out hooks.Output) func(string, ...any) {
		return func(format string, v ...any) { fatal(out, fmt.Sprintf(format, v...)) }
	}
}

// current returns the calling goroutine's task or, if it has none, the latest.
func current() *task {
	if t := owner(); t != nil {
		return t
	}
	return latest.Load()
}

func begin(stop *uint32) {
	watch(stop)
	migrate()
	current().update(func(r *control.Result) { r.Begun = true })
}

func declared(binding, variable int, pointer any) {
	remember(variable, pointer)
	current().update(func(r *control.Result) { r.Declared = append(r.Declared, binding) })
}

func result(show, endsInError bool) func(...any) {
	return func(values ...any) {
		obey(false)
		t := current()
		if endsInError {
			last := len(values) - 1
			if values[last] != nil {
				t.fail(&control.Failure{Kind: control.Error, Message: fmt.Sprint(values[last]), Stack: callers()})
				return
			}
			values = values[:last]
		}
		if show && len(values) > 0 {
			t.show(values)
		}
	}
}

// show displays the values of the last expression: on one line if all are text.
func (t *task) show(values []any) {
	outputs, texts, rich := make([]display.Output, len(values)), make([]string, len(values)), false
	for i, v := range values {
		outputs[i] = display.Render(v)
		texts[i], _ = outputs[i].Data["text/plain"].(string)
		rich = rich || len(outputs[i].Data) > 1
	}
	obey(false)
	if !rich {
		outputs = outputs[:1]
		outputs[0].Data = map[string]any{"text/plain": strings.Join(texts, " ")}
	}
	for i, o := range outputs {
		kind, content := "display_data", map[string]any{"data": o.Data, "metadata": o.Metadata}
		if i == len(outputs)-1 {
			kind, content["execution_count"] = "execute_result", t.Count
		}
		encoded, _ := json.Marshal(content) // Render returns nothing else
		relay.Send(relay.Message{Type: kind, Content: encoded})
	}
}

func unread(place, name string, err error) {
	if err != nil {
		_, _ = fmt.Fprintf(orderedStderr{}, "%s: %s is not checked: %v\n", place, name, err)
	}
}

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
		exit(0, "")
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

func where() string {
	for _, f := range callers() {
		if strings.HasPrefix(f.File, "In[") {
			return fmt.Sprintf(" at %s:%d", f.File, f.Line)
		}
	}
	return ""
}

// recoverGoroutine is deferred in the goroutines that notebook code starts.
func recoverGoroutine() {
	if value := recover(); value != nil {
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
	var f *control.Failure
	if status != 0 {
		f = &control.Failure{Kind: control.Exit, Message: message, Stack: callers()}
	}
	failFromAnywhere(f)
	select {}
}

func fatal(out hooks.Output, message string) {
	_ = out(3, message) // as log.Fatal does
	exit(1, "log.Fatal: "+strings.TrimSuffix(message, "\n"))
}
