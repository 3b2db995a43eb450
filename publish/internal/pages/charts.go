package pages

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/bvtlab/bvtlab/internal/output"
)

// chartTypes are those that JupyterLab draws by itself.
var chartTypes = []struct{ mimeType, mode string }{
	{"application/vnd.vegalite.v5+json", "vega-lite"},
	{"application/vnd.vegalite.v4+json", "vega-lite"},
	{"application/vnd.vegalite.v3+json", "vega-lite"},
	{"application/vnd.vega.v5+json", "vega"},
}

// chart leaves a specification for charts.js to draw in place of the output's
// plain text. It returns nil if the output is no chart.
func (d *draft) chart(o output.Output) *html.Node {
	for _, t := range chartTypes {
		var spec map[string]any
		if json.Unmarshal(o.Data[t.mimeType], &spec) != nil || spec == nil {
			continue
		}
		d.hasCharts = true
		d.inlineData(spec, "")
		encoded, _ := json.Marshal(spec) // it was just decoded; "<" is escaped, so it cannot end the element
		return parent(element(atom.Div, "class", "chart "+paper, "data-mode", t.mode),
			raw(`<script type="application/json">`+string(encoded)+"</script>", ""),
			parent(element(atom.Div), text(o.Plain())))
	}
	return nil
}

// inlineData puts the files that a specification names into it, as a page that
// is opened from disk can fetch nothing. key is the one that part stands under.
func (d *draft) inlineData(part any, key string) {
	switch part := part.(type) {
	case []any:
		for _, item := range part {
			d.inlineData(item, key)
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(part)) {
			if inner != "values" && inner != "datasets" {
				d.inlineData(part[inner], inner)
			}
		}
		if address, ok := part["url"].(string); ok && !d.warnIfOutside(address) && key == "data" {
			d.inlineFile(part, address)
		}
	}
}

func (d *draft) inlineFile(data map[string]any, name string) {
	content, err := d.readLinked(name)
	if err != nil {
		d.warn("the chart lacks %.100q: %v", name, err)
		return
	}
	format, _ := data["format"].(map[string]any)
	if format == nil {
		format = map[string]any{}
	}
	if format["type"] == nil {
		format["type"] = "json"
		if extension := strings.TrimPrefix(path.Ext(name), "."); extension == "csv" || extension == "tsv" {
			format["type"] = extension
		}
	}
	delete(data, "url")
	data["values"], data["format"] = string(content), format
}
