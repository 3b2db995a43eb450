package profile

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// encoded makes a profile. A stack is its task, its milliseconds, and then its frames
// from the outermost: a line of In[1] as its number, or else a function.
func encoded(t *testing.T, stacks ...string) []byte {
	p := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "samples"}, {Type: "cpu"}}}
	for _, stack := range stacks {
		words := strings.Fields(stack)
		ms, _ := strconv.ParseInt(words[1], 10, 64)
		s := &pprof.Sample{Value: []int64{1, ms * int64(time.Millisecond)}}
		if words[0] != "-" {
			s.Label = map[string][]string{control.TaskLabel: words[:1]}
		}
		for _, word := range slices.Backward(words[2:]) {
			id := uint64(len(p.Function) + 1)
			f := &pprof.Function{ID: id, Name: word, Filename: "library.go"}
			line, err := strconv.ParseInt(word, 10, 64)
			if err == nil {
				f.Name, f.Filename = "main.fʹ3", "In[1]"
			}
			location := &pprof.Location{ID: id, Line: []pprof.Line{{Function: f, Line: line}}}
			p.Function, p.Location = append(p.Function, f), append(p.Location, location)
			s.Location = append(s.Location, location)
		}
		p.Sample = append(p.Sample, s)
	}
	var b bytes.Buffer
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestTimeGoesToLines(t *testing.T) {
	cells := diagnostics.Cells{}
	cells.Add(1, "outer()\n\tif a < b { inner() }\nslices.Sort(xs)")
	report, err := Read(encoded(t,
		"7 600 github.com/bvtlab/bvtlab/kernel/internal/worker.run main.cell 1 2 3 slices.Sort[go.shape.a/b.T]",
		"7 300 1 2 3 2 2",
		"- 100 runtime.gcBgMarkWorker runtime.gcDrain",
		"6 5000 3",
	), "7", cells)
	if err != nil {
		t.Fatal(err)
	}
	const want = `line        own  share   total  code
In[1]:3  600 ms    60%  900 ms  slices.Sort(xs)
In[1]:2  300 ms    30%  900 ms  if a < b { inner() }
         100 ms    10%  100 ms  garbage collector and scheduler
In[1]:1       0     0%  900 ms  outer()`
	if got := report.Table().String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	var graph struct {
		Boxes []struct {
			Y     string `xml:"y,attr"`
			Width string `xml:"width,attr"`
			Title string `xml:"title"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(report.FlameGraph()), &graph); err != nil {
		t.Fatal(err)
	}
	var boxes []string
	for _, b := range graph.Boxes {
		boxes = append(boxes, b.Y+" "+b.Width+" "+b.Title)
	}
	wantBoxes := []string{
		"0 809.0 90% In[1]:1 outer()", "20 809.0 90% In[1]:2 if a < b { inner() }",
		"40 809.0 90% In[1]:3 slices.Sort(xs)", "60 539.0 60% slices.Sort", "60 269.0 30% In[1]:2 if a < b { inner() }",
		"0 89.0 10% garbage collector and scheduler",
	}
	if !slices.Equal(boxes, wantBoxes) {
		t.Errorf("got %q, want %q", boxes, wantBoxes)
	}
}
