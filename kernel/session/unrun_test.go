package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMissingNameLeadsToTheCellsThatHaveNotRun(t *testing.T) {
	const saved = `{"nbformat": 4, "cells": [
		{"cell_type": "markdown", "source": "prose := 1"},
		{"cell_type": "code", "source": ["%env A=b\n", "plot := 1\n", "func helper() {}"]},
		{"cell_type": "code", "source": "broken := broken + 1"}]}`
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
	const advice = "has not run declares helper, plot.\nRun the cells above"
	if strings.Count(got, advice) != 1 || strings.Count(got, "undefined:") != 1 || strings.Contains(got, "package") {
		t.Errorf("names of a cell that has not run give\n%s", got)
	}
	if got := failure("println(plot, typo)"); !strings.Contains(got, "undefined: typo") {
		t.Errorf("beside such a name, a mistake gives\n%s", got)
	}
	failure("%env A=b\nplot := 1\nfunc helper() {}")
	failure("%rm helper")
	for _, code := range []string{"prose", "broken := broken + 1", "helper()"} {
		if got := failure(code); !strings.Contains(got, "undefined") || strings.Contains(got, " run") {
			t.Errorf("%s gives\n%s", code, got)
		}
	}
	if got := failure("broken"); !strings.Contains(got, "has not run declares broken") {
		t.Errorf("the name of a cell that failed gives\n%s", got)
	}
	failure("%reset")
	if got := failure("helper()"); !strings.Contains(got, "has not run declares helper") {
		t.Errorf("after %%reset, it gives\n%s", got)
	}
}
