package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
)

// A magic is a line, or with %% the rest of a cell, that is not Go.
type magic struct {
	name, arguments, summary string
	// run is nil for what celltext.Segments turns into Go.
	run func(*run, celltext.Segment) error
}

// magics returns the table, in the order of %help.
func magics() []magic {
	return []magic{
		{"%help", "", "show this list", (*run).help},
		{"?", "", "after a name, show its signature and documentation", (*run).describe},
		{"%who", "", "list the variables, functions, constants and types", (*run).who},
		{"%time", "CODE", "run code once and show how long it took", (*run).time},
		{"%%time", "", "the same for the rest of the cell", (*run).time},
		{"%timeit", "CODE", "run code many times and show the time and memory of one loop", (*run).timeit},
		{"%%timeit", "", "the same for the rest of the cell", (*run).timeit},
		{"%test", "[FLAGS]", "run the tests and benchmarks of this cell or, if it has none, of all cells", (*run).test},
		{"%get", "MODULE@VERSION...", "fetch modules and pin their versions", (*run).get},
		{"%reset", "", "forget all names and start a new worker", (*run).reset},
		{"%replay", "", "run the Go code of the earlier cells again", (*run).replay},
		{"%export", "FILE.go", "write the cells run so far as a Go program", (*run).export},
		{"%cd", "[FOLDER]", "change the working folder, or show it", (*run).cd},
		{"%env", "[NAME[=VALUE]]", "set an environment variable, or show one or all", (*run).setenv},
		{"%%writefile", "[-a] FILE", "write the rest of the cell to a file, or with -a append it", (*run).writeFile},
		{"!", "COMMAND", "run a shell command", (*run).command},
		{"%%sh", "[ARGS]", "run the rest of the cell as a shell script", (*run).script},
		{"%%bash", "[ARGS]", "the same with bash", (*run).script},
		{"%%", "[ARGS]", "GoNB's start of main; any arguments are parsed as flags", nil},
	}
}

func findMagic(name string) (m magic, found bool) {
	all := magics()
	if i := slices.IndexFunc(all, func(m magic) bool { return m.name == name }); i >= 0 {
		return all[i], true
	}
	return m, false
}

func (m magic) usage() string {
	switch m.name {
	case "?":
		return "NAME?"
	case "!":
		return "!" + m.arguments
	}
	return strings.TrimSpace(m.name + " " + m.arguments)
}

// checkMagic rejects a misspelt magic before any of its cell runs.
func (r *run) checkMagic(segment celltext.Segment) error {
	m, known := findMagic(segment.Magic)
	switch required := m.arguments != "" && (!strings.HasPrefix(m.arguments, "[") || !strings.HasSuffix(m.arguments, "]")); {
	case segment.Magic == "" || m.name == "?":
		return nil
	case !known:
		nearest := slices.MinFunc(magics(), func(a, b magic) int { return a.distance(segment.Magic) - b.distance(segment.Magic) })
		return newError("unknown magic", fmt.Sprintf("%s; did you mean %s? (%%help lists them all)", segment.Magic, nearest.name))
	case required && segment.Text == "", m.arguments == "" && segment.Text != "" && !strings.HasPrefix(segment.Text, "//"):
		return usageError(m.name)
	}
	return nil
}

func usageError(name string) error {
	m, _ := findMagic(name)
	return newError("usage", m.usage(), m.summary)
}

// distance counts the edits from typed to the magic's name.
func (m magic) distance(typed string) int {
	name := strings.TrimLeft(m.name, "%!?")
	if name == "" {
		return len(typed) + 100
	}
	typed = strings.ToLower(strings.TrimLeft(typed[:min(len(typed), 50)], "%"))
	row := make([]int, len(name)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(name) {
			if typed[i] != name[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(name)]
}

func (r *run) segment(segment celltext.Segment) error {
	if m, ok := findMagic(segment.Magic); ok {
		err := m.run(r, segment)
		if err == nil {
			r.noteMagic(segment)
		}
		return err
	}
	_, err := r.goCode(segment.Text, segment.Offset)
	return err
}
