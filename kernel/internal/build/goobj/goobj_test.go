package goobj

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// compile returns the archive of the last source. The first is package p, and a second is q.
func compile(t *testing.T, sources ...string) (archive []byte) {
	t.Helper()
	dir := t.TempDir()
	for i, source := range sources {
		name := string(rune('p' + i))
		if err := os.WriteFile(filepath.Join(dir, name+".go"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("go", "tool", "compile", "-p", name, "-I=.", "-dynlink", "-linkshared", "-pack", name+".go")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=linux", "GOARCH=amd64")
		out, err := cmd.CombinedOutput()
		if err == nil {
			archive, err = os.ReadFile(filepath.Join(dir, name+".a"))
		}
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return archive
}

func TestRead(t *testing.T) {
	archive := compile(t, "package p; var V []int; func F(n int) { V = make([]int, n) }")
	objects, err := Read(archive)
	if err != nil || len(objects) != 1 {
		t.Fatalf("got %d objects, %v", len(objects), err)
	}
	defs, refs := slices.Collect(objects[0].Definitions()), slices.Collect(objects[0].References())
	for _, want := range []Symbol{{"p.V", false}, {"p.F", true}} {
		if !slices.Contains(defs, want) {
			t.Errorf("definitions %v lack %v", defs, want)
		}
	}
	for _, want := range []Symbol{{"type:int", false}, {"runtime.makeslice", true}} {
		if !slices.Contains(refs, want) {
			t.Errorf("references %v lack %v", refs, want)
		}
	}
	for _, size := range []int{0, 20, len(archive) / 2, len(archive) - 2} {
		if _, err := Read(archive[:size]); !errors.Is(err, ErrFormat) {
			t.Errorf("cut to %d bytes: got %v", size, err)
		}
	}
}

func TestJumpsReadBack(t *testing.T) {
	jump := Jump{From: Symbol{"p.(*T[struct { a int }]).M", true}, To: Symbol{"elsewhere", false}}
	objects, err := Read(Jumps("go object linux amd64", []Jump{jump}))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.AppendSeq(slices.Collect(objects[0].Definitions()), objects[0].References())
	if want := []Symbol{jump.From, jump.To}; !slices.Equal(got, want) || objects[0].Toolchain != "go object linux amd64" {
		t.Errorf("got %v from %q, want %v", got, objects[0].Toolchain, want)
	}
}

func TestAddressLocalsDirectly(t *testing.T) {
	// The compiler replaces this load from a type descriptor with the mask's address.
	objects, err := Read(compile(t, "package p; type T struct{ a *int; b [3]int; c *int }", `package q
import ("p"; "unsafe")
type descriptor struct{ _ [4]uintptr; mask *byte }
func Mask() *byte { var v any = p.T{}; return (*[2]*descriptor)(unsafe.Pointer(&v))[0].mask }`))
	if err != nil {
		t.Fatal(err)
	}
	const leaToAX = "\x48\x8d\x05"
	code := objects[0].block(blockData)
	before := bytes.Count(code, []byte(leaToAX))
	if !objects[0].AddressLocalsDirectly() || bytes.Count(code, []byte(leaToAX)) != before+1 {
		t.Error("the load was not replaced")
	}
	if objects[0].AddressLocalsDirectly() {
		t.Error("something was left for a second pass")
	}
}

func TestForward(t *testing.T) {
	objects, err := Read(compile(t, `package p
var V []int
func Forwarded(n int) { V = make([]int, n) }
func Whole(n int) { V = make([]int, n) }
//go:nosplit
func Unchecked(n int) { V = make([]int, n) }`))
	if err != nil {
		t.Fatal(err)
	}
	o, jump := objects[0], []byte("a jump")
	before := len(slices.Collect(o.Calls()))
	o.Forward(map[string][]byte{"p.Forwarded": jump, "p.Unchecked": jump, "p.V": jump})
	jumps, calls := bytes.Count(o.block(blockData), jump), len(slices.Collect(o.Calls()))
	if jumps != 1 || calls >= before || calls == 0 {
		t.Errorf("there are %d jumps, and %d of %d calls", jumps, calls, before)
	}
}
