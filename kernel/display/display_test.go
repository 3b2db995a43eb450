package display

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/internal/progress"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

var _ progress.Bar = (*Bar)(nil)

// listen stands in for the worker. The function it returns takes the messages
// sent since it was last called, and the area shows what they add up to.
func listen(t *testing.T) (take func() []relay.Message, area *output.Area) {
	var mu sync.Mutex
	var sent []relay.Message
	area = &output.Area{}
	relay.Send = func(m relay.Message) {
		mu.Lock()
		defer mu.Unlock()
		sent = append(sent, m)
		area.Apply(m.Type, m.Content)
	}
	t.Cleanup(func() { relay.Send = nil })
	return func() (taken []relay.Message) {
		mu.Lock()
		defer mu.Unlock()
		taken, sent = sent, nil
		return taken
	}, area
}

func shownText(area *output.Area) string {
	var texts []string
	for _, o := range area.Outputs() {
		texts = append(texts, o.Plain())
	}
	return strings.Join(texts, "|")
}

func Example() {
	Show(7, []int{3, 9})
	Markdown("**done**")
	Slider("degree", Steps(1, 9, 1), 3, func(degree int) { fmt.Println(degree+1, "coefficients") })
	// Output:
	// 7
	// [3 9]
	// **done**
	// degree = 3
	// 4 coefficients
}

func TestViewsUpdateInPlace(t *testing.T) {
	_, area := listen(t)
	HTML("<i>gone</i>")
	Clear()
	first, _ := Live(1), Live(2)
	first.Update("one")
	if got := shownText(area); got != "one|2" {
		t.Errorf("got %q, want one|2", got)
	}
}

func TestProgressShowsOnlyLongWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		take, area := listen(t)
		work := func(steps int) *Bar {
			bar := Progress("<fit>", steps)
			for range steps {
				bar.Add(1)
				time.Sleep(time.Millisecond)
			}
			return bar
		}
		work(400).Done()
		time.Sleep(time.Hour)
		if sent := take(); len(sent) > 0 {
			t.Errorf("short work sent %d messages", len(sent))
		}

		bar := work(3000)
		time.Sleep(time.Hour)
		if sent := take(); len(sent) < 6 || len(sent) > 13 {
			t.Errorf("3 s of work and an idle hour sent %d messages", len(sent))
		}
		markup, _ := area.Outputs()[0].Form(mimeHTML)
		wantAll(t, markup, "&lt;fit&gt;", `value="3000" max="3000"`)
		bar.Done()
		if left := area.Outputs(); len(left) > 0 {
			t.Errorf("a finished bar left %v", left)
		}
	})
}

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

func TestValuesGetShortDistinctNames(t *testing.T) {
	type line struct{ Slope int }
	for want, values := range map[string][]any{
		"0.00316|12345|1e-05": {math.Sqrt(1e-5), 12345.0, 1e-5},
		"1.0001|1.0002":       {1.0001, 1.0002},
		"line{2}|3.0°C|<nil>": {line{2}, celsius(3), nil},
		"a (1)|b (2)|a (3)":   {"a", "b", "a"},
	} {
		var boxed []reflect.Value
		for _, v := range values {
			boxed = append(boxed, reflect.ValueOf(v))
		}
		if got := strings.Join(names(boxed), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSliderDrawsEveryFrameInAdvance(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	take, _ := listen(t)
	var outer []float64
	var inner []int
	Slider("λ", []float64{0.1, 1, 10}, 1.2, func(v float64) {
		outer = append(outer, v)
		Slider("k", []int{1, 2}, 2, func(k int) { inner = append(inner, k) })
	})
	if !slices.Equal(outer, []float64{1, 0.1, 10}) || !slices.Equal(inner, []int{2, 2, 2}) {
		t.Errorf("drew %v and, inside, %v", outer, inner)
	}

	take()
	Slider("n", Steps(1, 1000, 1), 2, func(int) {})
	values := make([]string, maxFrames+1)
	for _, m := range take() {
		var header output.FrameHeader
		if m.Type == output.FrameBegin && json.Unmarshal(m.Content, &header) == nil {
			values[header.Index] = header.Value
		}
	}
	if slices.Contains(values, "") || values[0] != "1" || values[1] != "2" || values[maxFrames] != "1000" {
		t.Errorf("a long slider was thinned to %v", values)
	}
}

func TestLiveSliderFollowsItsWidget(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersLive)
	take, _ := listen(t)
	var drawn []string
	Slider("fit", []string{"line", "curve"}, "curve", func(s string) { drawn = append(drawn, s) })
	var opened struct {
		ID string `json:"comm_id"`
	}
	for _, m := range take() {
		if m.Type == "comm_open" && strings.Contains(string(m.Content), "SelectionSliderModel") {
			wantAll(t, string(m.Content)+string(m.Metadata), `"_options_labels":["line","curve"]`, `"index":1`, `"version":"2.1.0"`)
			if err := json.Unmarshal(m.Content, &opened); err != nil {
				t.Fatal(err)
			}
		}
	}
	deliver := func(kind, data string) {
		relay.Receive(relay.Message{Type: kind, Content: fmt.Appendf(nil, `{"comm_id":%q,"data":%s}`, opened.ID, data)})
	}
	for _, index := range []string{"0", "2", "-1", "null", `"x"`} {
		deliver("comm_msg", `{"method":"update","state":{"index":`+index+`}}`)
	}
	take()
	deliver("comm_msg", `{"method":"request_state"}`)
	wantAll(t, string(take()[0].Content), `"method":"update"`, `"index":0`)
	deliver("comm_close", `{}`)
	deliver("comm_msg", `{"method":"update","state":{"index":1}}`)
	if !slices.Equal(drawn, []string{"curve", "line"}) {
		t.Errorf("drew %v, want the start and then the one valid move", drawn)
	}
}
