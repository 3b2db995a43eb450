package output

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

// A Picture is the image among the forms of an output.
type Picture struct {
	MIMEType string
	Bytes    []byte
	// Alt describes it. Width and Height are in CSS pixels, or 0 if not stated.
	Alt           string
	Width, Height float64
}

// Picture returns the best image of o, if it has any.
func (o *Output) Picture() (Picture, bool) {
	for _, mimeType := range []string{"image/svg+xml", "image/png", "image/jpeg", "image/webp", "image/gif"} {
		form, ok := o.Form(mimeType)
		if !ok {
			continue
		}
		content, err := decode(mimeType, form)
		if err != nil {
			continue
		}
		p := Picture{MIMEType: mimeType, Bytes: content, Alt: o.Plain()}
		// Metadata is optional, so what is missing or malformed keeps its default.
		_ = json.Unmarshal(o.Metadata["alt"], &p.Alt)
		_ = json.Unmarshal(o.Metadata[mimeType], &struct{ Alt, Width, Height any }{&p.Alt, &p.Width, &p.Height})
		return p, true
	}
	return Picture{}, false
}

// decode reads base64, or SVG as text. An SVG that is attached to a cell is in base64 too.
func decode(mimeType, form string) ([]byte, error) {
	if mimeType != "image/svg+xml" || !strings.Contains(form, "<") {
		return base64.StdEncoding.DecodeString(form)
	}
	if !strings.Contains(form, "xmlns=") {
		// JupyterLab shows an SVG without its namespace, but an <img> does not.
		form = strings.Replace(form, "<svg", `<svg xmlns="http://www.w3.org/2000/svg"`, 1)
	}
	return []byte(form), nil
}

// DataURL returns an address that holds the picture itself.
func (p Picture) DataURL() string {
	return "data:" + p.MIMEType + ";base64," + base64.StdEncoding.EncodeToString(p.Bytes)
}

// Element returns the HTML that shows the picture from the address src.
func (p Picture) Element(src string) string {
	element := fmt.Sprintf(`<img src="%s" alt="%s"`, html.EscapeString(src), html.EscapeString(p.Alt))
	if p.Width > 0 {
		element += fmt.Sprintf(` width="%.0f"`, p.Width)
	}
	if p.Height > 0 {
		element += fmt.Sprintf(` height="%.0f"`, p.Height)
	}
	return element + ">"
}
