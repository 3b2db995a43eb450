package session_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/session"
)

func TestMagicsRewriteTheirCell(t *testing.T) {
	t.Parallel()
	n := newNotebook(t)
	n.run("%%writefile lib.go\nfunc one( ) int {return 1}")
	for code, want := range map[string]string{
		"%fmt\nx:=1\nfunc f( ){}\nx+1;":             "x := 1\nfunc f() {}\nx + 1;",
		"a:=1\n\n\n%env A=1\n\n%%\nb:=a\n%fmt\n":    "a := 1\n\n%env A=1\n\n%%\nb := a",
		"%fmt\n%%time\nfor range 2{\nprint( )\n}\n": "%%time\nfor range 2 {\n\tprint()\n}",
		"%fmt\ny:=2\n%%sh\necho  a:=1\n":            "y := 2\n%%sh\necho  a:=1\n",
		"%load lib.go\none( )":                      "// %load lib.go\n\nfunc one( ) int {return 1}\none( )",
		"%load lib.go\n%fmt":                        "// %load lib.go\n\nfunc one() int { return 1 }",
		"%run lib.go":                               "(unchanged)",
		"%fmt\nx := )":                              "(unchanged)",
	} {
		got, out := "(unchanged)", &outputs{}
		out.failure = n.Execute(t.Context(), session.Request{
			Code: code, Frontend: out, Rewrite: func(text string) { got = text },
		})
		if got != want {
			t.Errorf("%q became %q, want %q\n%s", code, got, want, out.everything())
		}
	}
}

func TestEveryMagicIsInTheManual(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../docs/magics.md")
	if err != nil {
		t.Fatal(err)
	}
	names := regexp.MustCompile(`(?m)^%\S+`).FindAllString(newNotebook(t).run("%help"), -1)
	if len(names) == 0 {
		t.Fatal("%help lists no magic")
	}
	for _, name := range names {
		if !strings.Contains(string(manual), "`"+name) {
			t.Errorf("docs/magics.md lacks %s", name)
		}
	}
}
