"""Times whole cells and commands at a usual size and at ten times that, to find what grows too fast.

In a cell, n is the size. `sales` has n rows, and `data` and `classes` are made from them.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cells import report, run_cell, since
from driver import ROOT, Kernel, install

MOST_GROWTH = 20

SET_UP = """type Sale struct {
    Day         time.Time
    Shop, Kind  string
    Area, Price float64
}
rng := rand.New(rand.NewPCG(1, 2))
rows := make([]Sale, n)
for i := range rows {
    area := 30 + 100*rng.Float64()
    rows[i] = Sale{time.Unix(3600*rng.Int64N(1e5), 0).UTC(), fmt.Sprint("shop ", i%20), "plain", area, area * 3}
    rows[i].Price += 40 * rng.NormFloat64()
    if rows[i].Price > 250 { rows[i].Kind = "dear" }
}
sales := bvt.Must(bvt.FromStructs(rows))
data := bvt.Must(sales.Dataset("Price", "Area", "Shop"))
classes := bvt.Must(sales.Dataset("Kind", "Area", "Shop"))
areas := bvt.Must(sales.Dataset("Price", "Area"))
fit := bvt.Must(bvt.Fit(ctx, bvt.Boosting{}, data))"""

CHART = '`{"mark": "point", "encoding": {"x": {"field": "Area"}, "y": {"field": "Price"}}}`'
STEPS = "bvt.Prepare(bvt.Linear{}, bvt.Impute{}, bvt.PoolRare{}, bvt.Scale{})"

CELLS = {
    100_000: {
        "show structs": "rows",
        "`Summary`": "sales.Summary()",
        "`With` a function of a row": 'sales.With("x", func(r bvt.Row) float64 { return r.Number("Area") + 1 })',
        "`GroupBy` and medians": 'sales.GroupBy("Shop", "Kind").Summarise(bvt.Median("Price"))',
        "`WriteCSV` and `ReadCSV`": 'sales.WriteCSV("sales.csv")\nbvt.ReadCSV("sales.csv")',
        "a scatter, coloured": 'sales.Scatter("Area", "Price", bvt.ColorBy("Kind"))',
        "`PredictTable` by boosting": "fit.PredictTable(sales)",
    },
    2_000: {
        "a pairs plot": "sales.Pairs()",
        "a Vega-Lite chart": f"display.VegaLite({CHART}, sales)",
        "10 folds of a forest": "bvt.CrossValidate(ctx, bvt.Forest{}, data, bvt.KFold{})",
        "10 folds of three steps and a line": f"bvt.CrossValidate(ctx, {STEPS}, data, bvt.KFold{{}})",
        "nested tuning of 6 depths": "tuned := bvt.Tuned{Family: bvt.Depths(1, 6)}\n"
        "bvt.CrossValidate(ctx, tuned, data, bvt.KFold{})",
        "out-of-fold ROC of boosting": "bvt.Must(bvt.OutOfFold(ctx, bvt.Boosting{}, classes, bvt.KFold{})).ROC()",
        "a smoothing spline, drawn": "bvt.Fit(ctx, bvt.SmoothingSpline{}, areas)",
        "`Importance` for boosting": "fit.Importance(ctx, data)",
        "`Diagnose`": "bvt.Diagnose(ctx, bvt.Linear{}, data)",
    },
}


def compare(work: str, usual: float, tenfold: float) -> None:
    report(f"{work}, ten times over", tenfold, usual, "the usual size", 1 / MOST_GROWTH)


def time_cells(folder: Path, size: int, cells: dict[str, str]) -> list[float]:
    with Kernel(folder) as kernel:
        run_cell(kernel, f"n := {size}\n{SET_UP}")
        return [statistics.median(run_cell(kernel, code)[0] for _ in range(3)) for code in cells.values()]


def time_command(binary: Path, folder: Path, copies: int, *arguments: str) -> float:
    """Runs a command on so many copies of the course."""
    for copy in range(copies):
        shutil.copytree(ROOT / "notebooks", folder / "book" / str(copy), dirs_exist_ok=True)
    start = time.perf_counter()
    subprocess.run([binary, *arguments, "book"], cwd=folder, check=True, capture_output=True)
    return since(start)


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        prefix, folder = (Path(tempfile.mkdtemp(dir=temporary)) for _ in range(2))
        binary = install(prefix)
        for size, cells in CELLS.items() if not names or "cells" in names else ():
            times = zip(cells, time_cells(folder, size, cells), time_cells(folder, 10 * size, cells), strict=True)
            for work, usual, tenfold in times:
                compare(f"{work}, {size:,} rows", usual, tenfold)
        if not names or "publish" in names:
            usual, tenfold = (time_command(binary, folder, n, "publish", "--out", f"site{n}") for n in (1, 10))
            compare("`bvtlab publish` of the course", usual, tenfold)


if __name__ == "__main__":
    main(sys.argv[1:])
