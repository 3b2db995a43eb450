package check

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
)

func Example() {
	for _, guess := range []any{3, float32(3.001), 4.0, math.NaN(), "3", nil} {
		Exercise(func(t *T) {
			t.Near(guess, 3, 0.01, "%v is too far off.", guess)
			t.Right("it is %d.", 3)
		})
	}
	// Output:
	// Right: it is 3.
	// Right: it is 3.
	// Not yet: 4 is too far off.
	// Not yet: the answer is NaN. Is something divided by zero?
	// Not yet: the answer should be a number, and it has the type string.
	// Not yet: the answer should be a number, and it has the type <nil>.
}

func ExampleT_Whole() {
	for _, size := range []any{1e3, uint8(1), time.March, 2.5, 1001} {
		Exercise(func(t *T) { t.Right("%d", t.Whole(size, 1, 1000)) })
	}
	// Output:
	// Right: 1000
	// Right: 1
	// Right: 3
	// Not yet: choose a whole number from 1 to 1000.
	// Not yet: choose a whole number from 1 to 1000.
}

func ExampleExercise_swallowedMiss() {
	Exercise(func(t *T) {
		defer func() { _ = recover() }()
		t.That(false, "a miss counts, whoever recovers from it.")
	})
	// Output: Not yet: a miss counts, whoever recovers from it.
}

// failure returns what the cell of an exercise fails with.
func failure(judge func(*T)) (text string) {
	defer func() {
		if cause := recover(); cause != nil {
			text = fmt.Sprint(cause)
		}
	}()
	Exercise(judge)
	return ""
}

func TestWhatFailsTheCell(t *testing.T) {
	for _, c := range []struct {
		name, nbgrader, want string
		judge                func(*T)
	}{
		{"a miss", "", "", func(t *T) { t.That(false, "no") }},
		{"a panic", "", "oops", func(*T) { panic("oops") }},
		{"a graded miss", "autograde", "Not yet: no", func(t *T) { t.That(false, "no") }},
		{"a graded panic", "autograde", "oops", func(*T) { panic("oops") }},
		{"a graded answer", "autograde", "", func(t *T) { t.That(true, "no") }},
	} {
		t.Setenv("NBGRADER_EXECUTION", c.nbgrader)
		if got := failure(c.judge); got != c.want {
			t.Errorf("%s fails with %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAGradedAnswerThatEndsItsGoroutineFails(t *testing.T) {
	t.Setenv("NBGRADER_EXECUTION", "autograde")
	cause := make(chan any)
	go func() {
		defer func() { cause <- recover() }()
		Exercise(func(*T) { runtime.Goexit() })
	}()
	if got := fmt.Sprint(<-cause); !strings.Contains(got, "could not finish") {
		t.Errorf("it fails with %s", got)
	}
}

func TestAHintStaysText(t *testing.T) {
	if markup := (verdict{detail: "<b>"}).HTML(); !strings.Contains(markup, "&lt;b&gt;") {
		t.Error(markup)
	}
}
