package display

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func TestSteps(t *testing.T) {
	for _, c := range []struct {
		got  any
		want string
	}{
		{Steps(1, 10, 4), "[1 5 9]"},
		{Steps(3, 1, -1), "[3 2 1]"},
		{Steps(-0.3, 0.3, 0.1), "[-0.3 -0.2 -0.1 0 0.1 0.2 0.3]"},
		{Steps(-1, 0, 0.01)[99], "-0.01"},
		{Steps(time.Second, 2*time.Second, time.Second), "[1s 2s]"},
		{LogSteps(1e-3, 100, 6), "[0.001 0.01 0.1 1 10 100]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestMisuseNamesItsCause(t *testing.T) {
	for want, misuse := range map[string]func(){
		"steps of 0":    func() { Steps(1, 5, 0) },
		"steps of -1":   func() { Steps(1, 5, -1) },
		"to NaN":        func() { Steps(0, math.NaN(), 1) },
		"positive ends": func() { LogSteps(0, 1, 5) },
		"has 0 values":  func() { Slider("k", nil, 1, func(int) {}) },
		"c, is not one": func() { Slider("k", []string{"a", "b"}, "c", func(string) {}) },
	} {
		func() {
			defer func() { wantAll(t, fmt.Sprint(recover()), want) }()
			misuse()
		}()
	}
}

func TestAnyValueCanBeTheStart(t *testing.T) {
	type world struct{ Truth func(float64) float64 }
	values := []any{nil, 1, "1", math.NaN(), math.Sin, math.Cos, world{math.Sin}, world{math.Cos}, &world{}, []int{1}}
	for i, start := range values {
		if got := position(values, start); got != i {
			t.Errorf("value %d is found at %d", i, got)
		}
	}
}

func TestValuesGetShortDistinctNames(t *testing.T) {
	type line struct{ Slope int }
	for want, values := range map[string][]any{
		"0.00316|12345|1e-05":       {math.Sqrt(1e-5), 12345.0, 1e-5},
		"1.0001|1.0002":             {1.0001, 1.0002},
		"line{Slope:2}|3.0°C|<nil>": {line{2}, celsius(3), nil},
		"math.Sin|strings.ToUpper":  {math.Sin, strings.ToUpper},
		"a (1)|b (2)|a (3)":         {"a", "b", "a"},
	} {
		if got := strings.Join(names(values), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
