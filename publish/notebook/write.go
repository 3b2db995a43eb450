package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/bvtlab/bvtlab/internal/output"
)

// Edit reads the notebook at path, lets change alter it, and writes it back.
// The file is replaced in one step. It is left alone if change fails, or if
// something else saves it in the meantime.
func Edit(path string, change func(*Notebook) error) error {
	nb, before, err := read(path)
	if err != nil {
		return err
	}
	if err := change(nb); err != nil {
		return err
	}
	after, err := nb.Marshal()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, before) {
		return fmt.Errorf("%s changed while it ran, so the new outputs are not saved", path)
	}
	if bytes.Equal(before, after) {
		return nil
	}
	return replace(path, after)
}

// Write saves the notebook at path in one step, whether or not a file is there.
func (nb *Notebook) Write(path string) error {
	data, err := nb.Marshal()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return replace(path, data)
}

// replace swaps in new contents, keeping the file's mode and any link to it.
func replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	if info, err := os.Stat(target); err == nil && (info.Mode()&0o222 == 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("saving %s: it is read-only, or not a file", path)
	}
	if err := renameio.WriteFile(target, data, 0o666, renameio.WithTempDir(filepath.Dir(target))); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// Marshal returns the notebook as Jupyter writes it: keys in order, an indent of
// one space, and text in lines.
func (nb *Notebook) Marshal() ([]byte, error) {
	cells := make([]any, len(nb.Cells))
	for i, cell := range nb.Cells {
		cells[i] = cell.stored()
	}
	file := decoded(nb.fields)
	file["cells"] = cells
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(file); err != nil {
		return nil, err
	}
	if data.Len() > maxBytes {
		return nil, fmt.Errorf("with its outputs the notebook is over the limit of %d MiB", maxBytes>>20)
	}
	return data.Bytes(), nil
}

func (c *Cell) stored() map[string]any {
	cell := decoded(c.fields)
	cell["cell_type"], cell["source"] = c.Type, lines(c.Source)
	if cell["metadata"] == nil {
		cell["metadata"] = object{}
	}
	if c.Type != Code {
		return cell
	}
	var count any
	if c.Count > 0 {
		count = c.Count
	}
	outputs := make([]any, len(c.Outputs))
	for i, o := range c.Outputs {
		stored := map[string]any{"output_type": o.Type}
		switch o.Type {
		case output.Stream:
			stored["name"], stored["text"] = o.Name, lines(o.Text)
		case output.Error:
			stored["ename"], stored["evalue"] = o.ErrorName, o.ErrorValue
			stored["traceback"] = append([]string{}, o.Traceback...)
		case output.Result:
			stored["execution_count"] = count
			fallthrough
		default:
			stored["data"], stored["metadata"] = splitLines(decoded(o.Data)), decoded(o.Metadata)
		}
		outputs[i] = stored
	}
	cell["execution_count"], cell["outputs"] = count, outputs
	return cell
}

// decoded lets the encoder sort keys and settle escapes at every level, while
// numbers keep their digits.
func decoded(fields object) map[string]any {
	values := make(map[string]any, len(fields))
	for key, raw := range fields {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		if decoder.Decode(&value) != nil {
			value = raw // for the encoder to report
		}
		values[key] = value
	}
	return values
}

func splitLines(data map[string]any) map[string]any {
	for mimeType, form := range data {
		text, ok := form.(string)
		isSource := mimeType == "image/svg+xml" || mimeType == "application/javascript"
		if ok && (isSource || strings.HasPrefix(mimeType, "text/")) {
			data[mimeType] = lines(text)
		}
	}
	return data
}

func lines(text string) []string { return slices.AppendSeq([]string{}, strings.Lines(text)) }
