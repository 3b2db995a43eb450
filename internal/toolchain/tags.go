package toolchain

import (
	"go/build"
	"go/version"
	"runtime"
	"strconv"
	"strings"
)

// Tags returns the build tags in the user's GOFLAGS.
func (t *Toolchain) Tags() (tags []string) {
	for _, flag := range splitQuoted(t.settings["GOFLAGS"]) {
		if value, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = SplitTags(value)
		}
	}
	return tags
}

// SplitTags reads the value of the go command's -tags flag.
func SplitTags(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", \t'\"", r) })
}

// BuildContext returns a context that selects the files which the go command
// would compile under the build tags.
func (t *Toolchain) BuildContext(tags []string) *build.Context {
	c := &build.Context{
		GOOS: runtime.GOOS, GOARCH: runtime.GOARCH, Compiler: "gc", CgoEnabled: true,
		BuildTags: tags, ToolTags: strings.Fields(t.settings[toolTags]),
	}
	for minor := 1; version.Compare("go1."+strconv.Itoa(minor), t.Version) <= 0; minor++ {
		c.ReleaseTags = append(c.ReleaseTags, "go1."+strconv.Itoa(minor))
	}
	return c
}
