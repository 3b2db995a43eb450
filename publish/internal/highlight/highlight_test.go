package highlight

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCodeKeepsItsText(t *testing.T) {
	tags := regexp.MustCompile(`</?span[^>]*>`)
	token := rapid.SampledFrom([]string{
		"\n", " ", "func", "len", "f(", "%time", "!ls", "%%sh", "%%time", "%%", "//", "/*", "*/", "`", `"`, "'", `\`, "1e",
		"<b>", "é", "\x00", "\uFEFF", "//line a:9\n", "$x", "#",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(token).Draw(t, "tokens"), "")
		language := rapid.SampledFrom([]string{"go", "go", "bash", "html", "json", "klingon", ""}).Draw(t, "language")
		if got := html.UnescapeString(tags.ReplaceAllString(Code(source, language), "")); got != source {
			t.Fatalf("%q became %q", source, got)
		}
	})
}

func TestEachPartOfACellHasItsLanguage(t *testing.T) {
	for source, want := range map[string]string{
		"!ls *\nfor {}":                  "<span class=\"magic\">!ls *\n</span><span class=\"keyword\">for</span>",
		"ok := a &&\n!b":                 "\n!b",
		"%%time\nvar x":                  `<span class="keyword">var</span>`,
		"%%bash\nvar func # c":           `</span>var func <span class="comment"># c`,
		"%%writefile a.txt\nvar x":       "</span>var x",
		"%%writefile \"a b.go\"\nvar x":  `<span class="keyword">var</span>`,
		"%%writefile -a a.py\nlambda: x": `<span class="keyword">lambda</span>`,
	} {
		if got := Code(source, "Go"); !strings.Contains(got, want) {
			t.Errorf("%q became %q, want %q in it", source, got, want)
		}
	}
}

func TestTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31m<\x1b[0m>":          `<span class="tinted" style="--tint:#e75c58;">&lt;</span>&gt;`,
		"\x1b[1;92ma\x1b[22;39mb":    `<span class="tinted" style="--tint:#007427;font-weight:bold;">a</span>b`,
		"\x1b[38;5;208ma":            `<span class="tinted" style="--tint:#ff8700;">a</span>`,
		"\x1b[48;2;1;2;3;37ma\x1b[m": `<span class="paper" style="background:#010203;color:#c5c1b4;">a</span>`,
		"\x1b[7ma":                   `<span class="paper" style="background:#000;color:#fff;">a</span>`,
		"a\x1b[2K\x1b[1Ab\x1b[":      "ab",

		"\x1b]8;;https://example.com\x1b\\a\x1b]8;;\a": "a",
	} {
		if got := Terminal(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
