package celltext

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSegments(t *testing.T) {
	for text, want := range map[string]string{
		"x := 1\n%time f()\ny":                 `|"x := 1\n" %time|"f()" |"y"`,
		"!ls `x\nok":                           "!|\"ls `x\" |\"ok\"",
		"!echo a \\\n b\n":                     `!|"echo a \\\n b"`,
		"!ok":                                  `|"!ok"`,
		"!strings.HasPrefix(a, b)":             `|"!strings.HasPrefix(a, b)"`,
		"!ok -l a b":                           `!|"ok -l a b"`,
		"f(\n!x)":                              `|"f(\n!x)"`,
		"a := 7 %\n2 // c\n  %who\r\n":         `|"a := 7 %\n2 // c\n  " %who|""`,
		"s := `\n%who\n`":                      "|\"s := `\\n%who\\n`\"",
		"!*ok":                                 `|"!*ok"`,
		"!*go get a@v1":                        `!*|"go get a@v1"`,
		"//gonb:%env A=1\n// %who\n//gonb:!ls": `%env|"A=1" |"// %who\n" !|"ls"`,
		"f()\n//gonb:%%\ng()":                  `|"f()\n\ng()"`,
		"f(\n//gonb:!ls\n)":                    `|"f(\n" //gonb:|"" |")"`,
		"fmt.Println?":                         `?|"fmt.Println"`,
		"%%sh -e\n%who\n":                      `%%sh|"-e"`,
		"func f() {}\n%%\nf()":                 `|"func f() {}\n\nf()"`,
	} {
		var got []string
		for _, s := range Segments(text, func(name string) bool { return name == "ok" }) {
			got = append(got, fmt.Sprintf("%s|%q", s.Magic, s.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestSplitLosesNoText(t *testing.T) {
	pieces := []string{"%", "%%", "!", "*", "?", "a", " ", "\n", "\\", "`", "(", ")", "//", "//gonb:", "/*", ";"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		joined := ""
		for _, s := range Split(text, nil) {
			joined += text[s.Start:s.End] + s.Body
			if s.Magic != "?" && !strings.HasPrefix(text[s.Offset:], s.Text) {
				t.Fatalf("%q is not at %d of %q", s.Text, s.Offset, text)
			}
		}
		if joined != text {
			t.Fatalf("%q became %q", text, joined)
		}
	})
}

func TestFormat(t *testing.T) {
	for code, want := range map[string]string{
		"":                                    "",
		"  x:=1;y :=2\n\n\n x+y ; // quiet\n": "x := 1\ny := 2\n\nx + y; // quiet",
		"import \"os\"\n\n// f is.\nfunc f( ){\nreturn}\nf( ) // once\n\n\nfunc(t T)m(){}": "import \"os\"\n\n" +
			"// f is.\nfunc f() {\n\treturn\n}\nf() // once\n\nfunc (t T) m() {}",
		"if a {\ns:=`x\n  y`}":               "if a {\n\ts := `x\n  y`\n}",
		"type t struct{\na int\nlong  bool}": "type t struct {\n\ta    int\n\tlong bool\n}",
		"package main\nfunc main( ){}":       "package main\n\nfunc main() {}",
		"func(){ }( )\n// the end":           "func() {}()\n// the end",
		"// only this":                       "// only this",
	} {
		got, err := Format(code)
		if got != want || err != nil {
			t.Errorf("%q gives %q (%v), want %q", code, got, err, want)
		}
		if again, _ := Format(got); again != got {
			t.Errorf("%q gives %q, and then %q", code, got, again)
		}
	}
	if got, err := Format("x := )"); err == nil {
		t.Errorf("broken code gives %q", got)
	}
}
