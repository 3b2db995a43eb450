package bvt_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/bvt"
)

var awkwardTexts = rapid.OneOf(
	rapid.StringMatching(`['=+\-@a1 .,;"\n\r\t|%$(]{0,4}`),
	rapid.SampledFrom([]string{
		"NA", "?", "007", "1.50", "1,5", "1,234", "-5", "1e5", "TRUE", "true", "inf", "Total", "'Total", "kg", "2021", "2022",
		"01/02/2024", "2024-01-31", "$5", "(3)", "e\u0301",
		"a\u00a0b", "-", "Total x", "Mean", "12%", "\ufeffx", "sep=;", "=1+1", "＝1", "+4930123456", "PK\x03\x04",
	}),
)

func drawColumn[T any](t *rapid.T, name string, rows int, cells *rapid.Generator[T]) bvt.TableColumn {
	return bvt.Col(name, rapid.SliceOfN(cells, rows, rows).Draw(t, "cells"))
}

func drawAwkwardTable(t *rapid.T) bvt.Table {
	numbers := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), 1.234, 1, 2, 2021, math.Inf(-1)}))
	times := rapid.Custom(func(t *rapid.T) time.Time {
		zone := time.FixedZone("", 3600*rapid.IntRange(0, 1).Draw(t, "zone"))
		return time.Unix(43200*rapid.Int64Range(-1e6, 1e6).Draw(t, "day"), rapid.Int64Range(0, 1).Draw(t, "ns")).In(zone)
	})
	named := awkwardTexts.Filter(func(name string) bool { return name != "" })
	rows := rapid.IntRange(0, 4).Draw(t, "rows")
	var columns []bvt.TableColumn
	for _, name := range rapid.SliceOfNDistinct(named, 1, 3, rapid.ID).Draw(t, "names") {
		switch rapid.SampledFrom([]string{"text", "numbers", "text", "times", "booleans"}).Draw(t, "kind") {
		case "text":
			columns = append(columns, drawColumn(t, name, rows, awkwardTexts))
		case "numbers":
			columns = append(columns, drawColumn(t, name, rows, numbers))
		case "times":
			columns = append(columns, drawColumn(t, name, rows, times))
		default:
			columns = append(columns, drawColumn(t, name, rows, rapid.Ptr(rapid.Bool(), true)))
		}
	}
	return bvt.Must(bvt.NewTable(columns...))
}

// sameCells compares text by its spelling, as a file does not say that "5" was text.
func sameCells(written, read bvt.Table) bool {
	if !slices.Equal(written.Names(), read.Names()) || written.Len() != read.Len() {
		return false
	}
	for i, record := range written.Records() {
		for name, want := range record {
			got := read.Records()[i][name]
			if _, isText := want.(string); isText {
				got = bvt.Must(read.Texts(name))[i]
			}
			if !reflect.DeepEqual(got, want) {
				return false
			}
		}
	}
	return true
}

func TestWriteCSVReadsBackEqualWithNoFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := drawAwkwardTable(t)
		var written strings.Builder
		if err := table.FormatCSV(&written); err != nil {
			t.Fatal(err)
		}
		file := written.String()
		back, err := bvt.ParseCSV(strings.NewReader(file))
		if err != nil || !sameCells(table, back) {
			t.Fatalf("%q\nreads back as %q", file, tableLines(back, err))
		}
		for _, cell := range slices.Concat(bvt.Must(csv.NewReader(strings.NewReader(file)).ReadAll())...) {
			_, err := strconv.ParseFloat(cell, 64)
			if err != nil && strings.IndexAny(cell, "=+-@\t\r") == 0 {
				t.Fatalf("%q could be a formula", cell)
			}
		}
	})
}

func TestWriteCSVKeepsSpellingWhereItIsSafe(t *testing.T) {
	table := linesTable("zip;day;share;cost / 01067;01.02.2024;12%;1,5 € / 80331;31.01.2024;5%;2 €")
	path := filepath.Join(t.TempDir(), "table.csv")
	for rows, want := range map[int]string{
		2: "zip,day,share,cost\n01067,01.02.2024,12%,1.5\n80331,31.01.2024,5%,2\n",
		1: "zip,day,share,cost\n01067,2024-02-01,12%,1.5\n",
	} {
		err := table.Head(rows).WriteCSV(path)
		if got := string(bvt.Must(os.ReadFile(path))); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestWriteCSVGuardsOnlyATotalThatWouldBeLost(t *testing.T) {
	for last, want := range map[string]string{"All Saints,7": "All Saints,7\n", "Total,3": `"'Total",3` + "\n"} {
		var file strings.Builder
		err := linesTable("k,x / A,1 / B,2 / "+last, bvt.KeepTotal()).FormatCSV(&file)
		if err != nil || file.String() != "k,x\nA,1\nB,2\n"+want {
			t.Errorf("got %q, %v; want it to end in %q", file.String(), err, want)
		}
	}
}

func TestWriteCSVReplacesTheFileBehindALink(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "cars.csv.gz"), filepath.Join(folder, "link.csv.gz")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Symlink(path, link), bvt.Cars().WriteCSV(link)); err != nil {
		t.Fatal(err)
	}
	info := bvt.Must(os.Stat(path))
	if info.Mode() != 0o600 || info.Size() > 10_000 || len(bvt.Must(os.ReadDir(folder))) != 2 {
		t.Errorf("the file has %d bytes and the mode %v", info.Size(), info.Mode())
	}
	if !reflect.DeepEqual(bvt.Must(bvt.ReadCSV(path)).Records(), bvt.Cars().Records()) {
		t.Error("the cars changed")
	}
	refuses(t, bvt.Cars().WriteCSV(folder), "not a regular file")
	refuses(t, bvt.Cars().WriteCSV(filepath.Join(folder, "no", "cars.csv")), "no such file or directory")
	refuses(t, errorOf(bvt.ParseCSV(bytes.NewReader(bvt.Must(os.ReadFile(path))[:2000]))), "unexpected EOF")
}

// Whatever can be read can be worked on with no panic, and saved with no loss.
func TestAnyFileSurvivesEveryVerb(t *testing.T) {
	cells := rapid.OneOf(awkwardTexts, rapid.SampledFrom([]string{"", "1", "2", "3", "x", "y", "31/01/24 8:15", "-"}))
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(t, "width")
		var file strings.Builder
		err := csv.NewWriter(&file).WriteAll(rapid.SliceOfN(rapid.SliceOfN(cells, width, width), 1, 6).Draw(t, "rows"))
		if err != nil {
			t.Fatal(err)
		}
		table, err := bvt.ParseCSV(strings.NewReader(file.String()))
		if err != nil {
			return
		}
		a, b := rapid.SampledFrom(table.Names()).Draw(t, "a"), rapid.SampledFrom(table.Names()).Draw(t, "b")
		check := func(result bvt.Table, err error) {
			var written strings.Builder
			if err != nil || result.FormatCSV(&written) != nil || result.Summary().String()+result.String() == "" {
				return
			}
			back, err := bvt.ParseCSV(strings.NewReader(written.String()))
			if err != nil || !sameCells(result, back) {
				t.Fatalf("%q, written as %q, reads back as %q", file.String(), written.String(), tableLines(back, err))
			}
		}
		check(table, nil)
		check(table.Sort(a, b))
		check(table.GroupBy(a).Summarise(bvt.Min(b), bvt.CountDistinct(b)))
		check(table.LeftJoin(table.Tail(1), a))
		check(table.Head(0).Stack(table, table.Head(1)))
		check(table.Longer("name", "value", a, b))
		check(table.Wider(a, b))
		check(table.Categorical(a))
		check(table.FillMissing(a, func(r bvt.Row) string { return r.Text(b) }))
	})
}
