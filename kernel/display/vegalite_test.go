package display

import (
	"database/sql"
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"
)

type recordsOnly struct{}

func (recordsOnly) Records() []map[string]any { return []map[string]any{{"a": math.Inf(1), "b": "x"}} }

func TestVegaLite(t *testing.T) {
	type Place struct{ City string }
	type row struct {
		*Place
		Day    time.Time `json:"day,omitempty"`
		Y      *float64
		Secret string `json:"-"`
		hidden int
	}
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 3600))
	full := row{Place: &Place{"Oslo"}, Day: day, Y: new(1.5), Secret: "s", hidden: 1}
	for _, c := range []struct {
		spec, data any
		want       string
	}{
		{`{"data": {"values": [1]}}`, nil, `{"data":{"values":[1]}}`},
		{object{"mark": "bar"}, recordsOnly{}, `{"data":{"values":[{"a":null,"b":"x"}]},"mark":"bar"}`},
		{`{}`, []*row{&full}, `[{"City":"Oslo","Y":1.5,"day":"2026-03-01T00:00:00"}]`},
		{`{}`, []row{{Y: new(math.NaN())}}, `[{"Y":null,"day":null}]`},
		{`{}`, []object{{"a": sql.NullInt64{Int64: 4, Valid: true}, "b": sql.Null[string]{}}}, `[{"a":4,"b":null}]`},
		{`{}`, []object{{"a": struct{ V []float64 }{[]float64{1, math.NaN()}}}}, `[{"a":{"V":[1,null]}}]`},
		{`{}`, []object{{"a": big.NewInt(7), "b": json.RawMessage(`[1]`)}}, `[{"a":7,"b":[1]}]`},
		{`{}`, []row{}, `"values":[]`},
		{"{\n,}", nil, "line 2 of the specification is not JSON"},
		{`[]`, nil, "must be a JSON object"},
		{`{}`, 3, "not int"},
		{`{}`, []struct{ x int }{{1}}, "exported fields"},
	} {
		chart, err := vegaLite(c.spec, c.data)
		got := string(encode(chart.Data[mimeVegaLite]))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%v with %v gives %s, want %s", c.spec, c.data, got, c.want)
		}
	}
}
