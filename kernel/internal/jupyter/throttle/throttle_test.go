package throttle

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/kernel/internal/jupyter/wire"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/relay"
)

// A page is what a browser shows behind a Jupyter server with default limits.
type page struct {
	t        *testing.T
	mu       sync.Mutex
	recent   []cost
	bytes    int
	messages int
	streams  map[string][]byte
	displays []string
	updated  string
	last     string // message type
}

func (p *page) receive(m relay.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var content struct {
		Name, Text string
		Data       map[string]string
	}
	if err := json.Unmarshal(m.Content, &content); err != nil {
		p.t.Errorf("%s: %v", m.Type, err)
	}
	c := cost{at: time.Now()}
	p.last = m.Type
	switch m.Type {
	case "stream":
		c.text = len(m.Content) + 700
		p.streams[content.Name] = append(p.streams[content.Name], content.Text...)
		if strings.ContainsRune(content.Text, utf8.RuneError) {
			p.t.Error("a character was split")
		}
	case "display_data":
		p.displays = append(p.displays, content.Data["text/plain"])
	case "update_display_data":
		p.updated = content.Data["text/plain"]
	case "clear_output":
		p.displays, p.streams = nil, map[string][]byte{}
	}
	p.messages++
	p.recent, p.bytes = append(p.recent, c), p.bytes+c.text
	for c.at.Sub(p.recent[0].at) >= 3*time.Second {
		p.recent, p.bytes = p.recent[1:], p.bytes-p.recent[0].text
	}
	if len(p.recent) > 3000 || p.bytes > 3_000_000 {
		p.t.Errorf("the server would drop output: %d messages, %d bytes in 3 s", len(p.recent), p.bytes)
	}
}

func (p *page) text(name string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.streams[name])
}

// simulate runs a test on a fake clock.
func simulate(t *testing.T, test func(*testing.T, *Output, *page)) {
	synctest.Test(t, func(t *testing.T) {
		p := &page{t: t, streams: map[string][]byte{}}
		test(t, New(p.receive), p)
	})
}

func display(msgType string, text any) relay.Message {
	return relay.Message{Type: msgType, Content: wire.JSON(map[string]any{
		"data": map[string]string{"text/plain": fmt.Sprint(text)}, "transient": map[string]string{"display_id": "d"},
	})}
}

func TestOrdinaryOutputIsPrompt(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		o.Stream("stdout", "a")
		if got := p.text("stdout"); got != "a" {
			t.Errorf("the first output waits: %q", got)
		}
		o.Stream("stdout", "b")
		o.Stream("stdout", "c")
		time.Sleep(2 * batchGap)
		if got := p.text("stdout"); got != "abc" || p.messages != 2 {
			t.Errorf("%q in %d messages, want abc in 2", got, p.messages)
		}
		o.Stream("stdout", "d")
		start := time.Now()
		o.Flush(t.Context())
		if got := p.text("stdout"); got != "abcd" || time.Since(start) != 0 {
			t.Errorf("Flush gave %q after %v", got, time.Since(start))
		}
		o.Stream("stdout", "e")
		time.Sleep(time.Second)
		if got := p.text("stdout"); got != "abcde" {
			t.Errorf("a goroutine's later output is lost: %q", got)
		}
	})
}

func TestNothingIsLostBelowTheLimits(t *testing.T) {
	pieces := []string{"x", "line\n", "σ²😀", "\x01\"", strings.Repeat("é€", 800)}
	for _, seed := range []uint64{0, 2} {
		simulate(t, func(t *testing.T, o *Output, p *page) {
			r := rand.New(rand.NewPCG(seed, 0))
			want, displays := map[string]*strings.Builder{"stdout": {}, "stderr": {}}, 0
			for range 4000 {
				name, text := []string{"stdout", "stderr"}[r.IntN(2)], pieces[r.IntN(len(pieces))]
				o.Stream(name, text)
				want[name].WriteString(text)
				if r.IntN(3) < int(seed) {
					o.Publish(display("display_data", displays))
					displays++
				}
				if r.IntN(100) == 0 {
					time.Sleep(time.Duration(r.IntN(50)) * time.Millisecond)
				}
			}
			o.Flush(t.Context())
			for name, text := range want {
				if got := p.text(name); got != text.String() {
					t.Errorf("seed %d: %s differs: %d bytes, want %d", seed, name, len(got), text.Len())
				}
			}
			if len(p.displays) != displays {
				t.Errorf("seed %d: %d displays, want %d", seed, len(p.displays), displays)
			}
		})
	}
}

// checkCut checks that what is shown and what is said to be left out add up.
func checkCut(t *testing.T, p *page, written int) {
	t.Helper()
	out := p.text("stdout")
	note := fmt.Sprintf("[%d bytes of output were left out", written-len(out))
	if !strings.Contains(p.text("stderr"), note) || !strings.HasSuffix(out, "\nthe end\n") {
		t.Errorf("stderr is %q, want %q; stdout ends in %q", p.text("stderr"), note, out[len(out)-20:])
	}
}

var lines = strings.Repeat("a line of σ\n", 5000)

func TestTooMuchTextIsCutWithoutWaiting(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		start := time.Now()
		for range 2000 {
			o.Stream("stdout", lines)
		}
		o.Stream("stdout", "the end\n")
		o.Publish(display("display_data", "figure"))
		o.Publish(display("execute_result", 1))
		o.Flush(t.Context())
		checkCut(t, p, 2000*len(lines)+len("the end\n"))
		if len(p.displays) != 1 || p.last != "execute_result" || time.Since(start) != 0 {
			t.Errorf("%d displays, %s last, after %v", len(p.displays), p.last, time.Since(start))
		}
	})
}

func TestInterruptEndsTheWaitForTheServer(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		for range 200 {
			o.Stream("stdout", lines)
		}
		o.Stream("stdout", "the end\n")
		o.Publish(display("execute_result", 1))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		o.Flush(ctx)
		checkCut(t, p, 200*len(lines)+len("the end\n"))
		if p.last != "execute_result" || time.Since(start) != time.Second {
			t.Errorf("%s last, after %v", p.last, time.Since(start))
		}
	})
}

func TestAnEndlessPrinterSparesTheBrowser(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		for range 400 { // 5 MB a second
			o.Stream("stdout", lines)
			time.Sleep(13 * time.Millisecond)
		}
		o.Flush(t.Context())
		if shown := len(p.text("stdout")); shown > 1<<20 || p.messages > 15 {
			t.Errorf("%d bytes in %d messages", shown, p.messages)
		}
	})
}

func TestTextCatchesUpWhenTheCellGoesQuiet(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		o.Stream("stdout", strings.Repeat(lines, 20))
		time.Sleep(time.Second)
		if shown := len(p.text("stdout")); shown != 20*len(lines) {
			t.Errorf("%d bytes, want %d", shown, 20*len(lines))
		}
	})
}

func TestTooManyDisplaysAreCut(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		for i := range 2 * maxDisplays {
			o.Publish(display("display_data", i))
			time.Sleep(10 * time.Microsecond)
		}
		o.Flush(t.Context())
		note := fmt.Sprintf("[%d displays were left out", 2*maxDisplays-len(p.displays))
		if len(p.displays) < 1000 || len(p.displays) > maxDisplays || !strings.Contains(p.text("stderr"), note) {
			t.Errorf("%d displays, and %q", len(p.displays), p.text("stderr"))
		}
	})
}

func TestAnimationsAreThinnedAndEndRight(t *testing.T) {
	const frames = maxDisplays + 100
	for name, draw := range map[string]func(*Output, int){
		"update": func(o *Output, i int) { o.Publish(display("update_display_data", i)) },
		"clear": func(o *Output, i int) {
			o.Publish(relay.Message{Type: "clear_output", Content: []byte(`{"wait":true}`)})
			o.Publish(display("display_data", i))
		},
	} {
		simulate(t, func(t *testing.T, o *Output, p *page) {
			for i := range frames + 1 {
				draw(o, i)
				time.Sleep(100 * time.Microsecond)
			}
			o.Flush(t.Context())
			shown := p.updated + strings.Join(p.displays, ",")
			if shown != fmt.Sprint(frames) || p.messages > 1000 || p.text("stderr") != "" {
				t.Errorf("%s: shows %q after %d messages; stderr %q", name, shown, p.messages, p.text("stderr"))
			}
		})
	}
}

func TestFlushDoesNotWaitForLaterOutput(t *testing.T) {
	simulate(t, func(t *testing.T, o *Output, p *page) {
		for range 50 {
			o.Stream("stdout", lines)
		}
		done := make(chan struct{})
		go func() {
			defer close(done)
			for range 45 {
				time.Sleep(100 * time.Millisecond)
				o.Stream("stdout", lines)
			}
		}()
		start := time.Now()
		o.Flush(t.Context())
		if waited := time.Since(start); waited > windowSpan {
			t.Errorf("Flush took %v", waited)
		}
		p.mu.Lock()
		p.recent, p.bytes = nil, 0 // the idle status
		p.mu.Unlock()
		<-done
		time.Sleep(time.Minute)
		if got := len(p.text("stdout")); got != 95*len(lines) {
			t.Errorf("%d bytes, want %d", got, 95*len(lines))
		}
	})
}
