package markdown

import (
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// found marks the formulas of a paragraph with ‹›, or «» if they are displayed.
func found(source string) string {
	var b strings.Builder
	text := strings.NewReplacer("<p>", "", "</p>\n", "").Replace(HTML(source))
	for _, run := range Split(html.UnescapeString(text)) {
		switch {
		case run.Display:
			b.WriteString("«" + run.TeX + "»")
		case run.IsFormula:
			b.WriteString("‹" + run.TeX + "›")
		default:
			b.WriteString(run.Text)
		}
	}
	return b.String()
}

// The browser tests compare the same kinds of case with JupyterLab itself.
func TestFormulasAreFoundAsInJupyterLab(t *testing.T) {
	for source, want := range map[string]string{
		`$\times$10 faster and $\pm$2`: `‹\times›10 faster and ‹\pm›2`,
		`$\text{0 if $x<1$}$`:          `‹\text{0 if $x<1$}›`,
		`\\$5 or \\$6`:                 `$5 or $6`,
		`only $5`:                      `only $5`,
		`$a_1 * b_1 * c$`:              `‹a_1 * b_1 * c›`,
		"$$\r\na\r\n+ b\r\n$$":         "«\na\n+ b\n»",
		`\\(a*b*c\\) \\[d\\]`:          `‹a*b*c› «d»`,
		`\(a\)`:                        `(a)`,
		`\begin{a*}x\\y\end{a*}`:       `«\begin{a*}x\\y\end{a*}»`,
		`see \eqref{m}`:                `see ‹\eqref{m}›`,
		`@@0@@ $x$ @@9@@`:              `@@0@@ ‹x› @@9@@`,
		"> $$a\n> + b$$":               "<blockquote>\n«a\n + b»</blockquote>\n",
	} {
		if got := found(source); got != want {
			t.Errorf("%q reads as %q, want %q", source, got, want)
		}
	}
}

func TestShieldingLosesNothing(t *testing.T) {
	token := rapid.SampledFrom([]string{
		"$", "$$", "{", "}", "a", "\n", "\n\n", "`", "@@0@@", `\begin{a}`, `\end{a}`, `\$`,
	})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(token).Draw(t, "tokens"), "")
		text, pieces := shield(source)
		if got := pieces.restore(text); got != source {
			t.Fatalf("%q came back as %q", source, got)
		}
	})
}

func TestFrontMatter(t *testing.T) {
	for file, want := range map[string][2]string{
		"---\r\ntitle: \"A: b\"\r\ntags:\r\n - x\r\n---\r\ntext": {"text", "A: b"},
		"---\n# a comment\ntitle: T\n\n---\ntext":                {"text", "T"},
		"---\nNote: a\n\nprose\n---\n":                           {"---\nNote: a\n\nprose\n---\n", ""},
		"---\n\nbetween rules\n\n---\n":                          {"---\n\nbetween rules\n\n---\n", ""},
	} {
		if body, title := CutFrontMatter(file); [2]string{body, title} != want {
			t.Errorf("%q has the body %q and the title %q", file, body, title)
		}
	}
}
