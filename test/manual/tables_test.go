// Package manual runs the examples in the docs as the cells of a notebook.
package manual

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
	"github.com/bvtlab/bvtlab/publish"
	"github.com/bvtlab/bvtlab/publish/notebook"
)

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)\n *```")

// examples returns the blocks of Go on a page.
func examples(page string) (cells []string) {
	for _, match := range goBlock.FindAllStringSubmatch(string(bvt.Must(os.ReadFile("../../docs/"+page))), -1) {
		cells = append(cells, match[1])
	}
	return cells
}

// run runs cells in a folder, and returns what each one shows.
func run(t *testing.T, folder string, cells ...string) (shown []string) {
	t.Helper()
	book := bvt.Must(notebook.Parse([]byte(`{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": []}`)))
	for _, cell := range cells {
		book.AddCode(cell)
	}
	if err := (publish.Runner{Sources: os.DirFS("../..")}).Execute(t.Context(), book, folder); err != nil {
		t.Fatal(err)
	}
	for _, cell := range book.Cells {
		t.Log("\n" + cell.Text())
		shown = append(shown, cell.Text())
	}
	return shown
}

func TestFromAFileToPredictions(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a compiler")
	}
	folder, cells := t.TempDir(), examples("data.md")
	if err := os.CopyFS(filepath.Join(folder, "houses"), os.DirFS("../../docs/houses")); err != nil {
		t.Fatal(err)
	}
	if lines := 1 + strings.Count(cells[0], "\n"); lines >= 25 {
		t.Errorf("the analysis has %d lines", lines)
	}
	if shown := run(t, folder, cells...); !strings.Contains(shown[0], "236 rows") {
		t.Errorf("want 240 sales, less 4 with no price:\n%s", shown[0])
	}
	// The sales were drawn around 3,000 a square metre, less 0.2% for each year of
	// age, times a factor for the district and one for the type.
	want := []float64{
		3000 * 120 * math.Exp(-0.002*18) * 1.3 * 1.1,
		3000 * 65.5 * math.Exp(-0.002*63) * 0.8 * 0.9,
		3000 * 90 * math.Exp(-0.002*93),
	}
	prices := bvt.Must(bvt.Must(bvt.ReadCSV(filepath.Join(folder, "prices.csv"))).Numbers("predicted price"))
	for i := range want {
		if math.Abs(prices[i]/want[i]-1) > 0.06 {
			t.Errorf("offer %d is priced at %.0f, want about %.0f", i+1, prices[i], want[i])
		}
	}
}

// writeTrips makes a file of more than twice the memory that the recipe allows DuckDB.
const writeTrips = `
bvt.Must(db.Exec("set preserve_insertion_order = false"))
bvt.Must(db.Exec("copy (select zone, distance, 3 + 2*distance + (zone = 'west')::int + random() - 0.5 as fare " +
	"from (select ['east', 'west'][1 + i%2] as zone, 10*random() as distance " +
	"from range(40000000) t(i))) to 'trips.parquet'"))
bvt.Must(db.Exec("copy (from 'trips.parquet' limit 1000) to 'trips.csv'"))
bvt.Must(os.Stat("trips.parquet")).Size() > 2*256e6`

const everyKind = `fmt.Println(query("select 1.50::decimal(5,2) a, 4611686018427387905::hugeint b, " +
	"date '2024-01-31' c, true d, null::int e, 'x'::enum('x') f, " +
	"'00010203-0405-0607-0809-0a0b0c0d0e0f'::uuid g, count(*) h from 'trips.csv'"))`

func TestDuckDBRecipe(t *testing.T) {
	if os.Getenv("BVTLAB_LONG_TESTS") == "" {
		t.Skip("downloads DuckDB; set BVTLAB_LONG_TESTS=1")
	}
	cells := examples("sql.md")
	shown := run(t, t.TempDir(), cells[0], writeTrips, cells[1], cells[2], everyKind)
	if strings.TrimSpace(shown[1]) != "true" || strings.Count(shown[2], "20000000") != 2 {
		t.Errorf("the file is too small, or was not read whole:\n%s\n%s", shown[1], shown[2])
	}
	for term, want := range map[string]float64{"distance": 2, "zone=west": 1} {
		_, after, _ := strings.Cut(shown[3], "\n"+term)
		weight, err := strconv.ParseFloat(strings.Fields(after + " none")[0], 64)
		if err != nil || math.Abs(weight-want) > 0.02 {
			t.Errorf("the weight of %s is not %v:\n%s", term, want, shown[3])
		}
	}
	const kinds = "1.5 4611686018427387905 2024-01-31 true NA x 00010203-0405-0607-0809-0a0b0c0d0e0f 1000"
	if !strings.Contains(strings.Join(strings.Fields(shown[4]), " "), kinds) {
		t.Errorf("got\n%s\nwant %s", shown[4], kinds)
	}
}
