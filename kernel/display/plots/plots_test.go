package plots

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"github.com/bvtlab/bvtlab/internal/picture"
	"github.com/bvtlab/bvtlab/kernel/display"
)

func TestPlotsDisplayAsPictures(t *testing.T) {
	p := plot.New()
	p.Title.Text = "Growth"
	for _, v := range []any{p, *p} {
		data := display.Render(v).Data
		if data[picture.SVG] == nil && data[picture.PNG] == nil || !strings.Contains(data["text/plain"].(string), "Growth") {
			t.Errorf("%T displays as %.200v", v, data)
		}
	}
	p.X.Min = math.NaN()
	for _, bad := range []*plot.Plot{p, nil} {
		if data := display.Render(bad).Data; len(data) != 1 || !strings.Contains(data["text/plain"].(string), "cannot draw") {
			t.Errorf("a bad plot displays as %.200v", data)
		}
	}
}
