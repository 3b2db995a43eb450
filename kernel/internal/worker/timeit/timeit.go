// Package timeit is the part of %timeit that runs in the worker.
package timeit

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// Path is the import path of this package.
const Path = "github.com/bvtlab/bvtlab/kernel/internal/worker/timeit"

const (
	runs    = 7
	runTime = 100 * time.Millisecond
	// patience bounds the time spent on slow code.
	patience = 5 * time.Second
)

// Runs yields how many times to run the code in each timed run, and then prints
// the result. Runs grow until one is long enough to time.
func Runs(yield func(loops int) bool) {
	var before, after runtime.MemStats
	var times []float64
	loops := 1
	for first := time.Now(); len(times) < runs && (times == nil || time.Since(first) < patience); {
		runtime.ReadMemStats(&before)
		start := time.Now()
		if !yield(loops) {
			return
		}
		took := time.Since(start)
		runtime.ReadMemStats(&after)
		if times == nil && took < runTime {
			loops = int(float64(loops) * min(100, max(1.2*float64(runTime)/float64(took+1), 2)))
		} else {
			times = append(times, took.Seconds()/float64(loops))
		}
	}
	slices.Sort(times)
	fmt.Printf("%s per loop (median of %d runs of %d loops, %s to %s), %d B and %d allocations per loop\n",
		Seconds(times[len(times)/2]), len(times), loops, Seconds(times[0]), Seconds(times[len(times)-1]),
		(after.TotalAlloc-before.TotalAlloc)/uint64(loops), (after.Mallocs-before.Mallocs)/uint64(loops))
}

// Seconds writes a time with three digits.
func Seconds(s float64) string {
	unit := "s"
	for _, smaller := range []string{"ms", "µs", "ns"} {
		if s < 0.9995 {
			s, unit = s*1000, smaller
		}
	}
	if s >= 999.5 {
		return strconv.FormatFloat(s, 'f', 0, 64) + " " + unit
	}
	return strconv.FormatFloat(s, 'g', 3, 64) + " " + unit
}
