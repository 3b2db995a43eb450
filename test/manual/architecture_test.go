package manual

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/bvt"
)

// layout is what a page may change when it quotes generated Go.
var layout = regexp.MustCompile(`/\*line .*?\*/|[\s,;]`)

func TestArchitectureQuotesWhatIsGenerated(t *testing.T) {
	golden := bvt.Must(os.ReadFile("../../kernel/internal/cell/codegen/testdata/example.txtar"))
	generated := layout.ReplaceAllString(string(golden), "")
	quoted := strings.Join(examples("architecture.md"), "\n")
	if !strings.Contains(quoted, "func Run()") {
		t.Fatalf("the page quotes no program:\n%s", quoted)
	}
	for line := range strings.Lines(quoted) {
		if !strings.Contains(generated, layout.ReplaceAllString(line, "")) {
			t.Errorf("this line is not generated: %s", line)
		}
	}
}
