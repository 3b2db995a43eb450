package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/bvtlab/bvtlab/internal/output"
)

// maxBytes bounds the size of a notebook file.
const maxBytes = 256 << 20

// Read reads a Go notebook from a file.
func Read(path string) (*Notebook, error) {
	nb, _, err := read(path)
	return nb, err
}

func read(path string) (*Notebook, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	nb, err := Parse(data)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, data, nil
}

// Parse reads a Go notebook from its JSON. One that names no language is taken
// to be in Go.
func Parse(data []byte) (*Notebook, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	switch {
	case len(data) > maxBytes:
		return nil, fmt.Errorf("the notebook is over the limit of %d MiB", maxBytes>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("not a notebook: the file is empty")
	case !utf8.Valid(data):
		return nil, errors.New("not a notebook: the file is not UTF-8 text")
	}
	var file struct {
		Nbformat int
		Minor    int `json:"nbformat_minor"`
		Cells    []json.RawMessage
		Metadata struct {
			Kernelspec   struct{ Name, Language string }
			LanguageInfo struct{ Name string } `json:"language_info"`
		}
	}
	nb := &Notebook{}
	if err := cmp.Or(json.Unmarshal(data, &nb.fields), json.Unmarshal(data, &file)); err != nil {
		return nil, fmt.Errorf("not a valid notebook: %w", explain(err, data))
	}
	kernel := file.Metadata.Kernelspec
	language := cmp.Or(kernel.Language, file.Metadata.LanguageInfo.Name)
	switch {
	case file.Nbformat == 0:
		return nil, errors.New(`not a notebook: it has no "nbformat"`)
	case file.Nbformat != 4:
		return nil, fmt.Errorf("the notebook is in nbformat %d, not 4: open and save it in JupyterLab", file.Nbformat)
	case file.Cells == nil:
		return nil, errors.New(`not a valid notebook: it has no "cells"`)
	case language != "" && !strings.EqualFold(language, "go"):
		return nil, fmt.Errorf("not a Go notebook: its language is %s", language)
	case language == "" && kernel.Name != "" && kernel.Name != "bvtlab" && !strings.HasPrefix(kernel.Name, "go"):
		return nil, fmt.Errorf("not a Go notebook: its kernel is %s", kernel.Name)
	}
	nb.minor = file.Minor
	delete(nb.fields, "cells")
	for i, raw := range file.Cells {
		cell, err := parseCell(raw)
		if err != nil {
			return nil, fmt.Errorf("not a valid notebook: cell %d: %w", i+1, explain(err, raw))
		}
		nb.Cells = append(nb.Cells, cell)
	}
	return nb, nil
}

// explain puts a decoding error in terms of the file, not of Go's types.
func explain(err error, data []byte) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if bytes.Contains(data, []byte("\n<<<<<<< ")) {
			return errors.New("it holds an unresolved merge conflict")
		}
		return fmt.Errorf("bad JSON on line %d: %w", 1+bytes.Count(data[:e.Offset], []byte("\n")), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must not be a JSON %s", cmp.Or(strings.ToLower(e.Field), "it"), e.Value)
	}
	return err
}

func parseCell(raw json.RawMessage) (*Cell, error) {
	var stored struct {
		Type        string `json:"cell_type"`
		Source      multiline
		Count       int `json:"execution_count"`
		Metadata    struct{ Tags []string }
		Attachments map[string]output.Bundle
		Outputs     []struct {
			Type                string `json:"output_type"`
			Name, Ename, Evalue string
			Text                multiline
			Data, Metadata      output.Bundle
			Traceback           []string
		}
	}
	var fields object
	if err := cmp.Or(json.Unmarshal(raw, &fields), json.Unmarshal(raw, &stored)); err != nil {
		return nil, err
	}
	if stored.Type != Code && stored.Type != Markdown && stored.Type != Raw {
		return nil, fmt.Errorf("unknown cell_type %q", stored.Type)
	}
	delete(fields, "outputs")
	cell := &Cell{
		Type: stored.Type, Source: string(stored.Source), Count: stored.Count,
		tags: stored.Metadata.Tags, attachments: stored.Attachments, fields: fields,
	}
	for _, data := range cell.attachments {
		joinLines(data)
	}
	for _, o := range stored.Outputs {
		joinLines(o.Data)
		cell.Outputs = append(cell.Outputs, Output{
			Type: o.Type, Name: o.Name, Text: string(o.Text), Data: o.Data, Metadata: o.Metadata,
			ErrorName: o.Ename, ErrorValue: o.Evalue, Traceback: o.Traceback,
		})
	}
	return cell, nil
}

// multiline is text, which a notebook stores whole or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

// joinLines gives stored forms the shape that they had in messages.
func joinLines(data output.Bundle) {
	for mimeType, form := range data {
		var text multiline
		if form[0] == '[' && !strings.HasSuffix(mimeType, "json") && json.Unmarshal(form, &text) == nil {
			data[mimeType], _ = json.Marshal(text) // a string always encodes
		}
	}
}
