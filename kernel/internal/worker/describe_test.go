package worker

import (
	"errors"
	"math/big"
	"net/url"
	"regexp"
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

func TestDescribeFormatsNothingHuge(t *testing.T) {
	const tooLong = "(too long to show)"
	huge, long := new(big.Int).Lsh(big.NewInt(1), 1<<26), strings.Repeat("a", 1<<16)
	third := new(big.Float).SetPrec(1<<20).Quo(big.NewFloat(1), big.NewFloat(3))
	for i, c := range []struct {
		value any
		want  string
	}{
		{huge, tooLong},
		{*huge, tooLong},
		{new(big.Rat).SetInt(huge), tooLong},
		{new(big.Float).SetMantExp(big.NewFloat(1), -1e7), tooLong},
		{new(big.Float).SetMantExp(big.NewFloat(1), 1e9), tooLong},
		{third, tooLong},
		{&url.URL{User: url.User(long)}, tooLong},
		{time.Unix(0, 0).In(time.FixedZone(long, 0)), tooLong},
		{errors.New(long), long[:mostBytes]},
		{regexp.MustCompile(long), long[:mostBytes]},
		{*big.NewInt(12), "12"},
		{(*big.Int)(nil), "<nil>"},
		{big.NewRat(1, 3), "1/3"},
		{big.NewFloat(1.23456789012e-300), "1.23456789012e-300"},
		{url.URL{Scheme: "file", Path: "/a"}, "file:///a"},
		{time.Unix(0, 0).UTC(), "1970-01-01 00:00:00 +0000 UTC"},
	} {
		if got := describe(t.Context(), declare(t, &c.value))[0]; got != c.want {
			t.Errorf("value %d, a %T: got %q, want %q", i, c.value, got, c.want)
		}
	}
}
