// Package control defines what the kernel and its worker say to each other: lines
// of JSON on two pipes and interrupts on a third, apart from the pipes that carry what cells print.
package control

import (
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/load"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// The worker's descriptors for requests, events and interrupts. An
// interrupt is the ID of the task to stop, as a uint64 in the machine's byte order.
const (
	RequestFD   = 3
	EventFD     = 4
	InterruptFD = 5
)

// TaskLabel is the profiler label that holds the ID of a goroutine's task.
const TaskLabel = "bvtlab.cell"

// A Request goes to the worker. It has one of its fields set.
type Request struct {
	Task *Task `json:",omitempty"`
	// Proceed answers an event's Wait.
	Proceed bool `json:",omitempty"`
	// Input answers an event's Prompt.
	Input *Input `json:",omitempty"`
	// Forget clears variables that nothing can reach.
	Forget []int `json:",omitempty"`
}

// A Task is work that may run the user's code. It ends with a Result.
type Task struct {
	ID int
	// Count is the execution count for the task's execute_result.
	Count      int
	AllowInput bool
	// Profile asks for a CPU profile of a cell.
	Profile bool `json:",omitempty"`
	// StopAtEnd has a cell that succeeds stop its goroutines, as an interrupt would.
	StopAtEnd bool `json:",omitempty"`

	// Place, if set, is entered first.
	Place *Place `json:",omitempty"`
	// Library is loaded and, if it is a cell, run.
	Library *load.Library `json:",omitempty"`
	// Comm is a message from the front end.
	Comm *relay.Message `json:",omitempty"`
	// Describe asks for the values of variables.
	Describe []int `json:",omitempty"`
}

// A Place is the working directory and environment of cells.
type Place struct {
	Dir string
	// Env is in bytes, as an environment need not be UTF-8.
	Env [][]byte
}

// An Input is a line that the user typed, or the end of input.
type Input struct {
	Line string
	End  bool
}

// An Event comes from the worker, after everything printed before it.
type Event struct {
	Message *relay.Message `json:",omitempty"`
	// Wait says that the worker prints nothing more until it gets Proceed.
	Wait bool `json:",omitempty"`
	// Prompt is the ID of a task that waits for standard input.
	Prompt int     `json:",omitempty"`
	Result *Result `json:",omitempty"`
	// Stray is the failure of a goroutine whose cell has ended.
	Stray *Failure `json:",omitempty"`
}

// A Result ends a task.
type Result struct {
	Task int
	// Loaded says that the task's library is loaded, and Begun that the cell began.
	Loaded, Begun bool
	// Abandoned says that the task has failed, and that its goroutines may still be at work.
	Abandoned bool `json:",omitempty"`
	// Stopped says that they were told to stop.
	Stopped bool `json:",omitempty"`
	// Declared lists the bindings that ran.
	Declared []int    `json:",omitempty"`
	Values   []string `json:",omitempty"`
	Failure  *Failure `json:",omitempty"`
	// Wall and CPU are the time that the cell's code took.
	Wall, CPU time.Duration
	// Profile is in the format of runtime/pprof.
	Profile []byte `json:",omitempty"`
	// Place is set if the task changed it.
	Place *Place `json:",omitempty"`
}

// The kinds of Failure.
const (
	Panic       = "panic"
	Error       = "error"
	Exit        = "exit"
	Interrupted = "interrupted"
	LoadError   = "load error"
)

// A Failure says why a task did not succeed.
type Failure struct {
	Kind, Message string
	// Stack starts with the innermost call.
	Stack []Frame `json:",omitempty"`
}

// A Frame is one call in a stack.
type Frame struct {
	Function, File string
	Line           int
}
