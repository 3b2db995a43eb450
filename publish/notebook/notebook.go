// Package notebook reads, writes and compares Jupyter notebooks (nbformat 4).
//
// A notebook keeps the JSON that it was read from, and writing replaces only the
// cells' types, sources, outputs and counts, and metadata that was set. So all that
// this package knows nothing of survives, and since the layout is Jupyter's own,
// a notebook that passes between the two shows no needless differences.
package notebook

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/internal/celltext"
	"github.com/bvtlab/bvtlab/internal/output"
)

// The types of Cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// An Output is one thing that a cell printed, displayed or failed with.
type Output = output.Output

// A Notebook is a list of cells. Get one from [Read] or [Parse].
type Notebook struct {
	Cells []*Cell

	minor  int
	fields object
}

// A Cell is a piece of code or text.
type Cell struct {
	Type, Source string
	// Outputs and Count belong to code. Count is 0 until the cell has run.
	Outputs []Output
	Count   int

	tags        []string
	attachments map[string]output.Bundle
	fields      object
}

// object is a JSON object whose values are left as they were written.
type object = map[string]json.RawMessage

// ID returns the cell's identifier, or "" in a notebook older than nbformat 4.5.
func (c *Cell) ID() (id string) {
	_ = json.Unmarshal(c.fields["id"], &id) // it stays empty
	return id
}

// HasTag reports whether the cell's metadata lists the tag.
func (c *Cell) HasTag(tag string) bool { return slices.Contains(c.tags, tag) }

// Attachment returns the file of that name that is pasted in the cell.
func (c *Cell) Attachment(name string) (Output, bool) {
	data, ok := c.attachments[name]
	return Output{Type: output.Display, Data: data}, ok
}

// FileNames returns what looks like the name of a file to read in a code cell:
// in its string literals, and among the arguments of its magics.
func (c *Cell) FileNames() (names []string) {
	if c.Type != Code {
		return nil
	}
	for t := range celltext.Tokens(c.Source) {
		if t.Kind == token.STRING {
			name, _ := strconv.Unquote(t.Text) // a broken literal names nothing
			names = append(names, name)
		}
	}
	for _, segment := range celltext.Split(c.Source, nil) {
		if segment.Magic != "" && segment.Magic != "%%writefile" {
			names = append(names, celltext.Fields(segment.Text)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) == "" || strings.Contains(name, "\n") })
}

// Text returns the cell's outputs as a terminal would show them.
func (c *Cell) Text() string {
	var text strings.Builder
	for _, o := range c.Outputs {
		text.WriteString(o.Plain())
		if o.Type != output.Stream {
			text.WriteString("\n")
		}
	}
	return text.String()
}

// Clone returns a copy whose cells and metadata can be set without changing nb.
func (nb *Notebook) Clone() *Notebook {
	clone := &Notebook{minor: nb.minor, fields: maps.Clone(nb.fields)}
	for _, original := range nb.Cells {
		cell := *original
		cell.fields = maps.Clone(cell.fields)
		clone.Cells = append(clone.Cells, &cell)
	}
	return clone
}

// AddCode appends a code cell and returns it.
func (nb *Notebook) AddCode(source string) *Cell { return nb.InsertCode(len(nb.Cells), source) }

// InsertCode puts a code cell at an index, and returns it.
func (nb *Notebook) InsertCode(index int, source string, tags ...string) *Cell {
	cell := &Cell{Type: Code, Source: source, tags: tags, fields: object{}}
	if nb.minor >= 5 { // earlier versions forbid the identifier that these require
		cell.fields["id"] = json.RawMessage(`"` + rand.Text() + `"`)
	}
	if len(tags) > 0 {
		cell.SetMetadata("tags", tags)
	}
	nb.Cells = slices.Insert(nb.Cells, index, cell)
	return cell
}

// Stale compares a saved notebook with a copy that has just been run, and names
// each cell whose text output differs. Pictures count by their descriptions, as
// their pixels may differ between machines.
func Stale(saved, fresh *Notebook) error {
	var differences []error
	for i, cell := range saved.Cells {
		if i == len(fresh.Cells) {
			return fmt.Errorf("the saved notebook has %d cells and the fresh one only %d", len(saved.Cells), i)
		}
		if was, is := cell.Text(), fresh.Cells[i].Text(); was != is {
			differences = append(differences, fmt.Errorf("cell %d has stale output\nsaved:\n%s\nfresh:\n%s", i+1, was, is))
		}
	}
	return errors.Join(differences...)
}
