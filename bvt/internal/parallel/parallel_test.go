package parallel

import (
	"context"
	"errors"
	"testing"
)

func TestFactoriseDoesNotOutwaitItsContext(t *testing.T) {
	ran := false
	if err := Factorise(t.Context(), 1000, func() { ran = true }); err != nil || !ran {
		t.Errorf("ran: %v, with the error %v", ran, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := Factorise(ctx, 1000, func() { cancel(); <-t.Context().Done() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled factorisation gives %v", err)
	}
}
