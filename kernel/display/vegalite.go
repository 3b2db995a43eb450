package display

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
)

// mimeVegaLite is the newest version that JupyterLab draws by itself.
const mimeVegaLite = "application/vnd.vegalite.v5+json"

// maxChartDepth is how far into a row's nested values missing ones are looked for. It ends a cycle.
const maxChartDepth = 3

// VegaLite displays an interactive chart, in JupyterLab and on a published page.
//
// spec is a Vega-Lite 5 specification: JSON text, or a value that encodes as one.
// data gives its rows, and is a bvt.Table, a slice of structs or of maps, or nil
// if spec has its own. A struct's exported fields go by their names or json tags.
// NaN, infinities, the zero time and SQL's NULL count as missing.
//
// VegaLite panics if spec or data is none of those.
func VegaLite(spec, data any) {
	chart, err := vegaLite(spec, data)
	if err != nil {
		panic(fmt.Errorf("display.VegaLite: %w", err))
	}
	Show(chart)
}

func vegaLite(spec, data any) (Output, error) {
	chart, err := specification(spec)
	if err != nil {
		return Output{}, err
	}
	if data != nil {
		rows, err := chartRows(data)
		if err != nil {
			return Output{}, err
		}
		chart["data"] = object{"values": rows}
	}
	description := "interactive chart"
	for _, key := range []string{"title", "description"} {
		if text, ok := chart[key].(string); ok {
			description = text
		}
	}
	return Output{Data: object{mimeVegaLite: chart, mimePlain: description}}, nil
}

func specification(spec any) (chart object, err error) {
	var text []byte
	switch spec := spec.(type) {
	case string:
		text = []byte(spec)
	case []byte:
		text = spec
	default:
		text, err = json.Marshal(spec)
	}
	if err == nil {
		err = json.Unmarshal(text, &chart)
	}
	if syntax, ok := err.(*json.SyntaxError); ok {
		line := 1 + strings.Count(string(text[:syntax.Offset]), "\n")
		return nil, fmt.Errorf("line %d of the specification is not JSON: %w", line, err)
	}
	if err != nil || chart == nil {
		return nil, fmt.Errorf("the specification must be a JSON object, not %.40q", text)
	}
	return chart, nil
}

func chartRows(data any) ([]object, error) {
	if table, ok := data.(interface{ Records() []map[string]any }); ok {
		data = table.Records()
	}
	list := reflect.ValueOf(data)
	if list.Kind() != reflect.Slice && list.Kind() != reflect.Array {
		return nil, fmt.Errorf("the data must be a table, or a slice of structs or of maps, not %T", data)
	}
	rows := make([]object, list.Len())
	for i := range rows {
		rows[i] = chartRow(dereferenced(list.Index(i)), 0)
		if len(rows[i]) == 0 {
			return nil, fmt.Errorf("row %d of the %T is neither a struct with exported fields nor a map with entries", i, data)
		}
	}
	return rows, nil
}

func chartRow(record reflect.Value, depth int) object {
	row := object{}
	switch record.Kind() {
	case reflect.Map:
		for key, value := range record.Seq2() {
			row[fmt.Sprint(key)] = chartValue(value, depth)
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(record.Type()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			value, err := record.FieldByIndexErr(field.Index)
			isEmbeddedRecord := field.Anonymous && field.Type != reflect.TypeFor[time.Time]()
			if err == nil && field.IsExported() && name != "-" && !isEmbeddedRecord {
				row[cmp.Or(name, field.Name)] = chartValue(value, depth)
			}
		}
	}
	return row
}

// chartValue returns what JSON can hold of a value.
func chartValue(v reflect.Value, depth int) any {
	v = dereferenced(v)
	if !v.IsValid() || v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)) {
		return nil
	}
	if t, ok := v.Interface().(time.Time); ok {
		return chartTime(t)
	}
	if v.CanAddr() && encodesItself(v.Addr().Interface()) {
		return v.Addr().Interface()
	}
	switch {
	case depth == maxChartDepth || encodesItself(v.Interface()):
	case v.Kind() == reflect.Struct && v.Type().PkgPath() == "database/sql" && v.FieldByName("Valid").IsValid():
		if !v.FieldByName("Valid").Bool() {
			return nil
		}
		return chartValue(v.Field(0), depth)
	case v.Kind() == reflect.Struct || v.Kind() == reflect.Map:
		return chartRow(v, depth+1)
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = chartValue(v.Index(i), depth+1)
		}
		return items
	}
	return v.Interface()
}

func encodesItself(value any) bool {
	switch value.(type) {
	case json.Marshaler, encoding.TextMarshaler:
		return true
	}
	return false
}

func chartTime(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	// With a zone, a browser would shift the time to the reader's own, and a date to the day before.
	return t.Format("2006-01-02T15:04:05.999")
}

func dereferenced(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	return reflect.Indirect(v)
}
