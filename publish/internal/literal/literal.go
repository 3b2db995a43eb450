// Package literal turns a value that a user typed into Go. The text is parsed as
// a value of the variable's type and written out again, so it is never code.
package literal

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Assign returns a statement that sets the variable name, of type t, to text.
func Assign(name string, t types.Type, text string) (string, error) {
	slice, ok := t.Underlying().(*types.Slice)
	if !ok {
		value, err := scalar(t, text)
		return name + " = " + value, err
	}
	items, err := split(text)
	if err != nil {
		return "", err
	}
	for i, item := range items {
		items[i], err = scalar(slice.Elem(), item)
		if err != nil {
			return "", err
		}
	}
	list := strings.Join(items, ", ")
	if _, basic := types.Unalias(slice.Elem()).(*types.Basic); basic {
		return fmt.Sprintf("%s = []%s{%s}", name, types.Unalias(slice.Elem()), list), nil
	}
	// The name of any other type may be hidden, or its package not imported.
	return fmt.Sprintf("%s = append(%[1]s[:0:0], %s)", name, list), nil
}

// split reads a JSON array, or else items between commas.
func split(text string) ([]string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if !strings.HasPrefix(text, "[") {
		items := strings.Split(text, ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
		return items, nil
	}
	var values []json.RawMessage
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		return nil, fmt.Errorf("%q is not a JSON array: %w", text, err)
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = string(value)
		_ = json.Unmarshal(value, &items[i]) // what is not a string keeps its spelling
	}
	return items, nil
}

func scalar(t types.Type, text string) (string, error) {
	basic, _ := t.Underlying().(*types.Basic)
	trimmed := strings.TrimSpace(text)
	switch name := types.TypeString(types.Unalias(t), nil); {
	case name == "time.Duration":
		d, err := time.ParseDuration(trimmed)
		return fmt.Sprintf("%d /* %[1]v */", d), wanted(err, text, "a duration, such as 1m30s")
	case name == "time.Time":
		return moment(trimmed)
	case basic == nil || basic.Info()&(types.IsString|types.IsBoolean|types.IsInteger|types.IsFloat) == 0:
		return "", errors.New("only text, numbers, booleans, durations, times and slices of them can be set")
	case basic.Info()&types.IsString != 0:
		return strconv.Quote(text), nil
	case basic.Info()&types.IsBoolean != 0:
		b, err := strconv.ParseBool(trimmed)
		return strconv.FormatBool(b), wanted(err, text, "true or false")
	}
	value, err := number(basic, trimmed)
	return value, wanted(err, text, "a value of type "+basic.Name())
}

// number reads base 10 only, in which 010 is ten.
func number(t *types.Basic, text string) (string, error) {
	bits := 8 * int(types.SizesFor("gc", runtime.GOARCH).Sizeof(t))
	switch {
	case t.Info()&types.IsUnsigned != 0:
		n, err := strconv.ParseUint(text, 10, bits)
		return strconv.FormatUint(n, 10), err
	case t.Info()&types.IsInteger != 0:
		n, err := strconv.ParseInt(text, 10, bits)
		return strconv.FormatInt(n, 10), err
	}
	x, err := strconv.ParseFloat(text, bits)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		err = strconv.ErrRange
	}
	return strconv.FormatFloat(x, 'g', -1, bits), err
}

func moment(text string) (string, error) {
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		zone := "time.UTC"
		if _, offset := t.Zone(); offset != 0 {
			zone = fmt.Sprintf(`time.FixedZone("", %d)`, offset)
		}
		return fmt.Sprintf("time.Date(%d, %d, %d, %d, %d, %d, %d, %s)",
			t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone), nil
	}
	return "", fmt.Errorf("%q is not a time, such as 2026-03-01 or 2026-03-01T09:30:00Z", text)
}

func wanted(err error, text, what string) error {
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%q is out of range for %s", text, what)
	case err != nil:
		return fmt.Errorf("%q is not %s", text, what)
	}
	return nil
}
