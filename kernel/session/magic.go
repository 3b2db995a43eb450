package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/kernel/internal/export"
)

// A magic is a line, or with %% the rest of a cell, that is not Go. All that the
// session, %help, the editor and %export know of it is in its entry in magics.
type magic struct {
	// In arguments, brackets mark what may be left out.
	name, arguments, summary string
	// run is nil for what celltext.Segments turns into Go.
	run   func(*run, celltext.Segment) error
	takes operandKind
	// exported, if set, returns what an exported program has in the magic's place,
	// which is nothing for the zero Magic. It is called once the magic has run.
	exported func(*run, celltext.Segment) export.Magic
}

// An operandKind tells the editor what follows the name of a magic.
type operandKind int

const (
	takesOther operandKind = iota
	takesGo
	takesFile
	takesFolder
	takesCommand
	takesVariable // of the environment
	takesNames    // of the notebook
)

// magics returns all magics, in the order of %help.
func magics() []magic {
	const again = "the same for the rest of the cell"
	return []magic{
		{name: "%help", run: (*run).help, summary: "show this list"},
		{name: "?", run: (*run).describe, summary: "after a name, show its signature and documentation"},
		{name: "%who", run: (*run).who, summary: "list the variables, functions, constants and types"},
		{name: "%rm", arguments: "NAME...", run: (*run).rm, takes: takesNames, exported: exportRemoval,
			summary: "forget variables, functions, methods, constants or types"},
		{name: "%fmt", run: (*run).format, summary: "format this cell as gofmt does"},
		{name: "%load", arguments: "FILE", run: (*run).loadFile, takes: takesFile,
			summary: "run a file of Go, and put its text in place of this line"},
		{name: "%run", arguments: "FILE", run: (*run).runFile, takes: takesFile,
			summary: "run the cells of a notebook, or a file of Go, as part of this notebook"},
		{name: "%time", arguments: "CODE", run: (*run).time, takes: takesGo,
			summary: "run code once and show how long it took"},
		{name: "%%time", run: (*run).time, takes: takesGo, summary: again},
		{name: "%timeit", arguments: "CODE", run: (*run).timeit, takes: takesGo, exported: exportName,
			summary: "run code many times and show the time and memory of one loop"},
		{name: "%%timeit", run: (*run).timeit, takes: takesGo, exported: exportName, summary: again},
		{name: "%prun", arguments: "CODE", run: (*run).profile, takes: takesGo,
			summary: "run code once and show which lines the time went to"},
		{name: "%%prun", run: (*run).profile, takes: takesGo, summary: again},
		{name: "%test", arguments: "[FLAGS]", run: (*run).test,
			summary: "run the tests and benchmarks of this cell or, if it has none, of all cells"},
		{name: "%get", arguments: "MODULE@VERSION...", run: (*run).get,
			summary: "fetch modules and pin their versions"},
		{name: "%goflags", arguments: "[-tags=LIST]", run: (*run).goflags,
			summary: `set the build tags of imported packages, or show them; "" clears them`},
		{name: "%restart", run: (*run).restart, exported: exportName,
			summary: "start a new worker, keep the declarations, and run the earlier cells again"},
		{name: "%reset", run: (*run).reset, summary: "forget all names and start a new worker"},
		{name: "%replay", run: (*run).replay, exported: exportName,
			summary: "run the Go code of the earlier cells again"},
		{name: "%export", arguments: "FILE.go", run: (*run).export, takes: takesFile,
			summary: "write the cells run so far as a Go program"},
		{name: "%cd", arguments: "[FOLDER]", run: (*run).cd, takes: takesFolder, exported: exportChdir,
			summary: "change the working folder, or show it"},
		{name: "%env", arguments: "[NAME[=VALUE]]", run: (*run).setenv, takes: takesVariable, exported: exportSetenv,
			summary: "set an environment variable, or show one or all"},
		{name: "%%writefile", arguments: "[-a] FILE", run: (*run).writeFile, takes: takesFile, exported: exportLine,
			summary: "write the rest of the cell to a file, or with -a append it"},
		{name: "!", arguments: "COMMAND", run: (*run).command, takes: takesCommand, exported: exportCommand,
			summary: "run a shell command"},
		{name: "%%sh", arguments: "[ARGS]", run: (*run).script, takes: takesCommand, exported: exportName,
			summary: "run the rest of the cell as a shell script"},
		{name: "%%bash", arguments: "[ARGS]", run: (*run).script, takes: takesCommand, exported: exportName,
			summary: "the same with bash"},
		{name: "%%", arguments: "[ARGS]", summary: "GoNB's start of main; any arguments are parsed as flags"},
		{name: "!*", arguments: "go get MODULE...", run: (*run).gonbCommand, summary: "GoNB's spelling of %get"},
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
	switch m.name[0] {
	case '?':
		return "NAME?"
	case '!':
		return m.name + m.arguments
	}
	return strings.TrimSpace(m.name + " " + m.arguments)
}

// accepts reports whether text has arguments if the magic needs any, and none if it takes none.
func (m magic) accepts(text string) bool {
	if m.arguments == "" {
		return m.name == "?" || text == "" || strings.HasPrefix(text, "//")
	}
	optional := strings.HasPrefix(m.arguments, "[") && strings.HasSuffix(m.arguments, "]")
	return optional || text != ""
}

func usageError(name string) error {
	m, _ := findMagic(name)
	return newError("usage", m.usage(), m.summary)
}

// runCell runs the Go and the magics of r.cell in order. A misspelt magic fails
// the cell before any of it runs.
func (r *run) runCell() error {
	segments := celltext.Segments(r.cell.Text, r.scope.Declares)
	for _, segment := range segments {
		switch m, known := findMagic(segment.Magic); {
		case segment.Magic == "":
		case !known:
			return unknownMagic(segment.Magic)
		case !m.accepts(segment.Text):
			return usageError(m.name)
		}
	}
	for _, segment := range segments {
		if err := r.segment(segment); err != nil {
			return err
		}
	}
	for _, work := range r.finally {
		if err := work(); err != nil {
			return err
		}
	}
	return r.rewriteCell()
}

func (r *run) segment(segment celltext.Segment) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	m, isMagic := findMagic(segment.Magic)
	if !isMagic {
		_, err := r.goCode(segment.Text, segment.Offset)
		return err
	}
	err := m.run(r, segment)
	if err == nil && m.exported != nil {
		r.magics = append(r.magics, m.exported(r, segment))
	}
	return err
}

// counterparts advises on the magics of GoNB and IPython that are not here.
var counterparts = map[string]string{
	"%ls": "%who lists the names, and !ls the files", "%list": "%who lists the names", "%remove": "use %rm",
	"%pwd": "%cd shows the folder", "%args": "give the arguments after %%", "%%script": "use %%sh",
	"%autoget": "imports always fetch their modules", "%noautoget": "imports always fetch their modules",
	"%%html": "use display.HTML", "%%markdown": "use display.Markdown", "%%latex": "use display.LaTeX",
	"%debug":            `change the kernel to "Go (bvtlab, debugger)"`,
	celltext.GoNBPrefix: "a magic must follow the colon, and the line must stand outside any bracket",
}

func unknownMagic(typed string) error {
	const all = "%help lists them all"
	if advice := counterparts[typed]; advice != "" {
		return newError("unknown magic", fmt.Sprintf("%s; %s (%s)", typed, advice, all))
	}
	word := strings.ToLower(strings.TrimLeft(typed[:min(len(typed), 50)], "%"))
	nearest, least := "", max(1, len(word)/3)+1
	for _, m := range magics() {
		name := strings.TrimLeft(m.name, "%!*?")
		distance := editDistance(word, name)
		sameKind := strings.HasPrefix(m.name, "%%") == strings.HasPrefix(typed, "%%")
		if distance < len(name) && (distance < least || distance == least && nearest != "" && sameKind) {
			nearest, least = m.name, distance
		}
	}
	if nearest == "" {
		return newError("unknown magic", fmt.Sprintf("%s (%s)", typed, all))
	}
	return newError("unknown magic", fmt.Sprintf("%s; did you mean %s? (%s)", typed, nearest, all))
}

// editDistance counts the letters to add, drop, change or swap to make a into b.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1) // d[i][j] is the distance from a[:i] to b[:j]
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
