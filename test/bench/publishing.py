"""Times a site of 100 pages with saved outputs beside Quarto, and an edit under --watch. Arguments pick measurements.

The pages are the lessons, over and over. Each copy's formulas and figures differ from the others' by blanks, so
that no cache serves a copy. Both tools make a site with contents and search, and run no cell. Quarto leaves
formulas to the reader's browser, where bvtlab typesets them.

Quarto comes from conda-forge. To use an environment that already has it, set BVTLAB_QUARTO to its prefix.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from cells import ROOT, report

PAGES = int(os.environ.get("BVTLAB_BENCH_PAGES", "100"))
QUARTO_PROJECT = """project: {type: website}
website: {title: Book, search: true, page-navigation: true, sidebar: {contents: auto}}
execute: {enabled: false}
format: {html: {toc: true}}
"""
FORMULA = re.compile(r"(\$\$?)([^$]+)\1")


def write_book(folder: Path) -> list[Path]:
    lessons = sorted((ROOT / "notebooks").glob("*.ipynb"))
    shutil.copytree(ROOT / "notebooks", folder, ignore=shutil.ignore_patterns("*.go", "*.md", "_book.json", ".*"))
    pages = []
    for number in range(PAGES):
        copy, lesson = number // len(lessons), lessons[number % len(lessons)]
        notebook = json.loads(lesson.read_text())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = FORMULA.sub(r"\1\2" + " " * copy + r"{}\1", "".join(cell["source"])).splitlines(True)
            for output in cell.get("outputs", []):
                if "image/svg+xml" in output.get("data", {}):
                    output["data"]["image/svg+xml"].append(" " * copy)
        pages.append(folder / (f"{copy}-{lesson.name}" if copy else lesson.name))
        pages[-1].write_text(json.dumps(notebook, indent=1))
    return pages


def seconds(command: list[str], folder: Path, site: Path) -> float:
    """Times a command that must make a page of every notebook, starting from nothing."""
    shutil.rmtree(site, ignore_errors=True)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    missing = [page.name for page in folder.glob("*.ipynb") if not (site / f"{page.stem}.html").exists()]
    if done.returncode or missing:
        sys.exit(f"{command} failed, or left out {missing}:\n{done.stderr}")
    return elapsed


def quarto_command() -> list[str]:
    prefix = os.environ.get("BVTLAB_QUARTO")
    if not prefix:
        prefix = str(Path(subprocess.check_output([ROOT / "test" / "tools", "quarto"], text=True).strip()).parent)
    # The package names its native HTML parser by a path that is not there, and would fall back on a slower one.
    script = """for file in "$0"/etc/conda/activate.d/*.sh; do CONDA_PREFIX=$0 . "$file"; done
        QUARTO_DENO_DOM=$DENO_DOM_PLUGIN PATH=$0/bin:$PATH exec quarto render"""
    return ["bash", "-c", script, prefix]


def site(binary: str, folder: Path) -> None:
    write_book(folder)
    out = folder.with_name("out")
    command = [binary, "publish", "--no-execute", ".", "--out", str(out)]
    ours = statistics.median(seconds(command, folder, out) for _ in range(3))
    (folder / "_quarto.yml").write_text(QUARTO_PROJECT)
    peer = seconds(quarto_command(), folder, folder / "_site")
    report(f"publish {PAGES} pages with saved outputs", ours, peer, "Quarto", 10, "s")


def wait_for(address: str, text: str) -> None:
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        try:
            with urllib.request.urlopen(address) as page:
                if text in page.read().decode():
                    return
        except urllib.error.HTTPError:  # the first build has not ended
            time.sleep(0.1)
        time.sleep(0.005)
    sys.exit(f"{address} never showed {text!r}")


def watch(binary: str, folder: Path) -> None:
    page = write_book(folder)[5]
    notebook = json.loads(page.read_text())
    command = [binary, "publish", "--watch", "--no-execute", str(folder)]
    log = folder.with_name("log")
    with log.open("w") as stderr, subprocess.Popen(command, stderr=stderr) as server:
        try:
            while not (served := re.search(r"http://\S+/", log.read_text())) and server.poll() is None:
                time.sleep(0.01)
            assert served, log.read_text()
            address = f"{served[0]}{page.stem}.html"
            wait_for(address, "<article>")
            times = []
            for edit in range(9):
                notebook["cells"][0]["source"].append(f"\n\nEdit {edit} says that $x = {edit}$.")
                start = time.perf_counter()
                page.write_text(json.dumps(notebook))
                wait_for(address, f"Edit {edit} says")
                times.append(1000 * (time.perf_counter() - start))
        finally:
            server.terminate()
    report(f"--watch: from saving prose to the new page, in {PAGES}", statistics.median(times), 500, "the budget", 1)


def main() -> None:
    measurements = {"site": site, "watch": watch}
    with tempfile.TemporaryDirectory() as scratch:
        binary = str(Path(scratch, "bvtlab"))
        subprocess.run(["go", "build", "-o", binary, "."], cwd=ROOT, check=True)
        for name in sys.argv[1:] or measurements:
            measurements[name](binary, Path(scratch, name))


if __name__ == "__main__":
    main()
