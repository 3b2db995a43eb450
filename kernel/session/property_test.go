package session_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A layout is one definition of a type. Those of one name differ in size and in
// where their pointers are, so that taking one for another shows.
type layout struct{ definition, respelled, literal, printed string }

var layouts = []layout{
	{"struct{ A, B int }", "struct{ A int `json:\"a\"`; B int }", "{A: #, B: -#}", "{A:# B:-#}"},
	{"struct{ S string }", "struct{ S (string) }", `{S: "s#"}`, "{S:s#}"},
	{"struct{ F float64; P []string }", "struct{F (float64);P []string}", `{F: #.5, P: []string{"x#"}}`, "{F:#.5 P:[x#]}"},
	{"[3]int16", "[1 + 2]int16", "{2: #}", "[0 0 #]"},
	{"map[string]int", "map[(string)]int", `{"k": #}`, "map[k:#]"},
}

// A holder keeps the value @ in a variable, and reads it from the variable @.
type holder struct{ keep, read string }

var holders = []holder{
	{"@", "@"},
	{"any(@)", "@"},
	{"new(@)", "*@"},
	{"[]any{@}", "@[0]"},
	{"map[int]any{1: @}", "@[1]"},
	{"func(v any) func() any { return func() any { return v } }(@)", "@()"},
	{"func() *list.List { l := list.New(); l.PushBack(@); return l }()", "@.Front().Value"},
	{"func() *sync.Map { m := new(sync.Map); m.Store(0, @); return m }()", "first(@.Load(0))"},
	{"func() chan any { c := make(chan any, 1); c <- @; return c }()", "func() any { e := <-@; @ <- e; return e }()"},
	{"func() *atomic.Pointer[any] { p := new(atomic.Pointer[any]); p.Store(new(any(@))); return p }()", "*@.Load()"},
	{
		"func() chan any { c, held := make(chan any), []any{@}; go func() { for range c { c <- held } }(); return c }()",
		"func() any { @ <- nil; return (<-@).([]any)[0] }()",
	},
}

// packageType stands for the type of the user's package among the notebook's.
const packageType = "lib.P"

// A model predicts what a notebook prints. In it, code is arithmetic on the newest numbers.
type model struct {
	random   *rand.Rand
	notebook *notebook
	// base is a constant, factor a function that uses it, and scale a function of the package.
	base, factor, scale int
	// live holds the present definition of each type.
	live map[string]*definition
	// retired holds the definitions by name and layout, which a later cell can return to.
	retired map[string]*definition
	values  map[string]value
	// functions holds what each variable of type func() int returns.
	functions map[string]func() int
	log       []string
}

// A definition is one layout of a type, with the methods that its values have.
type definition struct {
	layout, tag int
	// extra says that a method has been added, and isLocal that the type has no methods at all.
	extra, isLocal bool
}

type value struct {
	*definition
	typeName, read string
	seed           int
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (m *model) run(format string, args ...any) string {
	m.log = append(m.log, fmt.Sprintf(format, args...))
	return m.notebook.run(m.log[len(m.log)-1])
}

// redefine changes a constant, a function, a method or a type.
func (m *model) redefine(name string, n int) {
	d := m.live[name]
	switch m.random.IntN(7) {
	case 0:
		m.base = n
		m.run("const base = %d", n)
	case 1:
		m.factor = n
		m.run("func factor() int { return %d + base }", n)
	case 2:
		d.tag = n
		m.run("func (%s) Tag() int { return %d * factor() }", name, n)
	case 3:
		d.extra = true
		m.run("func (%s) Extra() {}\nfunc (%[1]s) other%d() {}", name, n)
	case 4: // an edit that keeps the layout, and its undoing
		m.run("type %s %s", name, layouts[d.layout].respelled)
		m.check()
		m.run("type %s %s", name, layouts[d.layout].definition)
	default:
		m.retired[fmt.Sprint(name, d.layout)] = d
		next := *d
		next.layout = m.random.IntN(len(layouts))
		m.live[name] = &next
		if earlier := m.retired[fmt.Sprint(name, next.layout)]; earlier != nil {
			*earlier, m.live[name] = next, earlier
		}
		m.run("type %s %s", name, layouts[next.layout].definition)
	}
}

func (m *model) editPackage(n int) {
	d := m.live[packageType]
	m.retired[fmt.Sprint(packageType, d.layout)] = d
	layout := pick(m.random, d.layout, m.random.IntN(len(layouts)))
	d = cmp.Or(m.retired[fmt.Sprint(packageType, layout)], &definition{layout: layout})
	d.tag, m.scale, m.live[packageType] = n, n, d
	source := fmt.Sprintf("package lib\ntype P %s\nfunc (P) Tag() int { return %d }\nfunc Scale() int { return %[2]d }\n",
		pick(m.random, layouts[d.layout].definition, layouts[d.layout].respelled), n)
	m.log = append(m.log, source)
	if err := os.WriteFile(filepath.Join(m.notebook.dir, "lib", "lib.go"), []byte(source), 0o600); err != nil {
		m.notebook.t.Fatal(err)
	}
}

func (m *model) keepValue(name string, n int) {
	v := value{definition: m.live[name], typeName: "main." + name, seed: n}
	if name == packageType {
		v.typeName = name
	} else if m.random.IntN(4) == 0 {
		v.definition = &definition{layout: m.random.IntN(len(layouts)), isLocal: true}
	}
	literal := name + strings.ReplaceAll(layouts[v.layout].literal, "#", fmt.Sprint(n))
	if v.isLocal {
		literal = fmt.Sprintf("func() any { type %s %s; return %s }()", name, layouts[v.layout].definition, literal)
	}
	variable, h := pick(m.random, "v", "w", "x", "y", "Z"), pick(m.random, holders...)
	v.read = strings.ReplaceAll(h.read, "@", variable)
	m.values[variable] = v
	m.run("%s := %s", variable, strings.ReplaceAll(h.keep, "@", literal))
}

func (m *model) keepFunction(n int) {
	variable, factorThen := pick(m.random, "f", "g", "h"), m.factor
	kinds := []struct {
		code    string
		returns func() int
	}{
		{"factor", func() int { return factorThen + m.base }},
		{"lib.Scale", func() int { return m.scale }},
		{"func() int { return # * base + lib.Scale() }", func() int { return n*m.base + m.scale }},
		{"adder(#)", func() int { return n + m.factor + m.base }},
		{"func() int { recover(); return # + base }", func() int { return n + m.base }},
		{
			"func() func() int { type T struct{ n int }; t := T{#}; return func() int { return t.n * base } }()",
			func() int { return n * m.base },
		},
	}
	kind := pick(m.random, kinds...)
	m.functions[variable] = kind.returns
	m.run("%s := %s", variable, strings.ReplaceAll(kind.code, "#", fmt.Sprint(n)))
}

// interrupt stops a cell at some moment of its check, its build or its run.
func (m *model) interrupt() {
	code := "go func() { for { spins.Add(int64(factor())) } }()\n" +
		"go func() { " + pick(m.random, "for range inbox {}", "<-inbox", "select { case <-inbox: }") + " }()\n" +
		"for { spins.Add(1) }"
	out := &outputs{interruptAfter: time.Duration(m.random.IntN(40)) * time.Millisecond, fromStart: m.random.IntN(2) == 0}
	m.log = append(m.log, "an interrupted loop")
	m.notebook.execute("print(\""+startSignal+"\")\n"+code, out)
	if out.failure == nil || out.failure.Name != "interrupted" {
		m.notebook.t.Fatalf("an interrupt gives %s", out.everything())
	}
}

func (m *model) step() {
	name, n := pick(m.random, "T", "u"), 1+m.random.IntN(99)
	switch choice := m.random.IntN(16); {
	case choice < 7:
		m.redefine(name, n)
	case choice < 11:
		m.keepValue(pick(m.random, name, name, packageType), n)
	case choice < 13:
		m.keepFunction(n)
	case choice < 15:
		m.editPackage(n)
		m.run("_ = 0") // or the next edit would hide this one
	default:
		m.interrupt()
	}
}

// probe returns a cell that prints every variable, and what it must print.
func (m *model) probe() (code, want string) {
	code = "runtime.GC()\n"
	for _, name := range slices.Sorted(maps.Keys(m.functions)) {
		code += "fmt.Println(" + name + "())\n"
		want += fmt.Sprintln(m.functions[name]())
	}
	for _, name := range slices.Sorted(maps.Keys(m.values)) {
		v := m.values[name]
		tag := v.tag
		if v.typeName != packageType {
			tag *= m.factor + m.base
		}
		code += "show(" + v.read + ")\n"
		printed := strings.ReplaceAll(layouts[v.layout].printed, "#", fmt.Sprint(v.seed))
		want += fmt.Sprintln(v.typeName, printed, tag, v.extra)
	}
	return code + "fmt.Println(still())", want + "true"
}

func (m *model) check() {
	code, want := m.probe()
	if got := m.notebook.run(code); got != want {
		m.notebook.t.Fatalf("after\n%s\n\n%s\n\ngives\n%s\nwant\n%s", strings.Join(m.log, "\n"), code, got, want)
	}
}

const propertySetUp = `import "mine/lib"
type (T struct{ A, B int }; u struct{ A, B int })
const base = 0
var spins atomic.Int64
var inbox = make(chan int)
func factor() int { return 1 + base }
func (T) Tag() int { return 0 }
func (u) Tag() int { return 0 }
func adder[N ~int](n N) func() int { return func() int { return int(n) + factor() } }
func first(v any, _ bool) any { return v }
func still() bool {
	was := spins.Load()
	select {
	case inbox <- 0: return false
	case <-time.After(time.Millisecond): return spins.Load() == was
	}
}
func show(v any) {
	tag := 0
	if t, ok := v.(interface{ Tag() int }); ok { tag = t.Tag() }
	_, extra := v.(interface{ Extra() })
	fmt.Printf("%T %+[1]v %d %v\n", v, tag, extra)
}`

func newModel(t *testing.T, seed uint64) *model {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "lib"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module mine\ngo 1.26\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	m := &model{
		random: rand.New(rand.NewPCG(seed, 1)), notebook: newNotebookIn(t, dir), factor: 1,
		live: map[string]*definition{"T": {}, "u": {}, packageType: {}}, retired: map[string]*definition{},
		values: map[string]value{}, functions: map[string]func() int{},
	}
	m.editPackage(1)
	m.run("%s", propertySetUp)
	return m
}

// Random edits and interrupts, with values and functions kept in all manner of places.
func TestTheNewestCodeAlwaysRuns(t *testing.T) {
	first, last := uint64(1), uint64(3)
	if os.Getenv("BVTLAB_LONG_TESTS") != "" {
		last = 12
	} else if os.Getenv("BVTLAB_LOADER") == "plugin" { // whose cells take ten times as long
		first, last = 4, 4
	}
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, seed)
			for range 25 {
				for range 1 + m.random.IntN(3) {
					m.step()
				}
				m.check()
			}
		})
	}
}
