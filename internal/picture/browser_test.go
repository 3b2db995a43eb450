package picture_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"

	"github.com/bvtlab/bvtlab/internal/picture"
	"github.com/bvtlab/bvtlab/test/browser"
)

// withStyle adds a style sheet to an SVG picture.
func withStyle(svg []byte, css string) []byte {
	return bytes.Replace(svg, []byte("</svg>"), []byte("<style>"+css+"</style></svg>"), 1)
}

// measuredFont gives a viewer the font that text was measured in, which the machine may lack.
func measuredFont(t *testing.T) string {
	var file bytes.Buffer
	face := font.DefaultCache.Lookup(plotOf().Title.TextStyle.Font, 10)
	if _, err := face.Face.WriteSourceTo(nil, &file); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`@font-face{font-family:"Liberation Serif";src:url(data:font/ttf;base64,%s)}`,
		base64.StdEncoding.EncodeToString(file.Bytes()))
}

func TestBrowserDrawsTheSVGLikeThePNG(t *testing.T) {
	pic := sampler()
	page := browser.Open(t, "about:blank")
	drawn := browser.Eval[string](page, fmt.Sprintf(`(async () => {
		const image = new Image();
		image.src = "data:image/svg+xml;base64,%s";
		await image.decode();
		const canvas = Object.assign(document.createElement("canvas"), {width: 2 * image.width, height: 2 * image.height});
		canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
		return canvas.toDataURL().split(",")[1];
	})()`, base64.StdEncoding.EncodeToString(withStyle(saved(t, pic, "a.svg"), measuredFont(t)))))

	got := must(png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(drawn))))
	if share := difference(must(png.Decode(bytes.NewReader(saved(t, pic, "a.png")))), got); share > 5e-4 {
		t.Errorf("%.3f%% of the pixels differ", 100*share)
	}
}

func TestTextFitsInAnyFont(t *testing.T) {
	p := plotOf()
	p.Title.Text = "a title with little, thin, italic-like letters"
	want := float64(p.Title.TextStyle.Width(p.Title.Text) / picture.Pixel)
	page := browser.Open(t, "about:blank")
	for _, css := range []string{"text{font-family:monospace}", "text{font-family:sans-serif;font-weight:bold}"} {
		got := browser.Eval[float64](page, fmt.Sprintf(`document.body.innerHTML = %q,
			[...document.querySelectorAll("text")].find(e => e.textContent == %q).getBoundingClientRect().width`,
			withStyle(saved(t, picture.Of(p), "a.svg"), css), p.Title.Text))
		if math.Abs(got-want) > 2 {
			t.Errorf("with %s the title is %.0f pixels wide, in a room of %.0f", css, got, want)
		}
	}
}
