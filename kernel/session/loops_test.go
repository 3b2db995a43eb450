package session_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// randomLoop returns a loop in one of the shapes that the kernel rewrites, with
// bounds on both sides of the lengths at which it changes its mind.
func randomLoop(random *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	n := pick("0", "3", "small", "len(xs)", "small*2+1")
	if depth == 0 {
		n = pick(n, "large", "1<<20+1", "3<<20", "large-small")
	}
	body := pick(
		"sum += i*3 + 1", "sum ^= i; x += float64(i) / 8", "if i%3 == 0 { continue }; sum++",
		"if i > 1<<20 { break }; sum += 2",
		"xs[i%len(xs)] += i", "xs = append(xs[:6], i)", "sum += helper(i)", "sum += 1000 / (stop - i)",
		"if i == 1 { i += 2 }; sum += i", "if i == 2 { small = 4 }; sum += i",
	)
	if depth == 0 && random.IntN(3) == 0 {
		body += "; " + randomLoop(random, 1)
	}
	header := pick("for i := 0; i < N; i++ {", "for i := 1; i <= N; i++ {", "for i := N; i > 0; i-- {",
		"for i := 0; i < N; i += small {",
		"for i := range N {", "for i := -2; i < N; i++ {", "for i := 0; i < N && sum >= 0; i++ {",
		"count = 0; for count < N { count++; i := count;")
	endless := strings.Contains(header, "--") && strings.Contains(body, "i += 2")
	if endless || depth > 0 && strings.HasPrefix(header, "count") {
		header = "for i := range N {"
	}
	return strings.ReplaceAll(header, "N", n) + " _ = i; " + body + " }"
}

// TestLoopsAgreeWithGo runs random loops at top level, in functions and in stored
// closures, beside the same code under go run. Some of them panic half way.
func TestLoopsAgreeWithGo(t *testing.T) {
	t.Parallel()
	const (
		helper = "func helper(i int) int { return i & 5 }\n"
		setUp  = "sum, count, x, small, large, stop, xs := 0, 0, 0.0, 5, 1100000, 1050000, make([]int, 7)\n"
		report = "fmt.Println(sum, count, x, small, large, stop, xs)"
	)
	random := rand.New(rand.NewPCG(7, 7))
	n := newNotebook(t)
	var program, functions, closures, topLevel, pending string
	for i := range 40 {
		loop := randomLoop(random, 0)
		body := fmt.Sprintf("() {\n%sdefer func() { _ = recover(); %s }()\n%s\n}\n", setUp, report, loop)
		program += fmt.Sprintf("func%s()\n", strings.TrimSpace(body))
		functions += fmt.Sprintf("func f%d%sf%[1]d()\n", i, body)
		closures += fmt.Sprintf("g%d := func%sg%[1]d()\n", i, body)
		// Each cell starts with the report on the one before, which may have panicked.
		out := &outputs{}
		n.execute(pending+"\n"+helper+setUp+loop, out)
		topLevel, pending = topLevel+out.shown(), report
	}
	topLevel += n.run(report)
	file := filepath.Join(t.TempDir(), "main.go")
	program = "package main\nimport \"fmt\"\n" + helper + "func main() {\n" + program + "}"
	if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	want, err := exec.Command("go", "run", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, want)
	}
	printed := map[string]string{"top level": topLevel, "functions": n.run(functions), "closures": n.run(closures)}
	for where, got := range printed {
		if strings.TrimSpace(got) != strings.TrimSpace(string(want)) {
			t.Errorf("at %s, got\n%s\nwant\n%s\nfrom\n%s", where, got, want, program)
		}
	}
}
