package debugger

import (
	"errors"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// arguments are those of all commands.
type arguments struct {
	Code, Expression string
	Source           struct{ Path string }
	Breakpoints      []struct{ Line int }
	Filters          []string

	ThreadID, FrameID, VariablesReference int
}

var commands = map[string]func(*Debugger, arguments) (object, error){
	"initialize":              (*Debugger).initialize,
	"attach":                  (*Debugger).attachOnRequest,
	"configurationDone":       func(*Debugger, arguments) (object, error) { return nil, nil },
	"disconnect":              (*Debugger).disconnect,
	"setBreakpoints":          (*Debugger).changeBreakpoints,
	"setExceptionBreakpoints": (*Debugger).changePanicStop,
	"source":                  (*Debugger).source,
	"modules":                 func(*Debugger, arguments) (object, error) { return object{"modules": []object{}}, nil },

	"continue":   resumer(delve.Continue),
	"next":       resumer(delve.Next),
	"stepIn":     resumer(delve.Step),
	"stepOut":    resumer(delve.StepOut),
	"pause":      (*Debugger).pause,
	"threads":    (*Debugger).threads,
	"stackTrace": (*Debugger).stackTrace,
	"scopes":     (*Debugger).scopes,
	"variables":  (*Debugger).variables,
	"evaluate":   (*Debugger).evaluate,

	// These are Jupyter's own.
	"debugInfo":        (*Debugger).debugInfo,
	"dumpCell":         (*Debugger).dumpCell,
	"inspectVariables": (*Debugger).inspectVariables,
}

const panicFilter = "panic"

func (d *Debugger) initialize(arguments) (object, error) {
	d.started = true
	return object{
		"supportsConfigurationDoneRequest": true,
		"supportsEvaluateForHovers":        true,
		"exceptionBreakpointFilters":       []object{{"filter": panicFilter, "label": "Panics that are not recovered"}},
	}, nil
}

// attachOnRequest fails quietly in JupyterLab. The next cell tries again, and shows why it cannot.
func (d *Debugger) attachOnRequest(arguments) (object, error) {
	d.emit("initialized", object{})
	return nil, d.attach(d.life, func(string) {})
}

func (d *Debugger) disconnect(arguments) (object, error) {
	d.detach()
	d.started, d.stopOnPanic = false, false
	clear(d.breakpoints)
	return nil, nil
}

func (d *Debugger) debugInfo(arguments) (object, error) {
	breakpoints, stopped := []object{}, []int{}
	for _, path := range slices.Sorted(maps.Keys(d.breakpoints)) {
		breakpoints = append(breakpoints, object{"source": path, "breakpoints": d.breakpointsIn(path)})
	}
	if d.stopped() {
		stopped = append(stopped, d.target.stop.goroutine)
	}
	return object{
		"isStarted": d.started, "breakpoints": breakpoints, "stoppedThreads": stopped,
		"hashMethod": hashMethod, "hashSeed": hashSeed, "tmpFilePrefix": pathPrefix, "tmpFileSuffix": pathSuffix,
		"richRendering": false, "copyToGlobals": false, "exceptionPaths": []string{},
	}, nil
}

func (d *Debugger) dumpCell(args arguments) (object, error) {
	return object{"sourcePath": d.sources.add(args.Code)}, nil
}

func (d *Debugger) source(args arguments) (object, error) {
	text, err := d.sources.read(args.Source.Path)
	return object{"content": text, "mimeType": "text/x-go"}, err
}

func (d *Debugger) changeBreakpoints(args arguments) (object, error) {
	path := args.Source.Path
	delete(d.breakpoints, path)
	for _, breakpoint := range args.Breakpoints {
		d.breakpoints[path] = append(d.breakpoints[path], breakpoint.Line)
	}
	err := d.whileHalted(func() error {
		d.target.waiting = nil // their breakpoint may be gone
		return d.setBreakpoints()
	})
	if errors.Is(err, errDetached) {
		err = nil // attaching sets them
	}
	return object{"breakpoints": d.breakpointsIn(path)}, err
}

// breakpointsIn calls each verified, since most are set before their cell is compiled.
func (d *Debugger) breakpointsIn(path string) []object {
	all := []object{}
	for _, line := range d.breakpoints[path] {
		all = append(all, object{"verified": true, "line": line, "source": object{"path": path}})
	}
	return all
}

func (d *Debugger) changePanicStop(args arguments) (object, error) {
	d.stopOnPanic = slices.Contains(args.Filters, panicFilter)
	return nil, nil
}
