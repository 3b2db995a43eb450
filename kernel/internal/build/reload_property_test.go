package build

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/bvtlab/bvtlab/kernel/internal/build/local"
)

// A modelPackage has a variable N: its own number plus that of each import.
type modelPackage struct {
	number  int
	imports []int // of packages before it
	broken  bool
}

type modelModule [5]modelPackage

func (m *modelModule) edit(random *rand.Rand, i int) (file, source string) {
	p := modelPackage{number: random.IntN(1000), broken: random.IntN(6) == 0}
	source, sum := "package p\n", fmt.Sprint(p.number)
	for j := range i {
		if random.IntN(2) == 0 {
			p.imports = append(p.imports, j)
			source += fmt.Sprintf("import p%d \"m/p%d\"\n", j, j)
			sum += fmt.Sprintf(" + p%d.N", j)
		}
	}
	if p.broken {
		sum += " + nothing"
	}
	m[i] = p
	return fmt.Sprintf("p%d/p.go", i), source + "var N = " + sum
}

func (m *modelModule) value(i int) (n int, compiles bool) {
	n, compiles = m[i].number, !m[i].broken
	for _, j := range m[i].imports {
		more, ok := m.value(j)
		n, compiles = n+more, compiles && ok
	}
	return n, compiles
}

// Whatever was edited, loaded or broken before, a package gives what go run would.
func TestRandomEditsAgreeWithTheSources(t *testing.T) {
	seeds := uint64(1)
	if os.Getenv("BVTLAB_LONG_TESTS") != "" {
		seeds = 8
	}
	for seed := range seeds {
		random, n := rand.New(rand.NewPCG(seed, 1)), openWithPackages(t)
		var model modelModule
		for i := range model {
			file, source := model.edit(random, i)
			writeFiles(t, n.dir, file, source)
		}
		newest := map[string]string{}
		for step := range 20 {
			if random.IntN(10) == 0 {
				n.startWorker()
				clear(newest)
			}
			versions, _ := n.edit(model.edit(random, random.IntN(len(model))))
			for version := range strings.FieldsSeq(versions) {
				newest[local.PlainPath(version)] = version
			}
			i := random.IntN(len(model))
			path := fmt.Sprint("m/p", i)
			got, err := n.try(t.Context(), printing(cmp.Or(newest[path], path), "p.N"))
			want, compiles := model.value(i)
			if compiles && got != fmt.Sprint(want) || !compiles && !strings.Contains(fmt.Sprint(err), "undefined: nothing") {
				t.Fatalf("seed %d, step %d: %s gives %q, %v; the sources are %+v", seed, step, path, got, err, model)
			}
		}
	}
}
