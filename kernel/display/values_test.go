package display

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"strings"
	"testing"
	"time"
)

type address struct{ Town string }

type resident struct {
	Name string
	Home *address
	Next *resident
}

func TestPointersAreFollowed(t *testing.T) {
	home := &address{"Alby"}
	ann := &resident{"Ann", home, &resident{Name: "Bo", Home: home}}
	ann.Next.Next = ann
	want := "&{Name:Ann Home:&{Town:Alby} Next:&{Name:Bo Home:&{Town:Alby} Next:<cycle>}}"
	if got := form(t, ann, mimePlain); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := form(t, []*int{new(3), nil}, mimePlain); got != "[&3 <nil>]" {
		t.Errorf("got %s", got)
	}
}

func TestRawJSONIsText(t *testing.T) {
	raw := json.RawMessage(`{"a":1}`)
	if out := Render(raw); len(out.Data) != 1 || out.Data[mimePlain] != string(raw) {
		t.Errorf("got %v", out.Data)
	}
	wantAll(t, cells(t, []struct{ Body json.RawMessage }{{raw}}), "|{&#34;a&#34;:1}|")
}

func TestOpaqueValuesUseTheMethodsOfTheirPointers(t *testing.T) {
	type account struct {
		Total big.Int
		Log   bytes.Buffer
	}
	for want, v := range map[string]any{
		"12": *big.NewInt(12), "[7]": []big.Int{*big.NewInt(7)},
		"{Total:7 Log:ok}": &account{*big.NewInt(7), *bytes.NewBufferString("ok")},
	} {
		if out := Render(v); len(out.Data) != 1 || strings.TrimPrefix(form(t, v, mimePlain), "&") != want {
			t.Errorf("%T gives %v, want %s", v, out.Data, want)
		}
	}
}

func TestNestedValuesFold(t *testing.T) {
	var decoded any
	text := `{"big": [` + strings.Repeat(`{"a": [1, 2, 3], "b": "<i>"},`, 5000) + `null], "id": 12000000, "s": "1"}`
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatal(err)
	}
	wantAll(t, cells(t, decoded), "|map[string]any|big: [map[", "|b: &#34;&lt;i&gt;&#34;|", "|2: 3|", "|… 4901 more|",
		"|id: 12000000|s: &#34;1&#34;|")
	wantAll(t, form(t, resident{Home: &address{"Alby"}}, mimeHTML), "<details open>", "<details>", "Town: &#34;Alby")
	wantAll(t, cells(t, []any{12e6, "1"}), "|0: 12000000|1: &#34;1&#34;|")
	for _, flat := range []any{address{}, []int{1}, map[string]int{"a": 1}, map[string]any{}, time.Now()} {
		if markup := Render(flat).Data[mimeHTML]; markup != nil {
			t.Errorf("%T became %s", flat, markup)
		}
	}
}

func TestRowsOfMapsAndSlicesAreTables(t *testing.T) {
	type tagged struct {
		Bias   float64 `table:"bias², at 0,%.3f"`
		Share  *int    `table:",%d%%"`
		Secret string  `table:"-"`
	}
	for want, v := range map[string]any{
		"|age|size|town|0|3|Alby|1|1.5|4|Brem|2|": []map[string]any{
			{"town": "Alby", "size": 3}, {"town": "Brem", "size": 4, "age": 1.5}, nil,
		},
		"|0|1|0|a|b|1|c|":                      [][]string{{"a", "b"}, {"c"}},
		"|0|0|1.000003|1|1.000007|2|1.000000|": [3][1]float64{{1 + 1e-5/3}, {1 + 2e-5/3}, {1}},
		"|bias², at 0|Share|0|0.250|7%|":       []tagged{{0.25, new(7), "hidden"}},
	} {
		if got := cells(t, v); got != want {
			t.Errorf("%T gives %s, want %s", v, got, want)
		}
	}
}

// counter is a database whose queries count until they fail at the row that they name.
type counter struct {
	driver.Conn
	driver.Connector
	row    int64
	ending map[int64]error
}

func (c *counter) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c *counter) Close() error                                 { return nil }
func (c *counter) Columns() []string                            { return []string{"n", "word", "none"} }

func (c *counter) QueryContext(context.Context, string, []driver.NamedValue) (driver.Rows, error) {
	return c, nil
}

func (c *counter) Next(values []driver.Value) error {
	c.row++
	values[0], values[1] = c.row, []byte("text")
	return c.ending[c.row]
}

func TestQueriesAreTables(t *testing.T) {
	for want, ending := range map[string]map[int64]error{
		"n  word  none\n1  text  NULL\n2  text  NULL":        {3: io.EOF},
		"0 rows, 3 columns":                                  {1: io.EOF},
		"60  text  NULL\nThe first 60 rows; there are more.": nil,
		"failed after 1 row: cable cut":                      {2: errors.New("cable cut")},
	} {
		db := sql.OpenDB(&counter{ending: ending})
		rows, err := db.Query("")
		if err != nil {
			t.Fatal(err)
		}
		out := Render(rows)
		if text, _ := out.Data[mimePlain].(string); !strings.HasSuffix(text, want) || out.Data[mimeHTML] == nil {
			t.Errorf("got %v, want %q", out.Data, want)
		}
		if db.Stats().InUse > 0 {
			t.Error("the connection is still held")
		}
		wantAll(t, form(t, rows, mimePlain), "run the query again")
	}
}
