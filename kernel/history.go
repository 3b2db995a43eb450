package kernel

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/session"
)

const (
	maxHistoryBytes = 32 << 20
	// thisSession is the only session: history is not saved across restarts.
	thisSession = 1
)

type entry struct {
	line          int
	input, output string
}

func (e entry) size() int { return len(e.input) + len(e.output) + 64 }

// A history holds the latest cells, oldest first.
type history struct {
	entries []entry
	bytes   int
}

func (h *history) add(e entry) {
	h.entries = append(h.entries, e)
	for h.bytes += e.size(); h.bytes > maxHistoryBytes; h.entries = h.entries[1:] {
		h.bytes -= h.entries[0].size()
		h.entries[0] = entry{}
	}
}

// latest returns the last n entries that match, oldest first.
func (h *history) latest(n int, match func(entry) bool) (found []entry) {
	for _, e := range slices.Backward(h.entries) {
		if len(found) < n && match(e) {
			found = append(found, e)
		}
	}
	slices.Reverse(found)
	return found
}

type historyRequest struct {
	Access               string `json:"hist_access_type"`
	Output, Unique       bool
	Session, Start, Stop int
	N                    int
	Pattern              string
}

// matcher returns the test for the entries asked for, to be applied newest
// first. As in IPython, session 0 is the current one, a range leaves out its
// stop, and negative lines count back from next.
func (q historyRequest) matcher(next int) (func(entry) bool, error) {
	switch q.Access {
	case "tail":
		return func(entry) bool { return true }, nil
	case "range":
		if q.Start < 0 {
			q.Start += next
		}
		if q.Stop <= 0 {
			q.Stop += next
		}
		return func(e entry) bool {
			return (q.Session == 0 || q.Session == thisSession) && q.Start <= e.line && e.line < q.Stop
		}, nil
	case "search":
		wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
		glob, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(q.Pattern)) + "$")
		seen := map[string]bool{}
		return func(e entry) bool {
			repeated := q.Unique && seen[e.input]
			seen[e.input] = true
			return !repeated && glob.MatchString(e.input)
		}, err
	}
	return nil, fmt.Errorf("hist_access_type is %q, not tail, range or search", q.Access)
}

func (k *kernel) recall(_ context.Context, req *request) (object, *session.Error) {
	query := historyRequest{Access: "range", N: math.MaxInt, Pattern: "*"}
	if err := req.parse(&query); err != nil {
		return nil, err
	}
	match, err := query.matcher(k.count + 1)
	if err != nil {
		return nil, newError("BadRequest", err.Error())
	}
	rows := [][]any{}
	for _, e := range k.history.latest(query.N, match) {
		var cell any = e.input
		if query.Output {
			cell = []string{e.input, e.output}
		}
		rows = append(rows, []any{thisSession, e.line, cell})
	}
	return object{"history": rows}, nil
}
