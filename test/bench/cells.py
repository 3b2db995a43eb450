"""Times cells from a real Jupyter client, beside go build, go run and ipykernel.

Every cell and program holds a fresh random number, so no cache has seen it. The contestants take
turns, so that they meet the same noise.

Each row goes to standard output as JSON, and to standard error in words. It holds when
peer / ours >= target. Arguments pick measurements by name.
"""

import itertools
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from driver import ROOT, Kernel, install

PRINT = 'fmt.Println("cell", FRESH)'
PLOT = """p := plot.New()
p.Title.Text = "cell FRESH"
points := make(plotter.XYs, 100)
for i := range points {
	points[i] = plotter.XY{X: float64(i), Y: math.Sin(float64(i) / 10)}
}
scatter, err := plotter.NewScatter(points)
if err != nil {
	panic(err)
}
p.Add(scatter)
"""
PLOT_IMPORTS = ["math", "gonum.org/v1/plot", "gonum.org/v1/plot/plotter"]
SAVE_PLOT = 'if err := p.Save(432, 288, "plot.png"); err != nil { panic(err) }'
DECLARATIONS = """type PointFRESH struct{ X, Y float64 }
func (p PointFRESH) Norm() float64 { return math.Hypot(p.X, p.Y) }
"""
LOOP = """start := time.Now()
sum, state := 0.0, uint64(FRESH)
for i := range 100_000_000 {
	state = state*6364136223846793005 + 1442695040888963407
	sum += float64(state>>40) * float64(i&7)
}
fmt.Println(time.Since(start).Seconds()*1000, sum)
"""
# A long notebook repeats these in turn.
NOTEBOOK = [
    "func fSTEP(x float64) float64 { return x * FRESH }",
    "vSTEP := []float64{fSTEP(1), FRESH}",
    "type TSTEP struct{ N int }\ntSTEP := TSTEP{FRESH}",
    "fmt.Println(len(vSTEP), tSTEP, FRESH)",
    "fSTEP(vSTEP[0]) + FRESH",
]


def fresh(code: str) -> str:
    return code.replace("FRESH", str(secrets.randbelow(10**12)))


def report(work: str, ours: float, peer: float, peer_name: str, target: float, unit: str = "ms") -> None:
    row = {"work": work, "ours": ours, "peer": peer, "peer_name": peer_name, "unit": unit, "target": target}
    print(json.dumps(row), flush=True)
    verdict = "holds" if peer / ours >= target else "MISSED"
    figures = f"{ours:.1f} {unit}; {peer_name} {peer:.1f} {unit}; {peer / ours:.2f}x, target {target:.2f}x"
    print(f"{work}: {figures}: {verdict}", file=sys.stderr)


def medians(*contestants: Callable[[], float], rounds: int = 15) -> list[float]:
    """Run the contestants in turn, after one round to warm up."""
    times = [[measure() for measure in contestants] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def run_cell(kernel: Kernel, code: str, expect: str = "status") -> tuple[float, str]:
    """Return a cell's time and what it printed. It must succeed and send the expected message."""
    start = time.perf_counter()
    outcome = kernel.run(fresh(code))
    elapsed = since(start)
    if outcome.reply["status"] != "ok" or not outcome.contents(expect):
        raise RuntimeError(f"no {expect} from {code!r}: {outcome.text}")
    kernel.outcomes.clear()
    return elapsed, outcome.stream()


def write_program(folder: Path, imports: Iterable[str], body: str, declarations: str = "") -> None:
    lines = ["package main", *(f'import "{path}"' for path in imports), declarations, f"func main() {{\n{body}\n}}"]
    (folder / "main.go").write_text(fresh("\n".join(lines)))


def build_and_run(folder: Path, imports: Iterable[str], body: str, declarations: str = "") -> float:
    write_program(folder, imports, body, declarations)
    start = time.perf_counter()
    subprocess.run(["go", "build", "-o", "program", "."], cwd=folder, check=True)
    subprocess.run([folder / "program"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return since(start)


def cells(notebook: Path, module: Path) -> None:
    def compare(work: str, code: str, expect: str, peer: Callable[[], float], target: float) -> None:
        ours, theirs = medians(lambda: run_cell(kernel, code, expect)[0], peer)
        report(work, ours, theirs, "go build and run", target)

    with Kernel(notebook) as kernel:
        compare("a cell that prints", PRINT, "stream", lambda: build_and_run(module, ["fmt"], PRINT), 3)
        compare(
            "a cell that draws a gonum plot",
            PLOT + "p",
            "execute_result",
            lambda: build_and_run(module, PLOT_IMPORTS, PLOT + SAVE_PLOT),
            4,
        )
        compare(
            "a cell of declarations only",
            DECLARATIONS,
            "status",
            lambda: build_and_run(module, ["math"], "", DECLARATIONS),
            10,
        )


def loops(notebook: Path, module: Path) -> None:
    """The loops time themselves, so that building is left out."""

    def go_run() -> float:
        write_program(module, ["fmt", "time"], LOOP)
        return float(subprocess.check_output(["go", "run", "."], cwd=module).split()[0])

    with Kernel(notebook) as kernel:
        in_function, at_top, peer = medians(
            lambda: float(run_cell(kernel, f"func loop() {{\n{LOOP}}}\nloop()")[1].split()[0]),
            lambda: float(run_cell(kernel, LOOP)[1].split()[0]),
            go_run,
            rounds=7,
        )
    report("a numeric loop in a function", in_function, peer, "go run", 1 / 1.15)
    report("a numeric loop at top level", at_top, peer, "go run", 1 / 1.15)


def launch(notebook: Path, _: Path) -> None:
    def first_result(name: str) -> float:
        start = time.perf_counter()
        with Kernel(notebook, name) as kernel:
            kernel.client.get_iopub_msg(timeout=60)  # subscribed: the welcome
            run_cell(kernel, "FRESH + 1", "execute_result")
            return since(start)

    def first_info() -> float:
        start = time.perf_counter()
        with Kernel(notebook) as kernel:
            kernel.finish(kernel.client.kernel_info())
            return since(start)

    ours, peer, info = medians(lambda: first_result("bvtlab"), lambda: first_result("python3"), first_info, rounds=9)
    report("launch to first result", ours, peer, "ipykernel", 2)
    report("launch to kernel_info", info, 300, "limit", 1)


def disk_use(kernel: Kernel) -> float:
    """Return the megabytes in the cache, with the files that are deleted but still loaded."""
    cache = Path(os.environ["BVTLAB_CACHE"]).resolve()
    maps = [m for child in kernel.process.children() for m in child.memory_maps() if cache in Path(m.path).parents]
    deleted = sum(m.size for m in maps if not Path(m.path).exists())
    return float(deleted + sum(path.lstat().st_blocks for path in cache.rglob("*")) * 512) / 1e6


def long_notebook(notebook: Path, _: Path) -> None:
    """Compare the same mix of cells in a kernel at cell 1,000 and in one at cell 10."""

    def advance(kernel: Kernel, step: int) -> float:
        return statistics.mean(run_cell(kernel, code.replace("STEP", str(step)))[0] for code in NOTEBOOK)

    steps = itertools.count()
    with Kernel(notebook) as old:
        run_cell(old, PRINT)
        before = disk_use(old)
        for _step in range(1000 // len(NOTEBOOK)):
            advance(old, next(steps))
        resident, disk = old.resident() / 1e6, disk_use(old) - before
        with Kernel(notebook) as young:
            late, early = medians(lambda: advance(old, next(steps)), lambda: advance(young, next(steps)), rounds=7)
    report("cell 1,000 of a notebook", late, early, "cell 10", 1 / 1.5)
    report("memory after 1,000 cells", resident, 400, "limit", 1, "MB")
    report("disk after 1,000 cells", disk, 200, "limit", 1, "MB")


def completion(notebook: Path, _: Path) -> None:
    def complete(code: str) -> float:
        start = time.perf_counter()
        if not kernel.finish(kernel.client.complete(fresh(code))).reply["matches"]:
            raise RuntimeError(f"no completion for {code!r}")
        return since(start)

    with Kernel(notebook) as kernel:
        run_cell(kernel, PLOT)
        times = medians(
            lambda: complete("x := FRESH\nstrings.To"),
            lambda: complete("for i := range FRESH {\n\tp.X.La"),
            lambda: complete("_ = FRESH + poi"),
        )
    report("completion, the slowest of three kinds", max(times), 30, "limit", 1)


def interrupt(notebook: Path, _: Path) -> None:
    def stop() -> float:
        request = kernel.begin(fresh("for range 300 { go func() { for n := FRESH; ; n++ {} }() }\nselect {}"))
        time.sleep(0.3)
        start = time.perf_counter()
        kernel.manager.interrupt_kernel()
        if "the cell was stopped" not in (text := kernel.finish(request).text):
            raise RuntimeError(f"not stopped: {text}")
        return since(start)

    with Kernel(notebook) as kernel:
        report("interrupt 300 busy goroutines", medians(stop, rounds=7)[0], 1000, "limit", 1)


def floods(notebook: Path, _: Path) -> None:
    def compare(work: str, go: str, python: str, expect: str) -> None:
        ours, theirs = medians(
            lambda: run_cell(kernel, f"// FRESH\n{go}", expect)[0],
            lambda: run_cell(peer, python, expect)[0],
            rounds=5,
        )
        report(work, ours, theirs, "ipykernel", 2)

    with Kernel(notebook) as kernel, Kernel(notebook, "python3") as peer:
        peer.client.wait_for_ready()
        compare(
            "print 100,000 lines",
            'for i := range 100_000 { fmt.Println("line", i) }',
            'for i in range(100_000): print("line", i)',
            "stream",
        )
        compare(
            "show 1,000 displays",
            'for i := range 1000 { display.HTML(fmt.Sprint("<b>", i, "</b>")) }',
            'from IPython.display import HTML\nfor i in range(1000): display(HTML(f"<b>{i}</b>"))',
            "display_data",
        )


def main(names: list[str]) -> None:
    measurements = {m.__name__: m for m in (cells, loops, launch, long_notebook, completion, interrupt, floods)}
    if unknown := set(names) - set(measurements):
        sys.exit(f"unknown measurement {', '.join(unknown)}; there are {', '.join(measurements)}")
    with tempfile.TemporaryDirectory() as temporary:
        prefix, notebook, module = (Path(tempfile.mkdtemp(dir=temporary)) for _ in range(3))
        install(prefix)
        for name in ("go.mod", "go.sum"):  # the programs use the same gonum
            shutil.copy(ROOT / name, module)
        for name in names or measurements:
            measurements[name](notebook, module)


if __name__ == "__main__":
    main(sys.argv[1:])
