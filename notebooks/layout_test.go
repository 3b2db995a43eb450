package notebooks_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/notebooks"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

func TestLayout(t *testing.T) {
	eachLesson(t, func(t *testing.T, l lesson) {
		if size := must(fs.Stat(notebooks.FS, l.name)).Size(); size >= 1_000_000 {
			t.Errorf("the file has %d bytes, want under 1 MB", size)
		}
		if !strings.HasPrefix(l.Cells[0].Source, "# ") {
			t.Error("the first cell is not a title")
		}
		for _, heading := range []string{"## Recap\n", "## Exercises\n"} {
			if !strings.Contains(l.source(notebook.Markdown), heading) {
				t.Errorf("there is no %q", heading)
			}
		}
		if n := len(l.exercises(t)); n < 2 || n > 3 {
			t.Errorf("there are %d exercises, want two or three", n)
		}
		if n := len(seedLine.FindAllString(l.source(notebook.Code), -1)); n != 1 && !strings.HasPrefix(l.name, "00") {
			t.Errorf("seed is set %d times, want once", n)
		}
		for i, cell := range l.Cells {
			if id := cell.ID(); id == "" || l.index(id) != i {
				t.Errorf("cell %d has a missing or repeated id %q", i+1, id)
			}
		}
	})
}

func TestCodeIsFormatted(t *testing.T) {
	eachLesson(t, func(t *testing.T, l lesson) {
		for _, cell := range l.Cells {
			if cell.Type == notebook.Code && !cell.HasTag("raises-exception") {
				checkFormat(t, cell.ID(), cell.Source)
			}
		}
		for _, e := range l.exercises(t) {
			checkFormat(t, fmt.Sprint("solution-", e.number), e.solution)
		}
	})
}

func checkFormat(t *testing.T, id, source string) {
	t.Helper()
	for _, segment := range celltext.Split(source, nil) {
		code := strings.TrimSpace(segment.Text)
		if segment.Magic != "" || code == "" {
			continue
		}
		if formatted, err := celltext.Format(code); err != nil || strings.TrimSpace(formatted) != code {
			t.Errorf("cell %s is not as gofmt has it (%v):\n%s", id, err, formatted)
		}
	}
}

func TestAnAssignmentHasNoSolutions(t *testing.T) {
	eachLesson(t, func(t *testing.T, l lesson) {
		set := lesson{must(notebooks.Assignment(l.Notebook)), l.name}
		exercises := l.exercises(t)
		if len(set.Cells) != len(l.Cells)-len(exercises) || strings.Contains(set.source(notebook.Markdown), "<details>") {
			t.Errorf("of %d cells, it kept %d", len(l.Cells), len(set.Cells))
		}
		if points := strings.Count(string(must(set.Marshal())), `"points": 1`); points != len(exercises) {
			t.Errorf("%d cells have a point, want %d", points, len(exercises))
		}
		for _, e := range exercises {
			if !strings.Contains(set.source(notebook.Code), e.starter.Source) {
				t.Errorf("starter %d is gone", e.number)
			}
		}
	})
}

func TestAnAssignmentNeedsExercises(t *testing.T) {
	plain := must(notebook.Parse([]byte(`{"nbformat": 4, "cells": [{"cell_type": "code", "id": "check-one"}]}`)))
	if _, err := notebooks.Assignment(plain); err == nil || !strings.Contains(err.Error(), "no exercises") {
		t.Errorf("got %v", err)
	}
}
