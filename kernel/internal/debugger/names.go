package debugger

import (
	"regexp"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/diagnostics"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// reloadNumber follows the path of a package that has been reloaded.
var reloadNumber = regexp.MustCompile(`~\d+\.`)

// usersNames takes from text what the kernel has added to the user's names.
func usersNames(text string) string { return reloadNumber.ReplaceAllString(syntax.Unmark(text), ".") }

func isGenerated(f delve.Frame) bool { return strings.HasPrefix(f.File, syntax.Mark) }

// frameName is that of the frame's function or, at the top level, of its cell.
func frameName(f delve.Frame) string {
	if name := diagnostics.FunctionName(usersNames(f.Function.Name)); name != "" {
		return name
	}
	return f.File
}
