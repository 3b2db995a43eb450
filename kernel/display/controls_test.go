package display

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

func ExampleControls() {
	Controls(func(p *Panel) {
		degree := Slide(p, "degree", Steps(1, 9, 1), 3)
		penalty := Choose(p, "penalty", []string{"ridge", "lasso"}, "lasso")
		intercept := Tick(p, "intercept", true)
		seed := Press(p, "Draw a new sample")
		fmt.Println(degree, penalty, intercept, seed)
	})
	// Output:
	// degree = 3
	// penalty = lasso
	// intercept = yes
	// 3 lasso true 0
}

// framesIn reads messages as a front end does.
func framesIn(messages []relay.Message) output.Frames {
	var reader output.FrameReader
	var frames output.Frames
	for _, m := range messages {
		if frame, _ := reader.Read(m.Type, m.Content); frame != nil {
			frames = append(frames, *frame)
		} else if reader.Area != nil {
			reader.Area.Apply(m.Type, m.Content)
		}
	}
	return frames
}

func TestAStillFrameSaysHowToWakeIt(t *testing.T) {
	_, area := listen(t)
	Controls(func(p *Panel) { Show(Slide(p, "<n>", []int{1, 2}, 2) + Press(p, "again")) })
	if got := shownText(area); got != "<n> = 2|2" {
		t.Errorf("got %q", got)
	}
	line, _ := area.Outputs()[0].Form(mimeHTML)
	wantAll(t, line, "&lt;n&gt; = 2", output.WakeAdvice)
}

func TestOnlyTheOuterPanelIsDrawnInAdvance(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	listen(t)
	var outer []float64
	var inner []int
	Slider("λ", []float64{0.1, 1, 10}, 1.2, func(v float64) {
		outer = append(outer, v)
		Slider("k", []int{1, 2}, 2, func(k int) { inner = append(inner, k) })
	})
	if !slices.Equal(outer, []float64{1, 0.1, 10}) || !slices.Equal(inner, []int{2, 2, 2}) {
		t.Errorf("drew %v and, inside, %v", outer, inner)
	}
}

func TestAPageGetsEachOfferedSettingOnce(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	take, _ := listen(t)
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(1, 12), 1, 4).Draw(t, "lengths")
		start := rapid.IntRange(0, 11).Draw(t, "start")
		Controls(func(p *Panel) {
			var values []int
			for _, n := range lengths {
				values = append(values, Slide(p, "x", Steps(0, n-1, 1), start%n))
			}
			Show(values)
		})
		frames := framesIn(take())
		want := 1
		for i, c := range frames[0].Controls {
			want *= len(c.Values)
			if c.Values[c.Position] != fmt.Sprint(start%lengths[i]) {
				t.Fatalf("the first frame is at %s", frames[0].Caption())
			}
		}
		seen := map[string]bool{}
		for _, frame := range frames {
			var named []string
			for _, c := range frame.Controls {
				named = append(named, c.Values[c.Position])
			}
			if drawn := frame.Outputs[0].Plain(); drawn != fmt.Sprint(named) {
				t.Fatalf("the frame for %v shows %s", named, drawn)
			}
			seen[frame.Caption()] = true
		}
		if len(frames) != want || len(seen) != want || want > maxFrames {
			t.Fatalf("%d frames, %d of them different, for %d settings", len(frames), len(seen), want)
		}
	})
}

func TestSlidersAreThinnedFirstAndKeepTheirEnds(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	take, _ := listen(t)
	Controls(func(p *Panel) {
		Slide(p, "n", Steps(1, 1000, 1), 2)
		Choose(p, "k", Steps(1, 6, 1), 1)
		Press(p, "again")
	})
	got := fmt.Sprint(framesIn(take())[0].Controls)
	if want := "[{slider n [1 2 500 1000] 1} {choice k [1 2 3 4 5 6] 0} {button again [0 1 2 3] 0}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALivePanelDrawsWhatTheKernelAsksFor(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersLive)
	take, _ := listen(t)
	Controls(func(p *Panel) {
		presses := Press(p, "again")
		if Tick(p, "more", false) {
			Tick(p, "late", false)
		}
		Show(presses)
	})
	setting := framesIn(take())[0].Setting
	request := func() { relay.Receive(relay.Message{Type: output.DrawFrame, Content: encode(setting)}) }
	setting.Controls[0].Position = 7
	request()
	if frame := framesIn(take())[0]; frame.Outputs[0].Plain() != "7" || frame.Caption() != "again × 7, more = no" {
		t.Errorf("got %v", frame)
	}

	setting.Controls[1].Position = 1
	defer func() { wantAll(t, fmt.Sprint(recover()), `the tick box "late" is new`) }()
	request()
}

func TestValuesThatDependOnAnotherControlAreRefused(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	listen(t)
	defer func() { wantAll(t, fmt.Sprint(recover()), `the slider "k"`, "other values") }()
	Controls(func(p *Panel) {
		n := Slide(p, "n", []int{10, 100}, 10)
		Slide(p, "k", []int{1, n}, 1)
	})
}

func TestASliderMayChangeWhatItsValuesPointTo(t *testing.T) {
	t.Setenv(output.SlidersVariable, output.SlidersInAdvance)
	listen(t)
	type counter struct{ Draws int }
	counters := []*counter{{0}, {10}}
	Slider("counter", counters, counters[0], func(c *counter) { c.Draws++ })
	if counters[0].Draws != 1 || counters[1].Draws != 11 {
		t.Errorf("got %v and %v", counters[0], counters[1])
	}
}
