package bvt_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bvtlab/bvtlab/bvt"
)

// linesTable reads a file that is written with a slash and a space between its lines.
func linesTable(lines string, options ...bvt.CSVOption) bvt.Table {
	return csvTable(strings.ReplaceAll(lines, " / ", "\n"), options...)
}

// tableLines writes a table, or its error, as linesTable takes it.
func tableLines(table bvt.Table, err error) string {
	if err != nil {
		return err.Error()
	}
	rows := make([][]string, table.Len())
	for _, name := range table.Names() {
		for i, cell := range bvt.Must(table.Texts(name)) {
			rows[i] = append(rows[i], cell)
		}
	}
	lines := []string{strings.Join(table.Names(), ",")}
	for _, row := range rows {
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, " / ")
}

type tableCheck struct{ got, want string }

// checkTables compares tables whole, and errors in part.
func checkTables(t *testing.T, checks map[string]tableCheck) {
	t.Helper()
	for name, c := range checks {
		cause, fails := strings.CutPrefix(c.want, "! ")
		if c.got != c.want && (!fails || !strings.HasPrefix(c.got, "bvt: ") || !strings.Contains(c.got, cause)) {
			t.Errorf("%s:\n got %s\nwant %s", name, c.got, c.want)
		}
	}
}

func TestTableConstructors(t *testing.T) {
	type level int
	one, day := 1, time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)
	checkTables(t, map[string]tableCheck{
		"slices": {tableLines(bvt.NewTable(
			bvt.Col("a", []float32{0.1, 2}), bvt.Col("b", []*int{nil, &one}), bvt.Col("c", []level{3, 4}),
			bvt.Col("d", []time.Time{day, {}}), bvt.Col("e", []sql.NullBool{{}, {Valid: true}}),
		)), "a,b,c,d,e / 0.1,,3,2024-01-31, / 2,1,4,,false"},
		"long integers": {tableLines(bvt.NewTable(bvt.Col("a", []int64{1<<62 + 1, 2}))), "a / 4611686018427387905 / 2"},
		"rows":          {tableLines(bvt.FromRows([]string{"a", "b"}, [][]any{{nil, "x"}, {1, nil}})), "a,b / ,x / 1,"},
		"columns":       {tableLines(bvt.FromColumns(map[string]any{"b": []int{1}, "a": []string{"x"}})), "a,b / x,1"},
		"maps":          {tableLines(bvt.FromMaps([]map[string]int{{"b": 1}, {"a": 2}})), "a,b / ,1 / 2,"},
		"uneven": {
			tableLines(bvt.NewTable(bvt.Col("a", []int{1}), bvt.Col("b", []int{}))), `! "b" has 0 values, but column "a" has 1`,
		},
		"one name":   {tableLines(bvt.FromRows([]string{"a", "a"}, [][]int{})), `! two columns would be named "a"`},
		"short row":  {tableLines(bvt.FromRows([]string{"a", "b"}, [][]int{{1}})), "! row 1 has 1 value for 2 names"},
		"mixed":      {tableLines(bvt.NewTable(bvt.Col("a", []any{1, "x"}))), "! row 2 has text, but the rows above"},
		"nested":     {tableLines(bvt.NewTable(bvt.Col("a", [][]int{{1}}))), "! row 1 is a []int"},
		"not slices": {tableLines(bvt.FromColumns(map[string]int{"a": 1})), "! must be a slice"},
	})
}

func TestTableStructsGoThereAndBack(t *testing.T) {
	type Place struct{ Town string }
	type order struct {
		Place
		ID     uint64
		Price  float64 `bvt:"unit price"`
		Count  *int
		Paid   bool
		At     time.Time
		Wait   time.Duration
		Note   sql.NullString
		Secret string `bvt:"-"`
	}
	at := time.Date(2024, 1, 31, 8, 15, 0, 1, time.UTC)
	orders := []order{
		{Place{"Alby"}, math.MaxUint64, 1.5, new(3), true, at, time.Minute, sql.NullString{String: "x", Valid: true}, ""},
		{ID: 7},
	}
	table := bvt.Must(bvt.FromStructs(orders))
	if names := strings.Join(table.Names(), ","); names != "Town,ID,unit price,Count,Paid,At,Wait,Note" {
		t.Errorf("the columns are %s", names)
	}
	if back := bvt.Must(bvt.ToStructs[order](table)); !reflect.DeepEqual(back, orders) {
		t.Errorf("got %+v", back)
	}
	file := linesTable("n,x,code / ,1.5,007 / 300,2,010")
	refuses(t, errorOf(bvt.ToStructs[struct{ N int }](file)), `line 2, column "n": the value is missing`)
	refuses(t, errorOf(bvt.ToStructs[*struct{ N *int8 }](file)), `"300" does not fit`)
	refuses(t, errorOf(bvt.ToStructs[struct{ X int }](file)), `"1.5" does not fit`)
	refuses(t, errorOf(bvt.ToStructs[struct{ Y int }](file)), `no column "Y"`)
	if codes := bvt.Must(bvt.ToStructs[struct{ Code int }](file)); codes[1].Code != 10 {
		t.Errorf("got %v", codes)
	}
}

func TestTableColumnVerbs(t *testing.T) {
	table := linesTable("k,x / a,1 / ,2 / c,")
	double := func(r bvt.Row) float64 { return 2 * r.Number("x") }
	failing := func(r bvt.Row) (int, error) { return strconv.Atoi(r.Text("k")) }
	checkTables(t, map[string]tableCheck{
		"add":          {tableLines(table.With("y", double)), "k,x,y / a,1,2 / ,2,4 / c,,"},
		"replace":      {tableLines(table.With("X", double)), "k,x / a,2 / ,4 / c,"},
		"slice":        {tableLines(table.With("k", []bool{true, false, true})), "k,x / true,1 / false,2 / true,"},
		"one value":    {tableLines(table.With("k", "z")), "k,x / z,1 / z,2 / z,"},
		"short":        {tableLines(table.With("y", []int{1})), "! has 1 value, but the table has 3 rows"},
		"failing":      {tableLines(table.With("y", failing)), `! line 2: strconv.Atoi: parsing "a"`},
		"wrong type":   {tableLines(table.With("y", math.Sqrt)), "! must take a bvt.Row"},
		"wrong kind":   {tableLines(table.With("y", func(r bvt.Row) time.Time { return r.Time("k") })), "! not a date"},
		"fill numbers": {tableLines(table.FillMissing("x", 0)), "k,x / a,1 / ,2 / c,0"},
		"fill text":    {tableLines(table.FillMissing("k", "none")), "k,x / a,1 / none,2 / c,"},
		"fill wrongly": {tableLines(table.FillMissing("x", "none")), "! text cannot fill it"},
		"rename":       {tableLines(table.Head(0).Rename("X", "y")), "k,y"},
		"name in use":  {tableLines(table.Rename("x", "k")), `! already a column "k"`},
		"unchanged":    {tableLines(table, nil), "k,x / a,1 / ,2 / c,"},
	})
}

func TestTableFunctionsOfAMissingTime(t *testing.T) {
	table := linesTable("at,x / 2024-01-31 08:15,1 / ,2")
	hour := func(r bvt.Row) int { return r.Time("at").Hour() }
	hourOrNoon := func(r bvt.Row) int {
		if r.Time("at").IsZero() && r.Missing("AT") {
			return 12
		}
		return hour(r)
	}
	checkTables(t, map[string]tableCheck{
		"int":     {tableLines(table.With("at", hour)), "at,x / 8,1 / ,2"},
		"float":   {tableLines(table.With("at", func(r bvt.Row) float64 { return float64(hour(r)) })), "at,x / 8,1 / ,2"},
		"handled": {tableLines(table.With("at", hourOrNoon)), "at,x / 8,1 / 12,2"},
		"filter":  {tableLines(table.Filter(func(r bvt.Row) bool { return hour(r) < 9 })), "at,x / 2024-01-31 08:15,1"},
	})
}

func TestTableRowVerbs(t *testing.T) {
	table := linesTable("k,x / b,2 / a, / b,1 / ,3 / b,2")
	flawed := linesTable("x,day / 10,01/02/2024 / n.d.,03/02/2024 / 9,02/02/2024")
	mended := bvt.Must(flawed.Filter(func(r bvt.Row) bool { return r.Text("x") != "n.d." }))
	checkTables(t, map[string]tableCheck{
		"tail":            {tableLines(table.Tail(2), nil), "k,x / ,3 / b,2"},
		"slice":           {tableLines(table.Slice(4, 9), nil), "k,x / b,2"},
		"distinct":        {tableLines(table.Distinct()), "k,x / b,2 / a, / b,1 / ,3"},
		"distinct in one": {tableLines(table.Distinct("k")), "k,x / b,2 / a, / ,3"},
		"counts":          {tableLines(table.Counts("k")), "k,count / b,3 / a,1 / ,1"},
		"sort codes":      {tableLines(linesTable("x / 100 / 011 / 9").Sort("x")), "x / 9 / 011 / 100"},
		"sort dates": {
			tableLines(linesTable("x / 01.02.2024 / 31.01.2024").Sort("x")), "x / 31.01.2024 / 01.02.2024",
		},
		"sort a flaw":     {tableLines(flawed.Sort("x")), `! line 3, column "x": "n.d." is not a number`},
		"sort without it": {tableLines(mended.Sort("x")), "x,day / 9,02/02/2024 / 10,01/02/2024"},
		"sort a doubt":    {tableLines(flawed.Sort("day")), "! bvt.DayFirst() or bvt.MonthFirst()"},
		"group a doubt":   {tableLines(flawed.GroupBy("day").Summarise()), "! bvt.DayFirst() or bvt.MonthFirst()"},
		"sample too many": {tableLines(table.Sample(6, 0)), "! cannot sample 6 of 5 rows"},
	})
}

func TestDerivedTablesShareTheirColumns(t *testing.T) {
	const rows, columns = 50_000, 20
	table := bvt.Must(bvt.NewTable(bvt.Col("k", make([]int, rows))))
	for j := range columns {
		table = bvt.Must(table.With(fmt.Sprint("x", j), make([]float64, rows)))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table = bvt.Must(bvt.Must(table.Rename("x0", "first")).Without("x1"))
	table = bvt.Must(bvt.Must(table.With("x2", 1)).LeftJoin(linesTable("k,y / 0,1"), "k"))
	runtime.ReadMemStats(&after)
	if made := (after.TotalAlloc - before.TotalAlloc) / (8 * rows); made > 5 || len(table.Names()) != columns+1 {
		t.Errorf("two new columns took the memory of %d", made)
	}
}

func TestTableSampleIsUniformAndRepeatable(t *testing.T) {
	table := linesTable("x / 1 / 2 / 3 / 4")
	seen := map[string]int{}
	for seed := range 2400 {
		seen[tableLines(table.Sample(2, seed))]++
	}
	for sample, count := range seen {
		if len(seen) != 12 || count < 150 || count > 250 {
			t.Errorf("%s, one of %d, came %d times in 2400", sample, len(seen), count)
		}
	}
	if first, again := tableLines(table.Sample(4, 1)), tableLines(table.Sample(4, 1)); first != again {
		t.Errorf("%s, then %s", first, again)
	}
}

func TestTableGroups(t *testing.T) {
	table := linesTable("k,x / b,1 / a, / b,5 / b,3 / b,11")
	groups := table.GroupBy("k")
	spread := bvt.Reduce("x", func(x []float64) float64 { return slices.Max(x) - slices.Min(x) })
	parts := bvt.Must(groups.Tables())
	checkTables(t, map[string]tableCheck{
		// NumPy's quantile of these at 0.25 is 2.5.
		"order statistics": {
			tableLines(groups.Summarise(bvt.Median("x"), bvt.Quantile("x", 0.25), bvt.First("x"), bvt.Last("x"), spread)),
			"k,median x,25% x,first x,last x,reduced x / a,,,,, / b,4,2.5,1,11,10",
		},
		"sd":           {tableLines(table.Head(4).GroupBy().Summarise(bvt.SD("X"))), "sd x / 2"},
		"no rows":      {tableLines(table.Head(0).GroupBy().Summarise(bvt.Count(), bvt.Sum("x"))), "count,sum x / 0,"},
		"no groups":    {tableLines(table.Head(0).GroupBy("k").Summarise(bvt.Count())), "k,count"},
		"on each row":  {tableLines(groups.With(bvt.Mean("x").As("m"))), "k,x,m / b,1,5 / a,, / b,5,5 / b,3,5 / b,11,5"},
		"apart":        {tableLines(parts[0].Stack(parts[1:]...)), "k,x / a, / b,1 / b,5 / b,3 / b,11"},
		"unknown key":  {tableLines(table.GroupBy("z").Summarise()), `! no column "z"`},
		"mean of text": {tableLines(groups.Summarise(bvt.Mean("k"))), `! "b" is not a number`},
		"one name":     {tableLines(groups.Summarise(bvt.Count(), bvt.Count())), `! two columns would be named "count"`},
		"bad quantile": {tableLines(groups.Summarise(bvt.Quantile("x", 90))), "! from 0 to 1"},
	})
}

func TestTableJoinsAndStacks(t *testing.T) {
	left := linesTable("zip,x / 01067,1 / 80331,2")
	dates := linesTable("day / 2024-02-01")
	many := bvt.Must(bvt.NewTable(bvt.Col("k", make([]int, 20_000))))
	checkTables(t, map[string]tableCheck{
		"text to numbers": {
			tableLines(left.LeftJoin(linesTable("ZIP,x / 80331,3"), "zip")), "zip,x,x 2 / 01067,1, / 80331,2,3",
		},
		"lost zero":       {tableLines(left.Join(linesTable("zip / 1067"), "zip")), `! "01067" may or may not mean`},
		"two spellings":   {tableLines(dates.Join(linesTable("day,y / 1 Feb 2024,1"), "day")), "day,y / 2024-02-01,1"},
		"doubtful date":   {tableLines(dates.Join(linesTable("day / 01/02/2024"), "day")), "! DayFirst"},
		"date and number": {tableLines(dates.Join(linesTable("day / 3"), "day")), "! times do not go with numbers"},
		"no key":          {tableLines(left.Join(left)), "! needs the name of a column"},
		"explosion":       {tableLines(many.Join(many, "k")), "! keys repeat in both tables"},
		"stack":           {tableLines(left.Stack(linesTable("y,Zip / a,2"))), "zip,x,y / 01067,1, / 80331,2, / 2,,a"},
		"stack doubt":     {tableLines(dates.Stack(linesTable("day / 01/02/2024"))), "! DayFirst"},
		"stack on none":   {tableLines(bvt.Table{}.Stack(dates)), "day / 2024-02-01"},
	})
}

func TestTableReshapes(t *testing.T) {
	const wide = "town,2021,2022 / B,1,2 / A,3,"
	long := bvt.Must(linesTable(wide).Longer("year", "people", "2021", "2022"))
	checkTables(t, map[string]tableCheck{
		"longer":  {tableLines(long, nil), "town,year,people / B,2021,1 / B,2022,2 / A,2021,3 / A,2022,"},
		"wider":   {tableLines(long.Wider("year", "people")), wide},
		"gaps":    {tableLines(long.Head(3).Wider("year", "people")), wide},
		"numbers": {tableLines(linesTable("n,v / 10,a / 9,b / ,c").Wider("n", "v")), "9,10,NA / b,a,c"},
		"twice":   {tableLines(linesTable("n,v / a,1 / a,2").Wider("n", "v")), `! "a" already has a value, from line 2`},
	})
}

func TestTableCorrelations(t *testing.T) {
	// ISLP's cor(Auto) gives -0.8322442 for mpg and weight.
	cars := bvt.Must(bvt.Cars().Correlations())
	if r := bvt.Must(cars.Numbers("weight"))[0]; math.Abs(r+0.8322442) > 1e-7 || cars.Len() != 7 {
		t.Errorf("got %v among %d columns", r, cars.Len())
	}
	gaps := bvt.Must(linesTable("a,b,flat / 1,2,0.1 / 2,,0.1 / 3,6,0.1 / ,0,0.1").Correlations())
	if r := bvt.Must(gaps.Numbers("a")); math.Abs(r[1]-1) > 1e-15 || !math.IsNaN(r[2]) {
		t.Errorf("got %v", r)
	}
}

func TestTableSummaryTellsValuesApart(t *testing.T) {
	table := linesTable("at,year,day / 1706688900,2020,31.01.2024 / 1706688960,2021,01.02.2024 17:05")
	for _, want := range []string{"1706688900", "1706688930", "1706688960", "2020.5", "2024-01-31", "02-01 17:05:00"} {
		if shown := table.Summary().String(); !strings.Contains(shown, want) {
			t.Errorf("no %s in\n%s", want, shown)
		}
	}
	problem := linesTable("day / 01/02/2024").Summary().Columns[0].Problem
	refuses(t, cmp.Or(problem, errors.New("none")), "DayFirst")
}

func TestTableDisplaySaysWhatIsNotData(t *testing.T) {
	for lines, want := range map[string]string{
		"k,x / a,1 / b,2 / Total,3": "2 rows, 2 columns; set aside the total on line 4",
		"k,x / a,1 / b,2 / Total,9": "Line 4 is labelled as a total, but does not add up",
	} {
		table := linesTable(lines)
		if !strings.Contains(table.String(), want) || !strings.Contains(table.Summary().String(), want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
}

func ExampleTable_GroupBy() {
	species := bvt.Penguins().GroupBy("species")
	fmt.Println(bvt.Must(species.Summarise(bvt.Count(), bvt.Median("body_mass_g"), bvt.CountDistinct("island"))))
	// Output:
	// species    count  median body_mass_g  distinct island
	// Adelie       152                3700                3
	// Chinstrap     68                3700                1
	// Gentoo       124                5000                1
}

func TestTableVerbsDoNotMakeUpValues(t *testing.T) {
	gaps := linesTable("k,x / a,1.5 / b,")
	whole := func(r bvt.Row) int { return int(r.Number("x")) }
	isGap := func(r bvt.Row) bool { return math.IsNaN(r.Number("x")) }
	checkTables(t, map[string]tableCheck{
		"an integer of a gap": {tableLines(gaps.With("x", whole)), "k,x / a,1 / b,"},
		"a test for a gap":    {tableLines(gaps.With("x", isGap)), "k,x / a,false / b,true"},
		"two currencies":      {tableLines(linesTable("x / $1").Stack(linesTable("x / €2"))), "! in $ in one table"},
		"one column twice":    {tableLines(gaps.Select("x", "X")), `! two columns would be named "x"`},
		"a gap has no kind":   {tableLines(bvt.NewTable(bvt.Col("x", []any{"", 1}))), "x /  / 1"},
		"dates in doubt": {
			tableLines(linesTable("d / 01/02/2024").Join(linesTable("d / 1/2/2024"), "d")), "! bvt.DayFirst()",
		},
	})
}
