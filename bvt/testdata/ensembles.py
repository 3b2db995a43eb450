"""Writes ensembles.json: the peers' test errors on the problems of learner_peers_test.go.

Run it from this folder, with scikit-learn and LightGBM installed: python ensembles.py
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

FOREST_SEEDS = 3


def errors(problem: Path) -> dict[str, float]:
    train, classes, levels = map(int, problem.read_text().partition("\n")[0].split())
    rows = np.loadtxt(problem, skiprows=1)
    x, y = rows[:, :-1], rows[:, -1]

    def error(model: Any, x: Any, **fitting: Any) -> float:
        misses = model.fit(x[:train], y[:train], **fitting).predict(x[train:]) - y[train:]
        return float(np.mean(misses != 0 if classes else misses**2))

    def forest(seed: int) -> Any:
        if classes:
            return RandomForestClassifier(random_state=seed)
        return RandomForestRegressor(max_features=1 / 3, min_samples_leaf=5, random_state=seed)

    # scikit-learn's forest takes a category only as a column for each level.
    one_hot = np.hstack([x[:, :-1], np.eye(levels)[x[:, -1].astype(int)]]) if levels else x
    boosting = (LGBMClassifier if classes else LGBMRegressor)(verbose=-1, n_jobs=1)
    return {
        "MeanTarget": float(y.mean()),
        "Forest": float(np.mean([error(forest(seed), one_hot) for seed in range(FOREST_SEEDS)])),
        "Boosting": error(boosting, x, categorical_feature=[x.shape[1] - 1] if levels else []),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["go", "test", "..", "-run", "TheirPeers", "-problems", folder], check=True)
        results = {problem.name: errors(problem) for problem in sorted(Path(folder).iterdir())}
    Path("ensembles.json").write_text(json.dumps(results, indent=1) + "\n")
