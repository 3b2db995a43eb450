package bvt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

// sqlKeys are the columns that both tables have, one of each kind.
var sqlKeys = []string{"number", "word", "moment", "flag"}

// randomTable has the keys, each with about so many values, and a column of numbers. A fifth of all are missing.
func randomTable(random *rand.Rand, rows, values int, own string) bvt.Table {
	cells := make([][]any, rows)
	for i := range cells {
		k := func() int { return random.IntN(values) - values/2 }
		word := []string{"a", "B", "é", "more than sixteen bytes "}[random.IntN(4)] + fmt.Sprint(k()/4)
		moment := time.Unix(int64(k()/2), 1000*int64(random.IntN(2))).In(time.FixedZone("", 3600*random.IntN(2)))
		number := math.Copysign(float64(k())/4, random.NormFloat64())
		cells[i] = []any{number, word, moment, random.IntN(2) == 0, random.NormFloat64()}
		for j := range cells[i] {
			if random.IntN(5) == 0 {
				cells[i][j] = nil
			}
		}
	}
	// Head drops this row, which only gives each column its kind.
	cells = append(cells, []any{0, "x", time.Unix(0, 0), true, 0})
	return bvt.Must(bvt.FromRows(append(slices.Clone(sqlKeys), own), cells)).Head(rows)
}

// sqlRows returns a table's cells as JSON gives them, with times and booleans as numbers.
func sqlRows(table bvt.Table) [][]any {
	names, rows := table.Names(), [][]any{}
	for _, record := range table.Records() {
		row := make([]any, len(names))
		for j, name := range names {
			switch cell := record[name].(type) {
			case time.Time:
				row[j] = float64(cell.UnixMicro())
			case bool:
				row[j] = map[bool]float64{true: 1}[cell]
			default:
				row[j] = cell
			}
		}
		rows = append(rows, row)
	}
	return rows
}

type sqlTable struct {
	Names []string
	Rows  [][]any
}

type sqlCase struct {
	Tables  map[string]sqlTable
	Queries []string
	results []bvt.Table
}

func (c *sqlCase) add(result bvt.Table, query string, args ...any) {
	c.Queries, c.results = append(c.Queries, fmt.Sprintf(query, args...)), append(c.results, result)
}

func randomSQLCase(seed uint64, rows, values int) sqlCase {
	random := rand.New(rand.NewPCG(seed, 0))
	a, b := randomTable(random, rows, values, "x"), randomTable(random, random.IntN(min(rows, 2000)+1), values, "y")
	keys := slices.Clone(sqlKeys)
	random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	keys = keys[:1+random.IntN(3)]
	if rows > 1000 {
		keys = []string{"word", "number"}
	}
	b = bvt.Must(b.Select(append(slices.Clone(keys), "y")...))
	if seed%2 == 0 {
		b = bvt.Must(b.Distinct(keys...))
	}
	list := strings.Join(keys, ", ")
	up, down := strings.Join(keys, " nulls last, ")+" nulls last", strings.Join(keys, " desc, ")+" desc"

	c := sqlCase{Tables: map[string]sqlTable{"a": {a.Names(), sqlRows(a)}, "b": {b.Names(), sqlRows(b)}}}
	c.add(bvt.Must(a.Sort(keys...)), "select * from a order by %s, rowid", up)
	c.add(bvt.Must(a.SortDescending(keys...)), "select * from a order by %s, rowid", down)
	c.add(bvt.Must(a.Distinct(keys...)), "select * from a where rowid in (select min(rowid) from a group by %s)", list)
	c.add(bvt.Must(a.Counts(keys...)), "select %s, count(*) n from a group by %[1]s order by n desc, %s", list, up)
	c.add(bvt.Must(a.GroupBy(keys...).Summarise(
		bvt.CountOf("x"), bvt.Sum("x"), bvt.Mean("x"), bvt.Min("x"), bvt.Max("word"), bvt.Min("moment"),
		bvt.Sum("flag"), bvt.CountDistinct("number"), bvt.CountDistinct("moment"),
	)), `select %s, count(x), sum(x), avg(x), min(x), max(word), min(moment), sum(flag), count(distinct number),
		count(distinct moment) from a group by %[1]s order by %s`, list, up)
	c.add(bvt.Must(a.GroupBy(keys...).With(bvt.Mean("x"))),
		"select *, avg(x) over (partition by %s) from a order by rowid", list)
	c.add(bvt.Must(a.Join(b, keys...)), "select a.*, y from a join b using (%s) order by a.rowid, b.rowid", list)
	c.add(bvt.Must(a.LeftJoin(b, keys...)), "select a.*, y from a left join b using (%s) order by a.rowid, b.rowid", list)
	return c
}

func sameSQLRow(a, b []any) bool {
	return slices.EqualFunc(a, b, func(a, b any) bool {
		x, isNumber := a.(float64)
		y, alsoNumber := b.(float64)
		return a == b || isNumber && alsoNumber && math.Abs(x-y) < 1e-9
	})
}

func TestTablesAgreeWithSQLite(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil || testing.Short() {
		t.Skip("SQLite is reached through python3")
	}
	var cases []sqlCase
	for seed := range 150 {
		cases = append(cases, randomSQLCase(uint64(seed), seed%75, 2+seed%13))
	}
	if os.Getenv("BVTLAB_LONG_TESTS") != "" {
		cases = append(cases, randomSQLCase(1, 140_000, 500)) // enough rows to be shared among cores
	}
	sqlite := exec.CommandContext(t.Context(), "python3", "testdata/sqlite.py")
	sqlite.Stdin, sqlite.Stderr = bytes.NewReader(bvt.Must(json.Marshal(cases))), os.Stderr
	var answers [][][][]any // by case, query, row and column
	if err := json.Unmarshal(bvt.Must(sqlite.Output()), &answers); err != nil {
		t.Fatal(err)
	}
	for seed, c := range cases {
		for k, query := range c.Queries {
			if got, want := sqlRows(c.results[k]), answers[seed][k]; !slices.EqualFunc(got, want, sameSQLRow) {
				t.Fatalf("case %d: %s\n got %.2000s\nwant %.2000s", seed, query, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
	}
}
