package session

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/internal/output"
	"github.com/bvtlab/bvtlab/kernel/internal/profile"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/timeit"
)

// profile also shows the profile of code that failed or was interrupted, which
// is how one finds out why a cell does not end.
func (r *run) profile(segment celltext.Segment) error {
	r.profiling = true
	o, err := r.goCode(operand(segment))
	r.profiling = false
	if o.Profile == nil {
		return err
	}
	report, readErr := profile.Read(o.Profile, strconv.Itoa(o.Task), r.front.cells)
	if readErr != nil {
		return errors.Join(err, readErr)
	}
	if report.Total == 0 {
		r.front.printf("No sample was taken: %%prun sees the CPU every 10 ms, and not the time that code waits.\n")
		return err
	}
	table := report.Table()
	table.Caption = "CPU time: " + timeit.Seconds(report.Total.Seconds())
	if o.Wall > 0 {
		table.Caption += ", wall time: " + timeit.Seconds(o.Wall.Seconds())
	}
	r.front.show(map[string]string{"text/plain": table.String(), "text/html": table.HTML()})
	graphType := "image/svg+xml"
	if format, _ := r.getenv("BVTLAB_FIGURES"); strings.EqualFold(format, "png") {
		graphType = "text/html" // which a client without SVG passes over, where an image would stop it
	}
	r.front.show(map[string]string{"text/plain": "Flame graph", graphType: report.FlameGraph()})
	return err
}

// show displays the forms of one thing, given by MIME type.
func (f *front) show(forms map[string]string) {
	content, _ := json.Marshal(map[string]any{"data": forms, "metadata": struct{}{}}) // strings always encode
	f.Publish(Message{Type: output.Display, Content: content})
}
