package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/internal/grid"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/worker/control"
)

// columns aligns rows of tab-separated text.
func columns(rows []string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(w, row) // a Builder cannot fail
	}
	_ = w.Flush()
	return text.String()
}

func (r *run) help(celltext.Segment) error {
	var rows []string
	for _, m := range magics() {
		rows = append(rows, m.usage()+"\t"+m.summary)
	}
	r.front.printf("A cell holds Go: imports, declarations and statements in any mix. These lines are not Go:\n\n")
	r.front.printf("%s", columns(rows))
	return nil
}

func (r *run) who(celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	variables := r.scope.Variables()
	ids := make([]int, len(variables))
	for i, v := range variables {
		ids[i] = v.ID
	}
	result, err := r.task(control.Task{Describe: ids})
	if err != nil {
		return err
	}
	var rows []string
	for i, value := range result.Values {
		rows = append(rows, "var\t"+variables[i].Name+"\t"+oneLine(variables[i].Type)+"\t"+oneLine(value))
	}
	keywords := map[syntax.Kind]string{syntax.Func: "func", syntax.Const: "const", syntax.Type: "type"}
	for _, d := range r.scope.Declarations() {
		rows = append(rows, keywords[d.Kind]+"\t"+d.Name+"\t"+d.Start.Filename)
	}
	if rows == nil {
		rows = []string{"Nothing is declared."}
	}
	r.front.printf("%s", columns(rows))
	return nil
}

func oneLine(text string) string { return grid.OneLine(strings.Join(strings.Fields(text), " "), 60) }

func (r *run) get(segment celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	return r.builder.Get(r.ctx, celltext.Fields(segment.Text), r.progress)
}

func (r *run) goflags(segment celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	if segment.Text == "" {
		r.front.printf("%s\n", cmp.Or(strings.Join(r.builder.Flags(), " "), "No flag is set."))
		return nil
	}
	flags := slices.DeleteFunc(celltext.Fields(segment.Text), func(flag string) bool { return flag == "" })
	return r.builder.SetFlags(r.ctx, flags, r.progress)
}

func (r *run) reset(celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	r.stopWorker()
	r.scope, r.ran, r.beforeEach, r.magics = scope.New(r.fset), nil, scope.Timeline{}, nil
	r.start()
	return nil
}

func (r *run) replay(celltext.Segment) error { return r.replayAll() }

func (r *run) rm(segment celltext.Segment) error {
	names := namesIn(segment.Text)
	if len(names) == 0 {
		return usageError(segment.Magic)
	}
	return r.remove(names)
}

// namesIn splits a list at spaces and commas, up to any comment.
func namesIn(text string) []string {
	text, _, _ = strings.Cut(text, "//")
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// gonbCommand stands in for a command in GoNB's build folder, which most often
// pins a module.
func (r *run) gonbCommand(segment celltext.Segment) error {
	words := celltext.Fields(segment.Text)
	isPlainGet := len(words) > 2 && words[0] == "go" && words[1] == "get" &&
		!strings.ContainsAny(segment.Text, ";&|$<>") && !strings.HasPrefix(words[2], "-")
	if !isPlainGet {
		return errors.New("!* runs a command in GoNB's build folder, and this kernel has none: " +
			"pin a module with %get, replace one in a go.mod beside the notebook, or use ! alone")
	}
	return r.get(celltext.Segment{Text: strings.Join(words[2:], " ")})
}
