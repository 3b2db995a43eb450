"""Times tight loops in cells beside the same code under go run. Arguments pick loops by a word of their name.

A loop times itself, and counts with the least of its runs. Its row has the slower of its two places: in a
function, and at the top level of a cell.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from cells import report, run_cell, write_program
from driver import Kernel, install

HELPERS = """
type tally struct{ sync.RWMutex; counts map[int]int }
func (t *tally) add(key int) { t.Lock(); defer t.Unlock(); t.counts[key]++ }
func (t *tally) get(key int) int { t.RLock(); defer t.RUnlock(); return t.counts[key] }
func grid(n int) [][]float64 {
    rows := make([][]float64, n)
    for i := range rows { rows[i] = slices.Repeat([]float64{float64(i)}, n) }
    return rows
}
func shuffled(n int) []int {
    xs := make([]int, n)
    for i := range xs { xs[i] = i * 7919 % n }
    return xs
}
func gcd(a, b int) int { for b != 0 { a, b = b, a%b }; return a }
func fibonacci(n int) int { if n < 2 { return n }; return fibonacci(n-1) + fibonacci(n-2) }
type node struct{ left, right *node }
func tree(depth int) *node { if depth == 0 { return nil }; return &node{tree(depth - 1), tree(depth - 1)} }
func (n *node) size() int { if n == nil { return 0 }; return 1 + n.left.size() + n.right.size() }
func dot(a, b []float64) (sum float64) { for i := range a { sum += a[i] * b[i] }; return sum }
func doubled(in <-chan int, workers int) <-chan int {
    out := make(chan int, cap(in))
    for range workers { go func() { for v := range in { out <- 2 * v } }() }
    return out
}
func count(n, buffer int) <-chan int {
    out := make(chan int, buffer)
    go func() { defer close(out); for i := range n { out <- i } }()
    return out
}
func square(x float64) float64 { return x * x }
func total(f func(float64) float64, n int) (sum float64) { for i := range n { sum += f(float64(i)) }; return sum }
"""

# Each has the statements that set it up, and the loop, which leaves its answer in r.
LOOPS = {
    "a sum": ("r := 0.0", "for i := 1; i <= 10_000_000; i++ { r += 1 / float64(i) }"),
    "a matrix product": (
        "a, b, r := grid(200), grid(200), 0.0",
        "for i := range a { for j := range b { for k := range b { r += a[i][k] * b[k][j] } } }",
    ),
    "greatest common divisors": ("r := 0", "for i := range 600 { for j := range 600 { r += gcd(i, j) } }"),
    "counting in a map": ("r := map[int]int{}", "for i := range 1_500_000 { r[i&1023]++ }"),
    "sorting by a callback": ("r := shuffled(100_003)", "slices.SortFunc(r, func(a, b int) int { return a - b })"),
    "a sieve": (
        "struck, r := make([]bool, 2_000_000), 0",
        """for i := 2; i < len(struck); i++ {
            if !struck[i] { r++; for j := 2 * i; j < len(struck); j += i { struck[j] = true } }
        }""",
    ),
    "Collatz's steps": (
        "r := 0",
        "for i := 1; i < 50_000; i++ { for x := i; x != 1; r++ { if x%2 == 0 { x /= 2 } else { x = 3*x + 1 } } }",
    ),
    "recursive Fibonacci": ("r := 0", "r = fibonacci(32)"),
    "the size of a tree": ("root, r := tree(14), 0", "for range 200 { r += root.size() }"),
    "insertion sort": (
        "r := shuffled(5003)",
        "for i := range r { for j := i; j > 0 && r[j] < r[j-1]; j-- { r[j], r[j-1] = r[j-1], r[j] } }",
    ),
    "three variables in a round of one cycle": (
        "r, b, c := 0, 1, 0",
        "for i := range 20_000_000 { r, b = b, r+b; c += i }",
    ),
    "a helper with a loop of four rounds": (
        "a, r := grid(4), 0.0",
        "for i := range 3_000_000 { r += dot(a[i&3], a[1]) }",
    ),
    "a buffered pipeline": ("out, r := doubled(count(200_000, 100), 1), 0", "for range 200_000 { r += <-out }"),
    "four workers on unbuffered channels": (
        "out, r := doubled(count(50_000, 0), 4), 0",
        "for range 50_000 { r += <-out }",
    ),
    "a counter under a mutex": (
        "mu, r := new(sync.Mutex), 0",
        "for range 2_000_000 { mu.Lock(); r++; mu.Unlock() }",
    ),
    "eight goroutines on one mutex": (
        "mu, wg, r := new(sync.Mutex), new(sync.WaitGroup), 0",
        "for range 8 { wg.Go(func() { for range 100_000 { mu.Lock(); r++; mu.Unlock() } }) }; wg.Wait()",
    ),
    "writers among readers": (
        "t, wg, r := &tally{counts: map[int]int{}}, new(sync.WaitGroup), 0",
        """for range 8 { wg.Go(func() { for i := range 100_000 { if t.get(i & 63); i%100 == 0 { t.add(i & 63) } } }) }
        wg.Wait(); r = t.get(0)""",
    ),
    "a map behind locking methods": (
        "t, r := &tally{counts: map[int]int{}}, 0",
        "for i := range 500_000 { t.add(i & 1023); r += t.get(i & 511) }",
    ),
    "x² through a function value": ("f, r := square, 0.0", "r = total(f, 5_000_000)"),
}

RUNS = 10


def timed(name: str) -> str:
    set_up, loop = LOOPS[name]
    return f"{set_up}\nstart := time.Now()\n{loop}\nfmt.Println(time.Since(start).Seconds()*1000, fmt.Sprint(r)[:1])\n"


def least(printed: list[str]) -> float:
    return min(float(text.split()[0]) for text in printed)


def compare(name: str, kernel: Kernel, folder: Path) -> None:
    function = f"//go:noinline\nfunc loop() {{\n{timed(name)}}}\n"
    write_program(folder, ["fmt", "slices", "sync", "time"], "loop()", HELPERS + function)
    subprocess.run(["go", "build", "-o", "program", "main.go"], cwd=folder, check=True)
    peer = least([subprocess.check_output(folder / "program", text=True) for _ in range(RUNS)])
    in_function = least([run_cell(kernel, function + "loop()")[1] for _ in range(RUNS)])
    at_top = least([run_cell(kernel, timed(name))[1] for _ in range(RUNS)])
    report(name, max(in_function, at_top), peer, "go run", 1 / 1.15)


def main(words: list[str]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        prefix, notebook, folder = (Path(tempfile.mkdtemp(dir=temporary)) for _ in range(3))
        install(prefix)
        with Kernel(notebook) as kernel:
            run_cell(kernel, HELPERS)
            for name in LOOPS:
                if not words or set(words) & set(name.split()):
                    compare(name, kernel, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
