package display

import (
	"fmt"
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
