package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestFactoriseDoesNotOutwaitItsContext(t *testing.T) {
	ran := false
	if err := Factorise(t.Context(), 1000, func() { ran = true }); err != nil || !ran {
		t.Errorf("ran: %v, with the error %v", ran, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	endless := func() {
		cancel()
		<-t.Context().Done()
	}
	if err := Factorise(ctx, 1000, endless); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled factorisation gives %v", err)
	}
}

func brokenJob(context.Context, int) error { panic("broken") }

func TestAPanicKeepsItsStack(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", Run(t.Context(), 4, brokenJob))
	var panicked interface{ Callers() []uintptr }
	if !errors.As(err, &panicked) || err.Error() != "wrapped: panic: broken" {
		t.Fatalf("the error is %q, want one with a stack", err)
	}
	frames := runtime.CallersFrames(panicked.Callers())
	for {
		frame, more := frames.Next()
		if strings.HasSuffix(frame.Function, ".brokenJob") {
			return
		}
		if !more {
			t.Fatal("the stack lacks the function that panicked")
		}
	}
}
