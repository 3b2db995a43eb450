package mathml

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var typesetter Typesetter

// shown returns what each formula of a page reads as, followed by its problems.
func shown(tex ...string) string {
	var formulas []Formula
	for _, source := range tex {
		formulas = append(formulas, Formula{TeX: source, Display: true})
	}
	var texts []string
	for _, result := range typesetter.Typeset(formulas) {
		text := regexp.MustCompile(`<[^>]*>|\x{2061}`).ReplaceAllString(result.Markup, "")
		texts = append(texts, strings.Join(append([]string{text}, result.Problems...), "!"))
	}
	return strings.Join(texts, " | ")
}

func TestPages(t *testing.T) {
	nested := strings.Repeat("{", 1000) + "x" + strings.Repeat("}", 1000)
	for want, page := range map[string][]string{
		" |  | RL":             {`\newcommand{\risk}{R}`, `\newcommand{\loss}{L}`, `\risk\loss`},
		"v→ |  | 𝐯":            {`\vec v`, `\renewcommand{\vec}[1]{\mathbf{#1}}`, `\vec v`},
		" | tr":                {`\DeclareMathOperator{\tr}{tr}`, `\tr`},
		"(3) | y=f(3) | 3":     {`\eqref{m}`, `y = f \tag{3}\label{m}`, `\ref{m}`},
		"y(⋆) | (⋆)":           {`y \tag{$\star$}\label{a b}`, `\eqref{a b}`},
		"y=f":                  {`\begin{equation} y = f \end{equation}`},
		"a=b":                  {`\begin{eqnarray} a &=& b \end{eqnarray}`},
		"ℝℒ𝜷𝟙":                 {`\mathbb R \mathcal L \boldsymbol\beta \mathbb 1`},
		"|x|":                  {`\require{physics}\abs{x}`},
		"x":                    {`\require{AMSmath} x`},
		"!Missing close brace": {`\frac{a`},

		`x\risk!\risk is not defined`:                                   {`x\risk`},
		`a | (???)!no formula on the page has a \tag and the label "m"`: {`a\label{m}`, `\eqref{m}`},
		`a(1) | b(2)!the label "m" is already in use | (1)`:             {`a\tag1\label{m}`, `b\tag2\label{m}`, `\eqref{m}`},
		"!it is nested too deeply | x":                                  {nested, "x"},
		"!it is over the limit of 20000 bytes":                          {strings.Repeat("x", maxBytes+1)},
	} {
		if got := shown(page...); got != want {
			t.Errorf("%.80q reads as %q, want %q", page, got, want)
		}
	}
}

func TestMacrosStayOnTheirPage(t *testing.T) {
	var pages sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		pages.Go(func() {
			if got := shown(`\def\own{`+letter+`}`, `\own`); got != " | "+letter {
				t.Errorf("the page of %s reads as %q", letter, got)
			}
		})
	}
	pages.Wait()
	if got := shown(`\def\own{\own}`, `\own`); !strings.Contains(got, "maximum macro substitution") {
		t.Errorf("an endless macro reads as %q", got)
	}
}

func TestNoFormulaRunsAScript(t *testing.T) {
	for _, tex := range []string{`\href{javascript:a()}{x}`, `\text{<script>}`, `\style{"><script>}{x}`} {
		markup := typesetter.Typeset([]Formula{{TeX: tex}})[0].Markup
		if markup == "" || strings.Contains(markup, "<script") || strings.Contains(markup, "href=") {
			t.Errorf("%s became %q", tex, markup)
		}
	}
}

// Unicode decomposes each mathematical letter to its plain one, and a hole in an alphabet to nothing.
func TestAlphabetsAgreeWithUnicode(t *testing.T) {
	plain := string(latin) + string(greek) + "0123456789"
	for variant := range alphabets {
		letters := styled(plain, variant)
		if norm.NFKC.String(letters) != norm.NFKC.String(plain) || strings.ContainsAny(letters, string(latin)) {
			t.Errorf("%s is %s", variant, letters)
		}
	}
}
