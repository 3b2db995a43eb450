package literal

import (
	"go/ast"
	"go/parser"
	"go/types"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func named(pkg, name string, underlying types.Type) types.Type {
	return types.NewNamed(types.NewTypeName(0, types.NewPackage(pkg, pkg), name, nil), underlying, nil)
}

func TestAssign(t *testing.T) {
	integer, text := types.Typ[types.Int], types.Typ[types.String]
	duration, moment := named("time", "Duration", types.Typ[types.Int64]), named("time", "Time", types.NewStruct(nil, nil))
	for _, c := range []struct {
		t          types.Type
		text, want string
	}{
		{integer, " 010", "x = 10"},
		{integer, "1+1", `"1+1" is not a value of type int`},
		{integer, "2.5", `"2.5" is not a value of type int`},
		{types.Typ[types.Uint8], "256", `"256" is out of range for a value of type uint8`},
		{types.Typ[types.Float64], "1e-3", "x = 0.001"},
		{types.Typ[types.Float64], "NaN", `"NaN" is out of range for a value of type float64`},
		{types.Typ[types.Bool], "True", "x = true"},
		{types.Typ[types.Bool], "maybe", `"maybe" is not true or false`},
		{named("main", "Mode", text), `a"b`, `x = "a\"b"`},
		{duration, "90s", "x = 90000000000 /* 1m30s */"},
		{duration, "90", `"90" is not a duration, such as 1m30s`},
		{moment, "2026-03-01", "x = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)"},
		{moment, "2026-03-01T09:30:00+01:00", `x = time.Date(2026, 3, 1, 9, 30, 0, 0, time.FixedZone("", 3600))`},
		{types.NewSlice(integer), "1, 2", "x = []int{1, 2}"},
		{types.NewSlice(integer), "", "x = []int{}"},
		{types.NewSlice(text), `["a,b", 3]`, `x = []string{"a,b", "3"}`},
		{types.NewSlice(duration), "1ns", "x = append(x[:0:0], 1 /* 1ns */)"},
		{types.NewMap(text, text), "{}", "only text, numbers, booleans, durations, times and slices of them can be set"},
	} {
		got, err := Assign("x", c.t, c.text)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q as %v gives %q, want %q", c.text, c.t, got, c.want)
		}
	}
}

func TestTextIsNeverCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		statement, _ := Assign("x", types.Typ[types.String], text)
		value, _ := parser.ParseExpr(strings.TrimPrefix(statement, "x = "))
		literal, ok := value.(*ast.BasicLit)
		if !ok || strings.Contains(statement, "\n") {
			t.Fatalf("%q became %s", text, statement)
		}
		if got, _ := strconv.Unquote(literal.Value); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
