// Package celltest is the part of %test that runs in the worker.
package celltest

import (
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/worker/hooks"
)

// Test makes a test that cannot end the worker.
func Test(name string, f func(*testing.T)) testing.InternalTest {
	return testing.InternalTest{Name: name, F: hooks.GuardTest(f)}
}

// Benchmark makes a benchmark that cannot end the worker.
func Benchmark(name string, f func(*testing.B)) testing.InternalBenchmark {
	return testing.InternalBenchmark{Name: name, F: hooks.GuardTest(f)}
}

// defaults are the flags that %test takes, as go test names them.
var defaults = map[string]string{
	"v": "true", "run": "", "skip": "", "bench": ".", "benchtime": "1s", "benchmem": "false",
	"count": "1", "short": "false", "failfast": "false",
}

// Run runs m under the flags in args.
func Run(m *testing.M, args ...string) error {
	flags := flag.NewFlagSet("%test", flag.ContinueOnError)
	flags.Bool("cover", false, "show which statements ran") // for the usage; the kernel acts on it
	for name, value := range defaults {
		f := flag.Lookup("test." + name)
		if err := f.Value.Set(value); err != nil {
			return err
		}
		flags.Var(f.Value, name, f.Usage)
	}
	for i, arg := range args {
		args[i] = strings.Replace(arg, "-test.", "-", 1)
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return errors.New("%test takes only flags; to choose tests by name, write %test -run " + flags.Arg(0))
	}
	// This catches an exit in a library, which generated code does not see.
	if err := flag.Set("test.paniconexit0", "true"); err != nil {
		return err
	}
	status := 0
	if call := withoutExits(hooks.Context(), func() { status = m.Run() }); call != "" {
		return errors.New(call)
	}
	if status != 0 {
		return errors.New("a test failed")
	}
	return nil
}
