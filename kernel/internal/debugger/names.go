package debugger

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

var (
	// reloadNumber follows the path of a package that has been reloaded.
	reloadNumber = regexp.MustCompile(`~\d+\.`)
	// typeArguments in a function's name are the compiler's, as in Map[go.shape.int].
	typeArguments = regexp.MustCompile(`\[.*\]`)
)

// usersNames takes from text what the kernel has added to the user's names.
func usersNames(text string) string { return reloadNumber.ReplaceAllString(syntax.Unmark(text), ".") }

// functionName is that of a function's symbol as a stack trace has it, or "" for a cell's top level.
func functionName(symbol string) string {
	return diagnostics.FunctionName(usersNames(typeArguments.ReplaceAllString(symbol, "")))
}

func isGenerated(f delve.Frame) bool { return strings.HasPrefix(f.File, syntax.Generated) }

// frameName is that of the frame's function or, at the top level, of its cell.
func frameName(f delve.Frame) string { return cmp.Or(functionName(f.Function.Name), f.File) }
