package debugger

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// describedBytes is about as much as a row of the variables panel shows.
const describedBytes = 120

// describe writes a value on one line, as far as Delve has read it.
func describe(v delve.Variable) string {
	switch {
	case v.Unreadable != "":
		return "(cannot be read: " + usersNames(v.Unreadable) + ")"
	case v.Kind == reflect.String && v.Len > len(v.Value):
		return strconv.Quote(v.Value) + "…"
	case v.Kind == reflect.String:
		return strconv.Quote(v.Value)
	case v.Kind == reflect.Pointer || v.Kind == reflect.Interface:
		return describeHeld(v)
	case v.Kind == reflect.Chan && len(v.Children) > 1:
		return fmt.Sprintf("%s of %s buffered", v.Children[0].Value, v.Children[1].Value)
	case v.Kind == reflect.Func && v.Value != "":
		return functionName(v.Value)
	case v.Type == "time.Duration":
		nanoseconds, _ := strconv.ParseInt(v.Value, 10, 64) // Delve wrote it
		return time.Duration(nanoseconds).String()
	case v.Value != "":
		return usersNames(v.Value)
	case v.Kind == reflect.Struct:
		return "{" + describeParts(v) + "}"
	case v.Kind != reflect.Array && v.Base == 0 && v.Len == 0:
		return "nil"
	case v.Kind == reflect.Map:
		return "map[" + describeParts(v) + "]"
	}
	return "[" + describeParts(v) + "]"
}

// folders start the name of a type of another package, as in math/big.Int.
var folders = regexp.MustCompile(`[\w.~-]+/`)

// describeType writes a value's type as %T would. That of an interface is followed by what it holds.
func describeType(v delve.Variable) string {
	text := v.Type
	if v.Kind == reflect.Interface && len(v.Children) == 1 && v.Children[0].Kind != reflect.Invalid {
		text += "(" + v.Children[0].Type + ")"
	}
	return strings.ReplaceAll(folders.ReplaceAllString(usersNames(text), ""), "interface {}", "any")
}

func describeHeld(v delve.Variable) string {
	switch {
	case len(v.Children) == 0 || v.Children[0].Addr == 0 && v.Children[0].Value == "":
		return "nil"
	case v.Children[0].OnlyAddr:
		return "…"
	case v.Kind == reflect.Pointer:
		return "&" + describe(v.Children[0])
	}
	return describe(v.Children[0])
}

func describeParts(v delve.Variable) string {
	var parts []string
	size := 0
	for i := 0; i < len(v.Children) && size < describedBytes; i++ {
		part := describe(v.Children[i])
		switch v.Kind {
		case reflect.Struct:
			part = usersNames(v.Children[i].Name) + ": " + part
		case reflect.Map:
			i++
			part += ": " + describe(v.Children[i])
		}
		parts = append(parts, part)
		size += len(part) + len(", ")
	}
	if len(parts) < v.Len {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}
