package picture_test

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"pgregory.net/rapid"

	"github.com/bvtlab/bvtlab/internal/picture"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func cloud(n int) plotter.XYs {
	rng := rand.New(rand.NewPCG(1, 2))
	points := make(plotter.XYs, n)
	for i := range points {
		points[i] = plotter.XY{X: float64(i) / float64(n), Y: rng.NormFloat64()}
	}
	return points
}

func plotOf(plotters ...plot.Plotter) *plot.Plot {
	p := plot.New()
	p.Add(plotters...)
	return p
}

func bundle(t testing.TB, p *plot.Plot) (mime, content string) {
	t.Helper()
	data, metadata, err := picture.Of(p).Bundle()
	if err != nil {
		t.Fatal(err)
	}
	if len(data) != 2 || len(metadata) != 1 {
		t.Fatalf("got %d forms and %d with metadata, want text and one image", len(data), len(metadata))
	}
	for mime = range metadata {
		content = data[mime].(string)
	}
	return mime, content
}

func texts(t *testing.T, svg string) (all []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return all
		} else if err != nil {
			t.Fatalf("the SVG is not well formed: %v", err)
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	p := plotOf(must(plotter.NewLine(cloud(5))))
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = `</text><script>"a" & σ²`, "λ", "bell\a"
	_, svg := bundle(t, p)
	if all := texts(t, svg); !slices.Contains(all, p.Title.Text) || !slices.Contains(all, "λ") {
		t.Errorf("the texts are %q", all)
	}
	if !strings.Contains(svg, ",serif") {
		t.Error("the font has no fallback")
	}
	_, metadata, _ := picture.Of(p).Bundle()
	got := metadata[picture.SVG].(map[string]any)
	if !strings.Contains(got["alt"].(string), "against λ") || got["width"] != 640 {
		t.Errorf("the metadata is %v", got)
	}
}

func TestPNGOnRequest(t *testing.T) {
	t.Setenv("BVTLAB_FIGURES", "PNG")
	if mime, _ := bundle(t, plotOf()); mime != picture.PNG {
		t.Errorf("got %s", mime)
	}
	t.Setenv("BVTLAB_FIGURES", "gif")
	if _, _, err := picture.Of(plotOf()).Bundle(); err == nil || !strings.Contains(err.Error(), "svg or png") {
		t.Errorf("got %v", err)
	}
}

func TestSizeDoesNotFollowTheData(t *testing.T) {
	curves := plotOf(must(plotter.NewScatter(cloud(1000))))
	for i := range 100 {
		f := plotter.NewFunction(func(x float64) float64 { return math.Sin(6*x + float64(i)/50) })
		f.Samples = 200
		curves.Add(f)
	}
	for _, c := range []struct {
		name, mime string
		plot       *plot.Plot
		most       int
	}{
		{"1,000 points and 100 curves", picture.SVG, curves, 50_000},
		{"a noisy line of 200,000 points", picture.SVG, plotOf(must(plotter.NewLine(cloud(200_000)))), 50_000},
		{"25,000 points", picture.PNG, plotOf(must(plotter.NewScatter(cloud(25_000)))), 300_000},
	} {
		mime, content := bundle(t, c.plot)
		if mime != c.mime || len(content) > c.most {
			t.Errorf("%s: %d bytes of %s, want at most %d of %s", c.name, len(content), mime, c.most, c.mime)
		}
		if mime == picture.PNG {
			size := must(png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(content))))
			if size.Width != 1280 {
				t.Errorf("%s: the PNG is %d wide", c.name, size.Width)
			}
		}
	}
}

func TestBadAxesAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*plot.Plot){
		"x axis runs from NaN": func(p *plot.Plot) { p.X.Min = math.NaN() },
		"to +Inf":              func(p *plot.Plot) { p.Y.Max = math.Inf(1) },
		"y axis is logarithmic but starts at": func(p *plot.Plot) {
			p.Y.Scale = plot.InvertedScale{Normalizer: plot.LogScale{}}
		},
		"x axis is logarithmic": func(p *plot.Plot) { p.X.Tick.Marker = plot.LogTicks{} },
		"plot.New":              func(p *plot.Plot) { *p = plot.Plot{} },
		"no such value": func(p *plot.Plot) {
			p.Add(plotter.NewFunction(func(float64) float64 { panic("no such value") }))
		},
	} {
		p := plotOf(must(plotter.NewLine(cloud(20))))
		spoil(p)
		if _, _, err := picture.Of(p).Bundle(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestScribbleIsRefused(t *testing.T) {
	points := cloud(60_000)
	for i := range points {
		points[i].X = float64(i % 2)
	}
	_, _, err := picture.Of(plotOf(must(plotter.NewLine(points)))).Bundle()
	if err == nil || !strings.Contains(err.Error(), "sort the points") {
		t.Errorf("got %v", err)
	}
}

func TestAnyFiniteRangeIsDrawn(t *testing.T) {
	awkward := []float64{0, 1, 1 + 1e-15, 1e16, 1e16 + 2, 1e-300, 1e300}
	limit := rapid.OneOf(rapid.Float64Range(-1e300, 1e300), rapid.SampledFrom(awkward))
	rapid.Check(t, func(t *rapid.T) {
		p := plotOf(plotter.NewFunction(func(x float64) float64 { return math.Log(x) * 1e30 }))
		p.X.Min, p.X.Max = limit.Draw(t, "x0"), limit.Draw(t, "x1")
		p.Y.Min, p.Y.Max = limit.Draw(t, "y0"), limit.Draw(t, "y1")
		if min(p.Y.Min, p.Y.Max) >= 1e-300 && rapid.Bool().Draw(t, "log") {
			p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
		}
		before := [2]float64{p.Y.Min, p.Y.Max}
		data, _, err := picture.Of(p).Bundle()
		if err != nil {
			t.Fatal(err)
		}
		if svg := data[picture.SVG].(string); strings.Contains(svg, "NaN") || strings.Contains(svg, "922337") {
			t.Fatalf("the SVG has a coordinate that is not a number")
		}
		if before != [2]float64{p.Y.Min, p.Y.Max} {
			t.Fatal("drawing changed the plot")
		}
	})
}

func saved(t *testing.T, p picture.Picture, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := p.Save(path); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))
}

// difference returns the share of pixels that differ by more than their edges would.
func difference(a, b image.Image) float64 {
	differing := 0
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			p, q := color.GrayModel.Convert(a.At(x, y)).(color.Gray).Y, color.GrayModel.Convert(b.At(x, y)).(color.Gray).Y
			if max(p, q)-min(p, q) > 128 {
				differing++
			}
		}
	}
	return float64(differing) / float64(a.Bounds().Dx()*a.Bounds().Dy())
}

// sampler has every kind of item.
func sampler() picture.Picture {
	wave := plotter.NewFunction(func(x float64) float64 { return 9 + 8*math.Sin(3*x) })
	p := plotOf(must(plotter.NewHist(plotter.YValues{XYer: cloud(100)}, 8)), wave)
	p.Title.Text, p.Y.Label.Text = "title", "turned"
	for i, glyph := range []draw.GlyphDrawer{draw.CircleGlyph{}, draw.RingGlyph{}, draw.PlusGlyph{}, draw.PyramidGlyph{}} {
		points := cloud(30)
		for j := range points {
			points[j] = plotter.XY{X: points[j].Y, Y: 20*points[j].X + float64(i)}
		}
		s := must(plotter.NewScatter(points))
		s.Shape, s.Radius = glyph, 4
		p.Add(s)
	}
	gradient := image.NewGray(image.Rect(0, 0, 16, 16))
	for i := range gradient.Pix {
		gradient.Pix[i] = uint8(i)
	}
	p.Add(plotter.NewImage(gradient, 1, 15, 2, 20))

	pic := picture.Of(p)
	pic.Width, pic.Height = 300, 210
	return pic
}

func TestPNGMatchesGonum(t *testing.T) {
	pic := sampler()
	c := vgimg.NewWith(vgimg.UseWH(pic.Width, pic.Height), vgimg.UseDPI(192))
	if err := pic.Paint(draw.New(c)); err != nil {
		t.Fatal(err)
	}
	if share := difference(c.Image(), must(png.Decode(bytes.NewReader(saved(t, pic, "a.png"))))); share > 1e-4 {
		t.Errorf("%.3f%% of the pixels differ", 100*share)
	}
}

func TestWildLineIsClipped(t *testing.T) {
	drawn := func(height float64) string {
		p := plotOf(must(plotter.NewLine(plotter.XYs{{X: 0, Y: 0.5}, {X: 1, Y: height}, {X: 2, Y: 0.5}})))
		p.Y.Min, p.Y.Max = 0, 1
		_, svg := bundle(t, p)
		return svg
	}
	if drawn(1e200) != drawn(1e6) {
		t.Error("a line to 1e200 looks unlike one to 1e6")
	}
}

func TestSave(t *testing.T) {
	p := plotOf(must(plotter.NewScatter(cloud(20))))
	p.Title.Text = "σ²"
	for name, start := range map[string]string{"a.svg": "<svg", "a.PNG": "\x89PNG", "a.pdf": "%PDF"} {
		if !bytes.HasPrefix(saved(t, picture.Of(p), name), []byte(start)) {
			t.Errorf("%s does not start with %q", name, start)
		}
	}
	path := filepath.Join(t.TempDir(), "kept.svg")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	huge := picture.Of(p)
	huge.Width = 1e9 * vg.Inch
	if huge.Save(path) == nil || picture.Of(nil).Save(path) == nil || picture.Of(p).Save(path+".gif") == nil {
		t.Error("a save that cannot work gave no error")
	}
	if string(must(os.ReadFile(path))) != "old" {
		t.Error("a failed save changed the file")
	}
}

func BenchmarkBundle(b *testing.B) {
	for name, n := range map[string]int{"100": 100, "10k": 10_000, "1M": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			p := plotOf(must(plotter.NewScatter(cloud(n))), plotter.NewFunction(math.Sin))
			p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "title", "x", "y"
			for b.Loop() {
				_, content := bundle(b, p)
				b.ReportMetric(float64(len(content)), "bytes")
			}
		})
	}
}
