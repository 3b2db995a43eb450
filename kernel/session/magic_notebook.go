package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bvtlab/bvtlab/internal/celltext"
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
	r.front.printf("A cell holds Go: imports, declarations and statements in any mix. These lines are not Go:\n\n%s", columns(rows))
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

func oneLine(text string) string {
	const width = 60
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > width {
		line = append(line[:width-1], '…')
	}
	return string(line)
}

func (r *run) get(segment celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	return r.builder.Get(r.ctx, celltext.Fields(segment.Text), r.progress)
}

func (r *run) reset(celltext.Segment) error {
	if err := r.ready(); err != nil {
		return err
	}
	r.stopWorker()
	r.scope, r.ran = scope.New(r.fset), nil
	r.start()
	return nil
}

func (r *run) replay(celltext.Segment) error {
	if len(r.ran) == 0 {
		return errors.New("no Go code has run since the start or the last %reset")
	}
	for _, earlier := range slices.Clone(r.ran) {
		code, err := syntax.Parse(r.fset, earlier.text, earlier.start)
		if err != nil {
			return err
		}
		code.Quiet = true
		if _, err := r.runCode(code); err != nil {
			return err
		}
	}
	r.front.printf("Ran %d earlier cells again.\n", len(r.ran))
	return nil
}
