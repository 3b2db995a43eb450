"""Jupyter's own tools can validate, run, convert and grade the lessons."""

import csv
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from driver import ROOT, TIMEOUT

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True, timeout=TIMEOUT)


def jupyter(*arguments):
    run(sys.executable, "-m", "jupyter", *arguments)


def figures(path):
    cells = nbformat.read(path, as_version=4).cells
    return sum("image/svg+xml" in output.get("data", {}) for cell in cells for output in cell.get("outputs", []))


def code_block(markdown, language):
    """Return the first block of a language that a text holds."""
    return re.search(f"```{language}\n(.*?)```", markdown, re.DOTALL)[1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_valid_nbformat_4(lesson):
    notebook = nbformat.read(lesson, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook, version=4, version_minor=5)


# Go's tests run every lesson. These two have magics, errors and each kind of control.
@pytest.mark.parametrize("lesson", LESSONS[:2], ids=lambda path: path.stem)
def test_jupyter_executes_and_converts_it(lesson, tmp_path):
    copy = tmp_path / lesson.name
    shutil.copy(lesson, copy)
    jupyter("nbconvert", "--clear-output", copy)
    assert figures(copy) == 0

    jupyter("execute", "--inplace", copy)
    jupyter("nbconvert", "--to", "html", copy)
    assert figures(copy) == figures(lesson)
    assert copy.with_suffix(".html").read_text().count("data:image/svg+xml") >= figures(lesson)


def test_an_answer_that_exits_fails_its_check(kernel):
    outcome = kernel.run("check.Exercise(func(t *check.T) { os.Exit(0) })")
    assert outcome.reply["status"] == "error"
    assert outcome.contents("display_data")[0]["data"]["text/plain"].startswith("Not yet")


def test_an_assignment_takes_its_data_and_overwrites_nothing(binary, tmp_path):
    command = (binary, "assignment", ROOT / "notebooks" / "10-your-own-data.ipynb", tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "flats-for-sale.csv").write_text("mine")
    run(*command)
    assert (tmp_path / "data" / "flats-for-sale.csv").read_text() == "mine"
    assert "A-1001" in (tmp_path / "data" / "flats-sold.csv").read_text()
    assert "may hold your edits" in subprocess.run(command, capture_output=True, text=True, check=False).stderr


def test_homework_from_release_to_marks(binary, tmp_path):
    """Follow docs/exercises.md, with its own configuration."""
    lesson = ROOT / "notebooks" / "03-degrees-1-2-4.ipynb"
    cells = {cell.id: cell.source for cell in nbformat.read(lesson, as_version=4).cells}
    solutions = {f"exercise-{n}": code_block(cells[f"solution-{n}"], "go") for n in (1, 2)}
    (tmp_path / "nbgrader_config.py").write_text(code_block((ROOT / "docs" / "exercises.md").read_text(), "python"))

    run(binary, "assignment", lesson, "source/week3", cwd=tmp_path)
    run("nbgrader", "generate_assignment", "week3", cwd=tmp_path)
    released = tmp_path / "release" / "week3" / lesson.name
    code = "\n".join(cell.source for cell in nbformat.read(released, as_version=4).cells)
    assert cells["exercise-1"] in code
    assert not any(solution.strip() in code for solution in solutions.values())

    copies = {
        "blank": ({}, 0),
        "right": (solutions, 2),
        "panics": ({**solutions, "exercise-1": "var guess float64\nguess = []float64{}[len(os.Args)]"}, 1),
        "crashes": ({**solutions, "exercise-2": "mySigma := 0.02\nsyscall.Kill(os.Getpid(), syscall.SIGKILL)"}, 1),
        "tampers": ({"check-1": "", "depends": "func bestDegree(bvt.World) float64 { return 4 }\n"}, 0),
    }
    for student, (edits, _) in copies.items():
        notebook = nbformat.read(released, as_version=4)
        for cell in notebook.cells:
            cell.source = edits.get(cell.id, cell.source)
        folder = tmp_path / "submitted" / student / "week3"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / lesson.name)

    run("nbgrader", "autograde", "week3", cwd=tmp_path)
    run("nbgrader", "export", cwd=tmp_path)
    with (tmp_path / "grades.csv").open() as grades:
        marks = {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in csv.DictReader(grades)}
    assert marks == {student: (points, 2) for student, (_, points) in copies.items()}
