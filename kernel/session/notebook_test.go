package session_test

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/kernel/session"
)

// cellLimit allows for a cold cache on a busy machine.
const cellLimit = 150 * time.Second

// TestMain runs more tests at once than there are processors, since many wait for a sleep or an interrupt.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))) // the command line overrides it
	m.Run()
}

// A notebook is a session in a folder of its own.
type notebook struct {
	*session.Session
	t     testing.TB
	dir   string
	count int
}

func newNotebook(t testing.TB) *notebook { return newNotebookIn(t, t.TempDir()) }

func newNotebookIn(t testing.TB, dir string) *notebook {
	if testing.Short() {
		t.Skip("needs a compiler and a worker")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	n := &notebook{t: t, dir: dir}
	n.Session = session.New(session.Config{Sources: os.DirFS(root), Dir: dir, Progress: func(string) {}})
	t.Cleanup(func() {
		if err := n.Close(); err != nil {
			t.Error(err)
		}
	})
	return n
}

func (n *notebook) execute(code string, out *outputs) {
	ctx, cancel := context.WithTimeout(context.Background(), cellLimit)
	defer cancel()
	out.interrupt = cancel
	if out.fromStart {
		time.AfterFunc(out.interruptAfter, cancel)
	}
	n.count++
	request := session.Request{Code: code, Count: n.count, AllowInput: out.answers != nil, Frontend: out}
	out.failure = n.Execute(ctx, request)
}

// run runs a cell that must succeed, and returns what it shows.
func (n *notebook) run(code string) string {
	n.t.Helper()
	out := &outputs{}
	n.execute(code, out)
	if out.failure != nil {
		n.t.Fatalf("%s\n\nfails:\n\n%s", code, out.everything())
	}
	return strings.TrimSpace(out.shown())
}

// startSignal is printed by a cell that is to be interrupted.
const startSignal = "(started)"

// outputs is a session.Frontend that records.
type outputs struct {
	answers []string
	// interruptAfter counts from the start signal, or with fromStart from the request.
	interruptAfter time.Duration
	fromStart      bool
	interrupt      func()
	failure        *session.Error

	mu          sync.Mutex
	stdout, all strings.Builder
	mimeTypes   []string
}

func (o *outputs) Stream(name, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.all.Len() > 1<<24 {
		return
	}
	o.all.WriteString(text)
	if name == "stdout" {
		o.stdout.WriteString(text)
	}
	if strings.Contains(text, startSignal) {
		time.AfterFunc(o.interruptAfter, o.interrupt)
	}
}

func (o *outputs) Publish(m session.Message) {
	var content struct{ Data map[string]any }
	if m.Type != "execute_result" && m.Type != "display_data" || json.Unmarshal(m.Content, &content) != nil {
		return
	}
	text, _ := content.Data["text/plain"].(string)
	o.Stream("stdout", text+"\n")
	o.mu.Lock()
	defer o.mu.Unlock()
	for mimeType := range content.Data {
		o.mimeTypes = append(o.mimeTypes, mimeType)
	}
}

func (o *outputs) Page(text string) { o.Stream("page", text) }

func (o *outputs) Input(ctx context.Context) (string, error) {
	if len(o.answers) == 0 {
		o.Stream("stderr", "(one prompt too many)")
		return "", io.EOF
	}
	line := o.answers[0]
	o.answers = o.answers[1:]
	if line == "" {
		<-ctx.Done()
	}
	return line, ctx.Err()
}

// shown returns standard output and the text of displays.
func (o *outputs) shown() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.stdout.String()
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// everything adds standard error, pages and the traceback.
func (o *outputs) everything() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failure == nil {
		return o.all.String()
	}
	return o.all.String() + colours.ReplaceAllString(strings.Join(o.failure.Traceback, "\n"), "")
}
