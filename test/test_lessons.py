"""The lessons are valid for Jupyter's own tools, which can run and convert them."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from driver import ROOT, TIMEOUT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def jupyter(*arguments):
    subprocess.run([sys.executable, "-m", "jupyter", *arguments], check=True, timeout=TIMEOUT)


def figures(path):
    cells = nbformat.read(path, as_version=4).cells
    return sum("image/svg+xml" in output.get("data", {}) for cell in cells for output in cell.get("outputs", []))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_valid_nbformat_4(lesson):
    notebook = nbformat.read(lesson, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook, version=4, version_minor=5)


def test_jupyter_executes_and_converts_them(tmp_path):
    copies = [tmp_path / lesson.name for lesson in LESSONS]
    for lesson in LESSONS:
        shutil.copy(lesson, tmp_path)
    jupyter("nbconvert", "--clear-output", *copies)
    assert sum(map(figures, copies)) == 0

    jupyter("execute", "--inplace", *copies)
    jupyter("nbconvert", "--to", "html", *copies)
    for lesson, copy in zip(LESSONS, copies, strict=True):
        assert figures(copy) == figures(lesson), lesson.name
        assert copy.with_suffix(".html").read_text().count("data:image/svg+xml") >= figures(lesson), lesson.name
