package csvread

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/bvt/internal/column"
)

// A file is written with a slash and a space between its lines.
type file struct {
	lines, want string
	options     Options
}

func checkFiles(t *testing.T, files map[string]file) {
	t.Helper()
	for name, f := range files {
		s, err := Read(strings.NewReader(strings.ReplaceAll(f.lines, " / ", "\n")), f.options)
		got := describe(s)
		if err != nil {
			got = "error: " + err.Error()
		}
		if got != f.want && (err == nil || !strings.HasPrefix(got, f.want)) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, f.want)
		}
	}
}

func TestHeaders(t *testing.T) {
	const notNames, secondLine = "error: line 1 should name the columns", "; took line 2 as part of the header"
	checkFiles(t, map[string]file{
		"years": {
			lines: "town,2021,2022 / A,1,2050 / B,3,4", want: "town: text A|B; 2021: numbers 1|3; 2022: numbers 2050|4",
		},
		"one year": {lines: "town,2021 / A,1", want: "town: text A; 2021: numbers 1"},
		"years under a title": {
			lines: "People,, /  / town,2020,2010 / A,1,2",
			want:  "town: text A; 2020: numbers 1; 2010: numbers 2; skipped 1 line above the header",
		},
		"years as data":    {lines: "A,1990,2000 / B,1985,2001", want: notNames},
		"a series":         {lines: "400.5,401,401.5 / 3,1,2", want: notNames},
		"numbered shops":   {lines: "day,7,3,12 / Mon,1,2,3", want: notNames},
		"quoted numbers":   {lines: `"day","7" / Mon,1`, want: "day: text Mon; 7: numbers 1"},
		"all quoted":       {lines: `"1","2" / "3","4"`, want: notNames},
		"no header, words": {lines: "1,R / 2,M / 3,R", want: "v1: numbers 1|2|3; v2: text R|M|R; found no header"},
		"no header, numbers": {
			lines: "1,5,2 / 2,0,1", want: "v1: numbers 1|2; v2: numbers 5|0; v3: numbers 2|1; found no header",
		},
		"no header, dates": {
			lines: "2024-01-01,$5 / 2024-01-02,$6", want: "v1: times 2024-01-01|2024-01-02; v2: numbers 5|6; found no header",
		},
		"no header, categories": {lines: "p,x / e,x / p,b", want: "v1: text p|e|p; v2: text x|x|b; found no header"},
		"perhaps no header":     {lines: "Al,2024-01-01 / Bo,2024-01-02", want: notNames},
		"dates as names":        {lines: "town,1/22/20 / A,1", want: "town: text A; 1/22/20: numbers 1"},
		"ticked answers":        {lines: "cat,dog / cat, / ,dog", want: "cat: text cat|; dog: text |dog"},
		"a header twice":        {lines: "a,b / c,d / a,b", want: "a: text c|a; b: text d|b"},
		"a blank name above a gap": {
			lines: "k,,n / A,x,NA / B,y,5", want: "k: text A|B; column 2: text x|y; n: numbers |5",
		},
		"years below groups": {
			lines: "k,In,,Out, / ,2021,2022,2021,2022 / A,1,2,3,4",
			want:  "k: text A; In 2021: numbers 1; In 2022: numbers 2; Out 2021: numbers 3; Out 2022: numbers 4",
		},
		"years below repeated groups": {
			lines: "k,In,In / ,2021,2022 / A,1,2", want: "k: text A; 2021: numbers 1; 2022: numbers 2" + secondLine,
		},
		"units with a label": {
			lines: "k,t,v / name,degC,m3/s / A,1,2",
			want:  "k: text A; t: numbers 1; v: numbers 2; skipped the units on line 2",
		},
		"units or names": {
			lines: "a,b / low,high / 1,2",
			want:  "a: numbers 1; b: numbers 2; skipped line 2 as units (if it has the names, use bvt.HeaderLine(2))",
		},
		"NoHeader":    {"a,b / c,d", "v1: text a|c; v2: text b|d", Options{NoHeader: true}},
		"equal names": {lines: "a,a,a 2 / 1,2,3", want: "a: numbers 1; a 3: numbers 2; a 2: numbers 3"},
		"groups": {
			lines: "id,Pets,,Home, / ,cat,dog,flat,house / 1,2,3,4,5",
			want:  "id: numbers 1; cat: numbers 2; dog: numbers 3; flat: numbers 4; house: numbers 5",
		},
		"groups with the same names": {
			lines: "id,Before,,After, / ,low,high,low,high / 1,2,3,4,5",
			want:  "id: numbers 1; Before low: numbers 2; Before high: numbers 3; After low: numbers 4; After high: numbers 5",
		},
		"groups repeated, as pandas does": {
			lines: "A,A,B,B / x,y,x,y / 1,2,3,4",
			want:  "A x: numbers 1; A y: numbers 2; B x: numbers 3; B y: numbers 4" + secondLine,
		},
		"groups after two plain names": {
			lines: "id,name,Marks,, / ,,a,b,c / 1,A,2,3,4",
			want:  "id: numbers 1; name: text A; a: numbers 2; b: numbers 3; c: numbers 4" + secondLine,
		},
		"groups above words": {
			lines: "name,Pets, / ,cat,dog / A,yes,no", want: "name: text A; cat: text yes; dog: text no" + secondLine,
		},
		"groups and units": {
			lines: "id,Body,,, / ,a,b,c,d / ,kg,cm,cm,cm / 1,2,3,4,5",
			want:  "id: numbers 1; a: numbers 2; b: numbers 3; c: numbers 4; d: numbers 5; skipped the units on line 3",
		},
		"quoted years below details": {
			lines: `"Source","Census", /  / "Land","2020","2021","2022", / "A","","1","2", / "B","3","4","",`,
			want:  "Land: text A|B; 2020: numbers |3; 2021: numbers 1|4; 2022: numbers 2|; skipped 1 line above the header",
		},
		"units": {
			lines: "name,mass,size / ,kg,cm / A,1,2",
			want:  "name: text A; mass: numbers 1; size: numbers 2; skipped the units on line 2",
		},
		"units in brackets": {
			lines: "name,flow / (text),(m3/s) / A,1", want: "name: text A; flow: numbers 1; skipped the units on line 2",
		},
		"units tell names apart": {
			lines: "size,size / cm,in / 5,2", want: "size cm: numbers 5; size in: numbers 2; skipped the units on line 2",
		},
		"a word in the first row": {lines: "name,mass / A,absent / B,1", want: "name: text A|B; mass: text absent|1"},
		"no units": {
			lines: "x,y / -,- / 1,2", want: "x: numbers 1; y: numbers 2; skipped the units on line 2",
		},
		"gaps in the first row": {lines: "x,y / NA,NA / 1,2", want: "x: numbers |1; y: numbers |2"},
		"HeaderRows(1)":         {"x,y / kg,cm / 1,2", "x: text kg|1; y: text cm|2", Options{HeaderRows: 1}},
		"HeaderRows(2)": {
			"id,Pets, / ,cat,dog / A,b,c", "id: text A; Pets cat: text b; Pets dog: text c", Options{HeaderRows: 2},
		},
	})
}

func TestCells(t *testing.T) {
	checkFiles(t, map[string]file{
		"leading zeros":  {lines: "x / 01067 / 80331 / 0", want: "x: text 01067|80331|0"},
		"long numbers":   {lines: "x / 9007199254740993 / 1", want: "x: text 9007199254740993|1"},
		"exact and long": {lines: "x / 100000000000000000 / 1e30", want: "x: numbers 100000000000000000|1e+30"},
		"telephone":      {lines: "x / +4930123456 / +4940123456", want: "x: text +4930123456|+4940123456"},
		"signs":          {lines: "x / +5 / -0.5 / 00.5", want: "x: numbers 5|-0.5|0.5"},
		"percent":        {lines: "x / 12% / -40.5 % / 0 / NA", want: "x: numbers 12|-40.5|0|"},
		"percent or not": {lines: "x / 12% / 0.4", want: "x: text 12%|0.4"},
		"dollars":        {lines: `x / "$1,200" / -$3 / ($4) / $-5 / 6`, want: "x: numbers 1200|-3|-4|-5|6"},
		"euros":          {lines: "x;y / 1.200,50 €;1 / 3\u00a0€;2", want: "x: numbers 1200.5|3; y: numbers 1|2"},
		"two currencies": {lines: "x / $1 / €2", want: "x: text $1|€2"},
		"currency codes": {lines: "x,y / CHF 1'200.5,3 kr / CHF -2,4 kr", want: "x: numbers 1200.5|-2; y: numbers 3|4"},
		"euros in doubt": {lines: "x / €1.200", want: "x: text €1.200"},
		"year in doubt":  {lines: "x / 31-01-24", want: "x: text 31-01-24"},
		"DayFirst":       {"x / 31-01-24", "x: times 2024-01-31", Options{DateOrder: DayFirst}},
		"months":         {lines: "x,y / 1949-01,Jan 1949", want: "x: times 1949-01-01; y: times 1949-01-01"},
		"seasons":        {lines: "x / 2011-12 / 2012-13", want: "x: text 2011-12|2012-13"},
		"in words":       {lines: "x / 1st of May 2024", want: "x: times 2024-05-01"},
		"accountants":    {lines: "x / 3.5 / (20.25)", want: "x: numbers 3.5|-20.25"},
		"infinity":       {lines: "x / 1 / -inf", want: "x: numbers 1|-Inf"},
		"booleans":       {lines: "x / TRUE / false / NA", want: "x: booleans true|false|"},
		"AsText": {
			"A b,y / NA,1 / 1.10,2 / ,3", "A b: text NA|1.10|; y: numbers 1|2|3", Options{AsText: []string{"a_b"}},
		},
		"AsText, typo":   {"x / 1", `error: AsText: no column "y"`, Options{AsText: []string{"y"}}},
		"no-break space": {lines: "x / New\u00a0York", want: "x: text New York"},
		"replacement":    {lines: "x / a\ufffd", want: "x: text a\ufffd"},
		"Latin-1":        {lines: "x / caf\xe9 / caf\xe8", want: "x: text caf\xe9|caf\xe8"},
		"apostrophes":    {lines: "x / '=1+1 / '80s / 'NA", want: "x: text =1+1|'80s|NA"},
		"day first":      {lines: "x / 01/02/2024 / 13/02/2024", want: "x: times 2024-02-01|2024-02-13"},
		"month first":    {lines: "x / 01/02/2024 / 1/13/24", want: "x: times 2024-01-02|2024-01-13"},
		"either first":   {lines: "x / 01.02.2024", want: "x: text 01.02.2024"},
		"both first":     {lines: "x / 13/02/2024 / 02/13/2024", want: "x: text 13/02/2024|02/13/2024"},
		"no matter":      {lines: "x / 01/01/2024", want: "x: times 2024-01-01"},
		"MonthFirst":     {"x / 01/02/2024", "x: times 2024-01-02", Options{DateOrder: MonthFirst}},
		"no such day":    {lines: "x / 2023-02-29", want: "x: text 2023-02-29"},
		"versions":       {lines: "x / 1.2.10 / 1.13.12", want: "x: text 1.2.10|1.13.12"},
	})
}

func TestTotals(t *testing.T) {
	const aside = "; set aside the total on line 4"
	checkFiles(t, map[string]file{
		"sum":         {lines: "k,x / A,1 / B,2 / Total,3", want: "k: text A|B; x: numbers 1|2" + aside},
		"rounded":     {lines: "k,x / A,33.3 / B,66.6 / TOTAL share,100", want: "k: text A|B; x: numbers 33.3|66.6" + aside},
		"under years": {lines: "k,x / 2020,1 / 2021,2 / Sum:,3", want: "k: numbers 2020|2021; x: numbers 1|2" + aside},
		"under dates": {lines: "k,x / 1 May 2020,1 / ,2 / Total,3", want: "k: times 2020-05-01|; x: numbers 1|2" + aside},
		"with a ratio": {
			lines: "k,x,r / A,1,5 / B,2,8 / All,3,7", want: "k: text A|B; x: numbers 1|2; r: numbers 5|8" + aside,
		},
		"and a mean": {
			lines: "k,x / A,1 / B,2 / Total,3 / Average,1.5",
			want:  "k: text A|B; x: numbers 1|2" + aside + "; set aside the total on line 5",
		},
		"in bold": {lines: "k,x / A,1 / B,2 / **Total**,3", want: "k: text A|B; x: numbers 1|2" + aside},
		"of zero": {lines: "k,x / A,0.1 / B,-0.1 / Total,0", want: "k: text A|B; x: numbers 0.1|-0.1" + aside},
		"above notes": {
			lines: "k,x / 1,1 / 2,2 / Total,3 / Source: a survey,",
			want:  "k: numbers 1|2; x: numbers 1|2" + aside + "; set aside 1 line below it",
		},
		"first": {
			lines: "k,x / Total,3 / A,1 / B,2", want: "k: text A|B; x: numbers 1|2; set aside the total on line 2",
		},
		"statistics": {lines: "k,x / mean,2 / min,1 / max,3", want: "k: text mean|min|max; x: numbers 2|1|3"},
		"a company":  {lines: "k,x / BP,1 / Eni,3 / Total,2", want: "k: text BP|Eni|Total; x: numbers 1|3|2"},
		"a film":     {lines: "k,x / Up,8 / Her,6 / Mean Girls,7", want: "k: text Up|Her|Mean Girls; x: numbers 8|6|7"},
		"no label":   {lines: "k,x / A,1 / B,2 / C,3", want: "k: text A|B|C; x: numbers 1|2|3"},
		"KeepTotal":  {"k,x / A,1 / Total,1", "k: text A|Total; x: numbers 1|1", Options{KeepTotal: true}},
	})
}

func TestDatesMatchPackageTime(t *testing.T) {
	days := []string{
		"2006-01-02", "2006/1/2", "2006.01.02", "02/01/2006", "2/1/06", "02.01.06", "2.1.2006", "02-01-2006", "2 Jan 2006",
		"02-Jan-06", "02Jan2006", "January 2, 2006",
		"Jan. 2 2006", "Mon, 02 Jan 2006", "Monday, January 2, 2006", "2006-Jan-02",
	}
	clocks := []string{
		"", " 15:04", "T15:04:05", " 3:04 PM", ", 3:04:05pm", "T15:04:05.999999999Z07:00", " 15:04:05,000 -0700",
		" 15:04:05-07", " 15:04 UTC", " 3 PM", ":15:04:05 -0700",
	}
	rapid.Check(t, func(t *rapid.T) {
		moment := time.Unix(rapid.Int64Range(0, 3e9).Draw(t, "seconds"), rapid.Int64Range(0, 1e9).Draw(t, "nanos"))
		moment = moment.In(time.FixedZone("", 1800*rapid.IntRange(-20, 24).Draw(t, "zone")))
		for _, day := range days {
			layout := day + rapid.SampledFrom(clocks).Draw(t, "clock")
			cell := moment.Format(layout)
			want, _ := time.Parse(layout, cell)
			got, err := Reading{DateOrder: DayFirst}.Time(cell)
			if err != nil || column.TimeOf(got) != column.TimeOf(want) {
				t.Fatalf("%q is %v, %v; want %v", cell, got, err, want)
			}
		}
	})
}

func TestAmountsAndLabels(t *testing.T) {
	for _, cell := range []string{"12", "12 kg", "3.5mm", "$5", "(3.5)", "20°C", "1e999", "5 km/h", "<5", "2M", "EUR 5"} {
		if !looksNumeric(cell) {
			t.Errorf("%q is taken for a label", cell)
		}
	}
	for _, cell := range []string{
		"1Fam", "2fmCon", "1.5Fin", "2nd", "18-24", "4WD", "4wd", "2bbl", "12 Main St", "A1", "08:15",
	} {
		if looksNumeric(cell) {
			t.Errorf("%q is taken for an amount", cell)
		}
	}
}
