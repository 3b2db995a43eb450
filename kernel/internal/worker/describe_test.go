package worker

import (
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"
)

type hangs struct{ n int }

func (hangs) String() string { select {} }

func TestDescribe(t *testing.T) {
	type node struct {
		name string
		next *node
	}
	ring := &node{name: "a"}
	ring.next = ring
	var nothing error
	ids := declare(t, &hangs{1}, &ring, new(map[string]any{"b": 0.5, "a": []bool{true}}), new(time.Minute),
		new(errors.New("failed")), new(big.NewInt(12)), &nothing, new(make(chan int)), new(make([]int8, 1e6)))
	want := []string{
		"{1}", "&{a …}", "map[a:[true] b:0.5]", "1m0s", "failed", "12", "<nil>", "chan",
		"[" + strings.Repeat("0 ", mostParts) + "…]",
	}
	if got := describe(t.Context(), ids); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
