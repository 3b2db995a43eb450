package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/bvtlab/bvtlab/internal/panicked"
	"github.com/bvtlab/bvtlab/kernel/display"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

func installHooks() {
	hooks.Type = announceType
	hooks.Reloaded = announceReload
	hooks.Version = version
	hooks.Package = notePackage
	hooks.Reveals = noteRevealing
	hooks.Begin = begin
	hooks.Retype = func(fill func()) { retype(current().ctx, fill) }
	hooks.Declared = declared
	hooks.Result = result
	hooks.Unread = unread
	hooks.Context = func() context.Context { return current().ctx }
	hooks.KeepingTask = func(ctx context.Context) context.Context { return keepingTask{ctx} }
	hooks.Labels, hooks.SetLabels = profilerLabels, setProfilerLabels
	hooks.StopInLoop, hooks.StopLateInLoop = loopStop.obey, lateLoopStop.obey
	hooks.StopAfterWait, hooks.StopLate = waitStop.obey, lateStop.obey
	hooks.MustStop = lateStop.applies
	hooks.FirstAlarm, hooks.LastAlarm = firstAlarm, lastAlarm
	hooks.Quit = quit
	hooks.Leaving = isLeaving
	hooks.TooLate = isTooLate
	hooks.Input = interruptibleInput
	hooks.Warn = warn
	hooks.Started = startAfresh
	hooks.Recover = recoverGoroutine
	hooks.IteratorFailed = func() { failedIterator.Store(new(callers())) }
	hooks.Timer = timer
	hooks.ParseFlags = parseFlags
	hooks.FlagParser = flagParser
	hooks.FreeFlag = freeFlag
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
	t := current()
	addFlag(stop, t)
	if !t.update(func(r *control.Result) { r.Begun = true }) {
		runtime.Goexit() // the kernel has given the cell up, so it must fill no slot
	}
}

func declared(binding, variable int, pointer any) {
	remember(variable, pointer)
	current().update(func(r *control.Result) { r.Declared = append(r.Declared, binding) })
}

func result(show, endsInError bool) func(...any) {
	return func(values ...any) {
		hooks.StopAfterWait()
		t := current()
		if endsInError {
			last := len(values) - 1
			if values[last] != nil {
				t.fail(failure(control.Error, values[last]))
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
		if err, ok := outputs[i].Metadata[panicked.MetadataKey].(error); ok {
			t.fail(failure(control.Error, err))
			return
		}
		texts[i], _ = outputs[i].Data["text/plain"].(string)
		rich = rich || len(outputs[i].Data) > 1
	}
	hooks.StopAfterWait()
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
		warn(fmt.Sprintf("%s: %s is not checked: %v", place, name, err))
	}
}

func warn(line string) { _, _ = fmt.Fprintln(orderedStderr{}, line) }
