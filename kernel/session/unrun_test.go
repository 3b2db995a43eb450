package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMissingNameLeadsToTheCellsThatHaveNotRun(t *testing.T) {
	const saved = `{"cells": [
		{"cell_type": "markdown", "source": "prose := 1"},
		{"cell_type": "code", "source": ["%env A=b\n", "plot := 1\n", "func helper() {}"]},
		{"cell_type": "code", "source": "ran := nowhere"}]}`
	dir := t.TempDir()
	file := filepath.Join(dir, "work.ipynb")
	t.Setenv("JPY_SESSION_NAME", file)
	n := newNotebookIn(t, dir)
	failure := func(code string) string {
		out := &outputs{}
		n.execute(code, out)
		return out.everything()
	}
	if got := failure("helper()"); !strings.Contains(got, "No code has run since the kernel started") {
		t.Errorf("without a file, a fresh kernel gives\n%s", got)
	}
	if err := os.WriteFile(file, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	got := failure("helper()\nprintln(plot, plot)")
	const advice = "has not run declares helper, plot. Run the cells above"
	if strings.Count(got, advice) != 1 || strings.Contains(got, "package") {
		t.Errorf("names of a cell that has not run give\n%s", got)
	}
	failure("ran := nowhere")
	if got := failure("ran + prose"); strings.Contains(got, "not run") || strings.Contains(got, "No code") {
		t.Errorf("other names give\n%s", got)
	}
}
