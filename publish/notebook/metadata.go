package notebook

import "encoding/json"

// Caption returns the Markdown that the cell's metadata gives as "caption", or "".
func (c *Cell) Caption() (caption string) {
	_ = json.Unmarshal(metadata(c.fields)["caption"], &caption) // any other value is none
	return caption
}

// Collapsed reports which parts of the cell were left collapsed in JupyterLab.
func (c *Cell) Collapsed() (source, outputs bool) {
	var state struct {
		Source  bool `json:"source_hidden"`
		Outputs bool `json:"outputs_hidden"`
	}
	_ = json.Unmarshal(metadata(c.fields)["jupyter"], &state) // any other value is neither
	return state.Source, state.Outputs
}

// HasMetadata reports whether the cell's metadata has the key.
func (c *Cell) HasMetadata(key string) bool { return metadata(c.fields)[key] != nil }

// SetMetadata sets one key of the cell's metadata to a value that encodes as
// JSON. A nil value removes the key.
func (c *Cell) SetMetadata(key string, value any) { setMetadata(c.fields, key, value) }

// SetMetadata is [Cell.SetMetadata] for the notebook's own.
func (nb *Notebook) SetMetadata(key string, value any) { setMetadata(nb.fields, key, value) }

func metadata(fields object) object {
	var entries object
	if json.Unmarshal(fields["metadata"], &entries) != nil || entries == nil {
		return object{}
	}
	return entries
}

func setMetadata(fields object, key string, value any) {
	entries := decoded(metadata(fields))
	entries[key] = value
	if value == nil {
		delete(entries, key)
	}
	if encoded, err := json.Marshal(entries); err == nil {
		fields["metadata"] = encoded
	}
}
