package picture_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/test/browser"
)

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
	})()`, base64.StdEncoding.EncodeToString(saved(t, pic, "a.svg"))))

	got := must(png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(drawn))))
	if share := difference(must(png.Decode(bytes.NewReader(saved(t, pic, "a.png")))), got); share > 5e-4 {
		t.Errorf("%.3f%% of the pixels differ", 100*share)
	}
}
