package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/publish/notebook"
)

var sources = os.DirFS("..")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// write saves a notebook. A first line "//tag: NAME" tags a cell, and one that starts with "#" is Markdown.
func write(t *testing.T, path string, cells ...string) {
	t.Helper()
	type object = map[string]any
	stored := []object{}
	for _, source := range cells {
		tags := []string{}
		if rest, ok := strings.CutPrefix(source, "//tag: "); ok {
			tag, code, _ := strings.Cut(rest, "\n")
			tags, source = []string{tag}, code
		}
		cell := object{"cell_type": "markdown", "metadata": object{"tags": tags}, "source": source}
		if !strings.HasPrefix(source, "#") {
			cell["cell_type"], cell["outputs"] = "code", []object{{"output_type": "stream", "name": "stdout", "text": "old"}}
		}
		stored = append(stored, cell)
	}
	put(t, path, string(must(json.Marshal(object{"nbformat": 4, "nbformat_minor": 4, "cells": stored}))))
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// needsKernel marks a test that runs cells.
func needsKernel(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a compiler and a worker")
	}
	t.Parallel()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %.1000v", part, err)
		}
	}
}

func TestRunSavesOutputs(t *testing.T) {
	needsKernel(t)
	path := filepath.Join(t.TempDir(), "a.ipynb")
	cells := []struct {
		source, text string
		count        int
	}{
		{`view := display.Live("before")`, "after\n", 1},
		{"//tag: skip-execution\nnot Go", "old", 0},
		{" ", "", 0},
		{"//tag: raises-exception\nfmt.Println(1)\nerrors.New(\"expected\")", "1\nerror: expected\n", 2},
		{`view.Update("after"); fmt.Print(0); display.Clear(); _, err := os.Stat("a.ipynb"); err == nil`, "true\n", 3},
		{`display.Slider("k", []int{1, 2}, 2, func(k int) { fmt.Println(k * 10) })`, "k = 2\n20\n", 4},
	}
	var code []string
	for _, c := range cells {
		code = append(code, c.source)
	}
	write(t, path, code...)
	var log bytes.Buffer
	runner := Runner{Sources: sources, Log: &log}
	if err := runner.Run(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	for i, cell := range must(notebook.Read(path)).Cells {
		if got := cell.Text(); got != cells[i].text || cell.Count != cells[i].count {
			t.Errorf("cell %d has count %d and text %q, want %+v", i+1, cell.Count, got, cells[i])
		}
	}
	if !strings.Contains(log.String(), "[1/1] "+path+" ran") {
		t.Errorf("the progress was %q", &log)
	}

	first := must(os.ReadFile(path))
	if err := runner.Run(t.Context(), path); err != nil || !bytes.Equal(must(os.ReadFile(path)), first) {
		t.Errorf("a second run returned %v, or changed the file", err)
	}
}

func TestRunNamesEachFailureAndGoesOn(t *testing.T) {
	needsKernel(t)
	dir := t.TempDir()
	failing := filepath.Join(dir, "a.ipynb")
	write(t, failing, "x := 1", "x + missing", `os.WriteFile("reached", nil, 0o666)`)
	write(t, filepath.Join(dir, "b.ipynb"), `for text := strings.Repeat("x", 1<<16); ; { fmt.Print(text) }`)
	write(t, filepath.Join(dir, "c.ipynb"), "6 * 7")
	before := must(os.ReadFile(failing))
	wantError(t, Runner{Sources: sources}.Run(t.Context(), dir),
		failing+": cell 2", "undefined: missing", "b.ipynb: cell 1", "limit of 64 MiB")
	if !bytes.Equal(must(os.ReadFile(failing)), before) || len(must(os.ReadDir(dir))) != 3 {
		t.Error("the failing notebook was changed, or ran on")
	}
	if got := must(notebook.Read(filepath.Join(dir, "c.ipynb"))).Cells[0].Text(); got != "42\n" {
		t.Errorf("the last notebook shows %q", got)
	}
}

func TestTimeLimitHoldsWhateverTheTag(t *testing.T) {
	needsKernel(t)
	path := filepath.Join(t.TempDir(), "a.ipynb")
	write(t, path, "//tag: raises-exception\nfor {}")
	wantError(t, Runner{Sources: sources, Timeout: time.Second}.Run(t.Context(), path), "cell 1", "time limit of 1s")
}

func TestFailedBuildLeavesTheOldSite(t *testing.T) {
	needsKernel(t)
	dir := t.TempDir()
	path := filepath.Join(dir, "a.ipynb")
	write(t, path, `display.Slider("k", []int{1, 2}, 2, func(k int) { fmt.Println("<", k*11) })`)
	before := must(os.ReadFile(path))
	runner, site := Runner{Sources: sources, Jobs: 2}, Site{Paths: []string{dir}, Out: filepath.Join(dir, "site")}
	if err := runner.Publish(t.Context(), site); err != nil {
		t.Fatal(err)
	}
	page := must(os.ReadFile(filepath.Join(site.Out, "a.html")))
	hasFrames := bytes.Contains(page, []byte("&lt; 11")) && bytes.Contains(page, []byte("&lt; 22"))
	if !hasFrames || !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Errorf("the notebook changed, or its page lacks a frame:\n%s", page)
	}
	if found := must(find(site.Paths, allPages)); !slices.Equal(found, []file{{path, dir}}) {
		t.Errorf("with the site inside it, the folder holds %v", found)
	}

	write(t, path, "1")
	write(t, filepath.Join(dir, "b.ipynb"), `display.Slider("k", []int{1, 0}, 1, func(k int) { fmt.Print(1 / k) })`)
	wantError(t, runner.Publish(t.Context(), site), "b.ipynb: cell 1", "slider at k = 0", "divide by zero")
	if !bytes.Equal(must(os.ReadFile(filepath.Join(site.Out, "a.html"))), page) {
		t.Error("a failed build changed a page")
	}
}

func TestParametersAndOutput(t *testing.T) {
	needsKernel(t)
	dir := t.TempDir()
	path, out := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "runs", "b.ipynb")
	write(t, path, "type Mode string\nother := 1",
		"//tag: parameters\nvar mode Mode\nrate, sizes := 0.5, []int{1}\nwait, day := time.Second, time.Time{}",
		"//tag: injected-parameters\nsizes = nil",
		`fmt.Printf("%s %T %v %v %v %v", mode, rate, rate, sizes, wait, day.Weekday())`,
		`errors.New("late")`, "6 * 7")
	before := must(os.ReadFile(path))
	runner := Runner{Sources: sources, Parameters: map[string]string{
		"mode": `"; os.Exit(1); "`, "rate": "2", "sizes": "3,4", "wait": "90s", "day": "2026-03-01",
	}}
	for allowErrors, last := range map[bool]string{false: "", true: "42\n"} {
		runner.AllowErrors = allowErrors
		if err := runner.RunTo(t.Context(), path, out); (err == nil) != allowErrors {
			t.Fatalf("with AllowErrors = %t, the error is %v", allowErrors, err)
		}
		cells := must(notebook.Read(out)).Cells
		got := []string{cells[3].Text(), cells[4].Text(), cells[5].Text()}
		want := []string{`"; os.Exit(1); " float64 2 [3 4] 1m30s Sunday`, "error: late\n", last}
		if !slices.Equal(got, want) || !cells[2].HasTag("injected-parameters") || !cells[3].HasMetadata("execution") {
			t.Errorf("got %q, want %q, in\n%s", got, want, must(os.ReadFile(out)))
		}
	}

	runner.Parameters = map[string]string{"rate": "fast", "other": "2"}
	wantError(t, runner.Run(t.Context(), path),
		`parameter rate: "fast" is not a value of type float64`, `no variable "other" (it has: day, mode, rate, sizes, wait)`)
	if !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Error("the notebook was changed")
	}
	write(t, path, "1")
	wantError(t, runner.Run(t.Context(), path), `tagged "parameters"`)
}

func TestRunRefreshesMetadata(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ipynb")
	put(t, path, `{"nbformat": 4, "metadata": {"author": "kept", "widgets": {}, "language_info": {"version": "stale"}},
		"cells": [{"cell_type": "code", "metadata": {"execution": {"iopub.status.busy": "stale"}}}]}`)
	if err := (Runner{}).Run(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	wantText(t, string(must(os.ReadFile(path))), `"author": "kept"`, `"mimetype": "text/x-go"`, "!stale", "!widgets")
}

// wantText wants each part in text, or absent if it starts with "!".
func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, absent := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}
