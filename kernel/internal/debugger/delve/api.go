package delve

import "reflect"

// A Command lets a halted process run.
type Command string

// The commands. All but Continue follow one goroutine.
const (
	Continue Command = "continue"
	Next     Command = "next"
	Step     Command = "step"
	StepOut  Command = "stepOut"
)

// A Location is a line of source within a function.
type Location struct {
	File     string
	Line     int
	Function struct{ Name string }
}

// A Frame is one call in a goroutine's stack.
type Frame struct {
	Location
	// FrameOffset is the distance from the base of the stack, which tells calls of one function apart.
	FrameOffset int64
}

// A Thread is where a thread of the process has halted.
type Thread struct {
	Location
	GoroutineID int
	Breakpoint  *struct{ ID int }
}

// A Halt says how a command ended.
type Halt struct {
	Threads []Thread
	// StopReason is "next finished" at the end of any step.
	StopReason string
	// NextInProgress says that a step was cut short. Continue finishes it.
	NextInProgress bool
	Exited         bool
}

// FatalBreakpoints are those that Delve sets by itself, where the runtime ends the process.
var FatalBreakpoints = []int{-1, -2}

// Run returns when the process has halted again.
func (c *Client) Run(command Command, goroutine int) (Halt, error) {
	var reply struct{ State Halt }
	if command != Continue {
		if err := c.call("Command", object{"name": "switchGoroutine", "goroutineID": goroutine}, nil); err != nil {
			return Halt{}, err
		}
	}
	err := c.call("Command", object{"name": command}, &reply)
	return reply.State, err
}

// Interrupt makes a Run return, if Delve has begun one. It sends a signal, which a
// process that is halted already would keep for later.
func (c *Client) Interrupt() error {
	var reply struct{ State struct{ Running bool } }
	err := c.call("State", object{"NonBlocking": true}, &reply)
	if err != nil || !reply.State.Running {
		return err
	}
	return c.call("Command", object{"name": "halt"}, nil)
}

// CancelStep forgets a step that was cut short.
func (c *Client) CancelStep() error { return c.call("CancelNext", struct{}{}, nil) }

type object = map[string]any

// BreakAtLine sets a breakpoint in all loaded code that comes from a line, and returns its ID.
func (c *Client) BreakAtLine(file string, line int) (int, error) {
	return c.createBreakpoint(object{"file": file, "line": line})
}

// BreakAtFunction sets a breakpoint at the start of a function, and returns its ID.
func (c *Client) BreakAtFunction(name string) (int, error) {
	return c.createBreakpoint(object{"functionName": name})
}

func (c *Client) createBreakpoint(where object) (int, error) {
	var reply struct{ Breakpoint struct{ ID int } }
	err := c.call("CreateBreakpoint", object{"Breakpoint": where}, &reply)
	return reply.Breakpoint.ID, err
}

// ClearBreakpoint removes a breakpoint.
func (c *Client) ClearBreakpoint(id int) error {
	return c.call("ClearBreakpoint", object{"Id": id}, nil)
}

// Stack returns the innermost calls of a goroutine.
func (c *Client) Stack(goroutine int) ([]Frame, error) {
	const depth = 200
	var reply struct{ Locations []Frame }
	err := c.call("Stacktrace", object{"Id": goroutine, "Depth": depth}, &reply)
	return reply.Locations, err
}

// Goroutines returns the IDs of the first goroutines.
func (c *Client) Goroutines() ([]int, error) {
	const most = 1000
	var reply struct{ Goroutines []struct{ ID int } }
	err := c.call("ListGoroutines", object{"Count": most}, &reply)
	ids := make([]int, len(reply.Goroutines))
	for i, g := range reply.Goroutines {
		ids[i] = g.ID
	}
	return ids, err
}

// A Scope is a frame, counted from the innermost, in which names are looked up.
type Scope struct{ GoroutineID, Frame int }

// AnyScope serves for package variables.
var AnyScope = Scope{GoroutineID: -1}

// A Variable is a value, with as much of what it holds as was read.
type Variable struct {
	Name, Type string
	Kind       reflect.Kind
	Addr       uint64
	Flags      int
	// Base is the address of the elements of a slice or map, and 0 if that is nil.
	Base uint64
	// Value is set for numbers, strings, functions and times.
	Value string
	Len   int
	// Children are fields, elements, a map's keys and values in turn, or what a pointer or interface holds.
	Children   []Variable
	OnlyAddr   bool
	Unreadable string
}

// Shadowed reports whether an inner variable has the same name.
func (v Variable) Shadowed() bool { return v.Flags&2 != 0 }

// MaxElements of a slice or map are read.
const MaxElements = 100

var reach = object{
	"FollowPointers": true, "MaxVariableRecurse": 1, "MaxStringLen": 1000,
	"MaxArrayValues": MaxElements, "MaxStructFields": -1,
}

// Locals returns a frame's arguments and local variables.
func (c *Client) Locals(scope Scope) ([]Variable, error) {
	var reply struct{ Args, Variables []Variable }
	for _, method := range []string{"ListFunctionArgs", "ListLocalVars"} {
		if err := c.call(method, object{"Scope": scope, "Cfg": reach}, &reply); err != nil {
			return nil, err
		}
	}
	return append(reply.Args, reply.Variables...), nil
}

// Evaluate reads the value of an expression. It runs no code.
func (c *Client) Evaluate(scope Scope, expression string) (Variable, error) {
	var reply struct{ Variable Variable }
	err := c.call("Eval", object{"Scope": scope, "Expr": expression, "Cfg": reach}, &reply)
	return reply.Variable, err
}
