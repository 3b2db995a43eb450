"""Times bvt and its peers on the same data, and checks that they agree.

Every contestant has its data in memory, runs once to warm up, and is then timed several times; the least time
counts. All may use every core.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
Result = tuple[float, Array]  # milliseconds, and the numbers computed


def timed(work: Callable[[], Array]) -> Result:
    answer, times = work(), list[float]()
    while len(times) < 2 or (sum(times) < 2 and len(times) < 30):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times), np.ravel(answer)


def correlated(rows: int, features: int) -> tuple[Array, Array]:
    """Returns normal features, each correlated 0.5 with the last, of which ten matter, and a noisy target."""
    rng = np.random.default_rng(rows + features)
    x = rng.standard_normal((rows, features))
    for j in range(1, features):
        x[:, j] = 0.5 * x[:, j - 1] + np.sqrt(0.75) * x[:, j]
    return x, x[:, :10] @ rng.standard_normal(10) + rng.standard_normal(rows)


def friedman(rows: int, features: int = 10) -> tuple[Array, Array]:
    """Returns Friedman's first problem: uniform features, of which five matter."""
    rng = np.random.default_rng(rows)
    x = rng.random((rows, features))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return x, y + rng.standard_normal(rows)


@dataclass
class Contest:
    folder: Path
    disagreed: bool = False

    def save(self, **arrays: Array) -> None:
        for name, array in arrays.items():
            np.asarray(array, dtype="<f8").tofile(self.folder / name)

    def program(self, *command: str | Path) -> Result:
        """Runs a program that reads the saved arrays, and prints its milliseconds and then its numbers."""
        time.sleep(0.3)  # OpenBLAS's threads spin for a while after their work
        printed = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, text=True, check=True).stdout
        numbers = np.array(printed.split(), dtype=float)
        return numbers[0], numbers[1:]

    def bvt(self, job: str) -> Result:
        return self.program(self.folder / "timer", job)

    def agree(self, what: str, ours: Array, theirs: Array, tolerance: float) -> None:
        difference = np.max(np.abs(ours - theirs)) / np.max(np.abs(theirs))
        agreed = difference <= tolerance
        self.disagreed |= not agreed
        print(f"  {what}: differs by {difference:.1e}{'' if agreed else f', MORE THAN {tolerance}'}", file=sys.stderr)

    def row(self, work: str, ours: Result, peers: dict[str, Result], tolerance: float | None, target: int = 2) -> None:
        """Reports one row. A tolerance of None is for answers that the caller compares."""
        print(f"{work}: bvt {ours[0]:.1f} ms", file=sys.stderr)
        for name, (ms, answer) in peers.items():
            if tolerance is None:
                print(f"  {name} {ms:.1f} ms", file=sys.stderr)
            else:
                self.agree(f"{name} {ms:.1f} ms", ours[1], answer, tolerance)
        best = min(peers, key=lambda name: peers[name][0])
        row = {"work": work, "ours": ours[0], "peer": peers[best][0], "peer_name": best, "unit": "ms", "target": target}
        print(json.dumps(row), flush=True)


def run(measurements: dict[str, Callable[[Contest], None]]) -> None:
    """Runs the measurements named on the command line, or all."""
    if unknown := set(sys.argv[1:]) - set(measurements):
        sys.exit(f"There is no measurement {', '.join(unknown)}; there are {', '.join(measurements)}.")
    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(Path(folder))
        subprocess.run(["go", "build", "-o", folder, "./timer"], cwd=Path(__file__).parent, check=True)
        for name in sys.argv[1:] or measurements:
            measurements[name](contest)
    if contest.disagreed:
        sys.exit("bvt and a peer disagree.")
