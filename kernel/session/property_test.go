package session_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A layout is one definition of a type. Those of one name differ in size and in
// where their pointers are, so that taking one for another shows.
type layout struct{ definition, literal, printed string }

var layouts = []layout{
	{"struct{ a, b int }", "{#, -#}", "{a:# b:-#}"},
	{"struct{ s string }", `{"s#"}`, "{s:s#}"},
	{"struct{ f float64; p []string }", `{#.5, []string{"x#"}}`, "{f:#.5 p:[x#]}"},
	{"[3]int16", "{2: #}", "[0 0 #]"},
	{"map[string]int", `{"k": #}`, "map[k:#]"},
}

// A model predicts what a notebook prints.
type model struct {
	random *rand.Rand
	// layout is the live definition of each type, and tag what its method adds.
	layout map[string]int
	tag    map[string]int
	// retired holds what the method returned when a definition was last live.
	retired map[definition]int
	factor  int
	values  map[string]value
}

type definition struct {
	name   string
	layout int
}

type value struct {
	definition
	seed int
	// read is the expression for the value; local types have no method.
	read  string
	local bool
}

func (m *model) pick(options ...string) string { return options[m.random.IntN(len(options))] }

// step returns a cell that declares or redefines something.
func (m *model) step() string {
	name, n := m.pick("T", "u"), 1+m.random.IntN(99)
	switch m.random.IntN(8) {
	case 0, 1:
		m.retired[definition{name, m.layout[name]}] = m.tag[name]
		m.layout[name] = m.random.IntN(len(layouts))
		return fmt.Sprintf("type %s %s", name, layouts[m.layout[name]].definition)
	case 2:
		m.tag[name] = n
		return fmt.Sprintf("func (%s) tag() int { return %d * factor() }", name, n)
	case 3:
		m.factor = n
		return fmt.Sprintf("func factor() int { return %d }", n)
	}
	variable := m.pick("w", "x", "y", "Z")
	v := value{definition: definition{name, m.layout[name]}, seed: n, local: m.random.IntN(4) == 0}
	if v.local {
		v.layout = m.random.IntN(len(layouts))
	}
	literal := name + strings.ReplaceAll(layouts[v.layout].literal, "#", fmt.Sprint(n))
	if v.local {
		literal = fmt.Sprintf("func() any { type %s %s; return %s }()", name, layouts[v.layout].definition, literal)
	}
	holder, read, _ := strings.Cut(m.pick("@|@", "any(@)|@", "[]any{@}|@[0]", "map[int]any{1: @}|@[1]", "new(@)|*@"), "|")
	v.read = strings.ReplaceAll(read, "@", variable)
	m.values[variable] = v
	return variable + " := " + strings.ReplaceAll(holder, "@", literal)
}

// probe returns a cell that prints every variable, and what it must print.
func (m *model) probe() (code, want string) {
	code, want = "runtime.GC()\nfmt.Println(viaLiteral())\n", fmt.Sprintln(m.factor)
	for _, name := range slices.Sorted(maps.Keys(m.values)) {
		v, tag := m.values[name], 0
		switch {
		case v.local:
		case m.layout[v.name] == v.layout:
			tag = m.tag[v.name] * m.factor
		default:
			tag = m.retired[v.definition] * m.factor
		}
		code += fmt.Sprintf("fmt.Printf(\"%%T %%+[1]v %%d\\n\", %s, tagOf(%[1]s))\n", v.read)
		want += fmt.Sprintf("main.%s %s %d\n", v.name, strings.ReplaceAll(layouts[v.layout].printed, "#", fmt.Sprint(v.seed)), tag)
	}
	return code, strings.TrimSpace(want)
}

func TestRedefinitionsNeverCorruptAValue(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &model{
				random: rand.New(rand.NewPCG(seed, 1)), factor: 1, layout: map[string]int{}, tag: map[string]int{},
				retired: map[definition]int{}, values: map[string]value{},
			}
			n := newNotebook(t)
			n.run(`type (T struct{ a, b int }; u struct{ a, b int })
				func factor() int { return 1 }
				func (T) tag() int { return 0 }
				func (u) tag() int { return 0 }
				func tagOf(v any) int { if t, ok := v.(interface{ tag() int }); ok { return t.tag() }; return 0 }
				viaLiteral := func() int { return factor() }`)
			var cells []string
			for range 25 {
				for range 1 + m.random.IntN(3) {
					cells = append(cells, m.step())
					n.run(cells[len(cells)-1])
				}
				code, want := m.probe()
				if got := n.run(code); got != want {
					t.Fatalf("after\n%s\ngot\n%s\nwant\n%s", strings.Join(cells, "\n"), got, want)
				}
			}
		})
	}
}
