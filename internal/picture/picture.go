// Package picture turns gonum plots into one small, sharp image.
//
// A plot is drawn once, on a canvas that only records. The recorded scene
// drops what nobody could see (points that do not bend a line, marks off the
// page, coordinates that are not numbers) and gathers the repeated marks of a
// scatter into one shape and a list of places. A light scene becomes SVG, with
// its text kept as text. A heavy one becomes a PNG at twice the screen's
// resolution, whose size does not grow with the data.
//
// gonum/plot hangs or panics on some axis ranges, so every plot passes through
// [Draw], which mends the range or says what is wrong with it.
package picture

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bvtlab/bvtlab/internal/panicked"
)

// Pixel is the length of a CSS pixel.
const Pixel = vg.Inch / 96

// The usual size of a picture fits a notebook's column and a printed page.
const (
	Width  = 640 * Pixel
	Height = 400 * Pixel
)

// The MIME types that [Picture.Bundle] chooses between.
const (
	SVG = "image/svg+xml"
	PNG = "image/png"
)

// formatVariable names the environment variable by which a client that cannot show SVG asks for PNG.
const formatVariable = "BVTLAB_FIGURES"

const (
	minSide = 32 * Pixel
	maxSide = 4000 * Pixel

	// Scenes with more vertices than these are painted as pixels.
	maxShownVertices = 20_000
	maxSavedVertices = 200_000
)

// A Picture is a drawing with a size and a description.
type Picture struct {
	Width, Height vg.Length
	Alt           string // for readers who cannot see it
	Paint         func(draw.Canvas) error
}

// Of returns the picture of p at the usual size, described by its title and
// axis labels. Drawing it does not change p.
func Of(p *plot.Plot) Picture {
	return Picture{
		Width: Width, Height: Height, Alt: describe(p),
		Paint: func(c draw.Canvas) error { return Draw(p, Inset(c)) },
	}
}

// Inset returns the page without its margin, which keeps text off the edge.
func Inset(c draw.Canvas) draw.Canvas {
	const margin = 6
	return draw.Crop(c, margin, -margin, margin, -margin)
}

func describe(p *plot.Plot) string {
	if p == nil {
		return "Plot"
	}
	alt := "Plot"
	if p.X.Label.Text != "" && p.Y.Label.Text != "" {
		alt += " of " + p.Y.Label.Text + " against " + p.X.Label.Text
	}
	if p.Title.Text != "" {
		alt += ": " + p.Title.Text
	}
	return strings.Join(strings.Fields(alt), " ")
}

// Bundle returns the picture as Jupyter display data, ready for JSON. The data
// holds the description as text/plain and one image: SVG text, or a PNG in
// base64. The metadata holds "alt", "width" and "height" (in CSS pixels) under
// the image's MIME type.
func (p Picture) Bundle() (data, metadata map[string]any, err error) {
	s, err := p.record()
	if err != nil {
		return nil, nil, err
	}
	format := strings.ToLower(cmp.Or(os.Getenv(formatVariable), "svg"))
	if format != "svg" && format != "png" {
		return nil, nil, fmt.Errorf("%s is %q, but must be svg or png", formatVariable, format)
	}
	mime, encode := SVG, s.svg
	if format == "png" || s.vertices > maxShownVertices {
		mime, encode = PNG, s.png
	}
	encoded, err := encode()
	if err != nil {
		return nil, nil, err
	}
	image := string(encoded)
	if mime == PNG {
		image = base64.StdEncoding.EncodeToString(encoded)
	}
	return map[string]any{mime: image, "text/plain": p.Alt},
		map[string]any{mime: map[string]any{"alt": p.Alt, "width": pixels(p.Width), "height": pixels(p.Height)}},
		nil
}

// Save writes the picture to a file named .svg, .png or .pdf. A picture that
// cannot be drawn leaves the file untouched.
func (p Picture) Save(path string) error {
	format := strings.ToLower(filepath.Ext(path))
	encode, ok := map[string]func(*scene) ([]byte, error){
		".svg": (*scene).svg, ".png": (*scene).png, ".pdf": (*scene).pdf,
	}[format]
	if !ok {
		return fmt.Errorf("cannot save a figure as %q: end the name in .svg, .png or .pdf", path)
	}
	s, err := p.record()
	if err != nil {
		return err
	}
	if format != ".png" && s.vertices > maxSavedVertices {
		s = s.flattened()
	}
	encoded, err := encode(s)
	if err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o666)
}

func (p Picture) record() (*scene, error) {
	if !(min(p.Width, p.Height) >= minSide && max(p.Width, p.Height) <= maxSide) {
		return nil, fmt.Errorf("cannot draw a figure of %.0f by %.0f pixels: each side must be from %d to %d",
			p.Width/Pixel, p.Height/Pixel, pixels(minSide), pixels(maxSide))
	}
	r := newRecorder(p.Width, p.Height, p.Alt)
	var refusal error
	// Painting calls the user's functions, and plotters are free to panic on data that they dislike.
	if err := panicked.Guard(func() error {
		refusal = p.Paint(draw.NewCanvas(r, p.Width, p.Height))
		return nil
	}); err != nil {
		return nil, fmt.Errorf("cannot draw the plot: %w", err)
	}
	if refusal != nil {
		return nil, refusal
	}
	if r.ink > maxInk {
		return nil, errors.New("cannot draw the plot: its lines would cover the page many times over; " +
			"sort the points by x, or draw fewer")
	}
	return &r.scene, nil
}

func pixels(l vg.Length) int { return int(math.Round(float64(l / Pixel))) }
