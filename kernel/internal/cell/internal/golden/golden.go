// Package golden runs the tests whose files hold cells, each followed by what it gives.
package golden

import (
	"bytes"
	"flag"
	"go/importer"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

// resultSuffix ends the name of the section that follows each cell.
const resultSuffix = " gives"

// An Importer supplies packages that need no fetching.
type Importer struct{ types.Importer }

// Resolve has nothing to do.
func (Importer) Resolve([]string) error { return nil }

// StandardLibrary imports the packages of the Go that runs the test.
var StandardLibrary = Importer{importer.Default()}

// Run checks each file in testdata. It calls newNotebook for each, and what that returns for each cell.
func Run(t *testing.T, newNotebook func() (give func(name, text string) string)) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { check(t, file, newNotebook()) })
	}
}

func check(t *testing.T, file string, give func(name, text string) string) {
	want, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	got := &txtar.Archive{Comment: want.Comment}
	for _, cell := range want.Files {
		if !strings.HasSuffix(cell.Name, resultSuffix) {
			result := txtar.File{Name: cell.Name + resultSuffix, Data: []byte(give(cell.Name, string(cell.Data)))}
			got.Files = append(got.Files, cell, result)
		}
	}
	if *update {
		if err := os.WriteFile(file, txtar.Format(got), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(txtar.Format(got), txtar.Format(want)) {
		t.Errorf("if this is right, run the test with -update:\n%s", txtar.Format(got))
	}
}
