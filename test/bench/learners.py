"""Times one fit and its predictions for each learner, at a usual size and ten times that, beside scikit-learn.

Arguments pick learners. Each predicts a quarter as many new rows as it was fitted to. The rows for
forest and boosting time the fit alone, beside each peer in its fastest setting.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from contest import Array, Contest, Result, correlated, friedman, run, timed
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Data = Callable[[int], tuple[Array, Array]]
CUBIC = PolynomialFeatures(3, include_bias=False)


def linear(rows: int) -> tuple[Array, Array]:
    return correlated(rows, 50)


def classes(data: Data) -> Data:
    def three_classes(rows: int) -> tuple[Array, Array]:
        x, y = data(rows)
        return x, np.digitize(y, np.quantile(y, [1 / 3, 2 / 3])).astype(float)

    return three_classes


def scaled(estimator: Any) -> Any:
    return make_pipeline(StandardScaler(), estimator)


# For each: the data, the peer for n rows, and how closely the test errors must agree. The peer's iterative
# solvers stop early, and trees break ties at random.
LEARNERS: dict[str, tuple[Data, Callable[[int], Any], float]] = {
    "linear": (linear, lambda n: LinearRegression(tol=0), 1e-9),
    "polynomial": (friedman, lambda n: make_pipeline(CUBIC, LinearRegression(tol=0)), 1e-9),
    "ridge": (linear, lambda n: scaled(Ridge(100)), 1e-9),
    "lasso": (linear, lambda n: scaled(Lasso(100 / (2 * n), precompute=True)), 1e-3),
    "elastic-net": (linear, lambda n: scaled(ElasticNet(100 / n, l1_ratio=0.5, precompute=True)), 1e-3),
    "logistic": (classes(linear), lambda n: scaled(LogisticRegression()), 0.03),
    "knn": (friedman, lambda n: scaled(KNeighborsRegressor(algorithm="brute", n_jobs=-1)), 1e-9),
    "tree": (friedman, lambda n: DecisionTreeRegressor(random_state=0), 0.15),
    "class-tree": (classes(friedman), lambda n: DecisionTreeClassifier(random_state=0), 0.15),
    "bagging": (friedman, lambda n: BaggingRegressor(n_estimators=50, n_jobs=-1, random_state=0), 0.1),
}


def error(estimator: Any, x: Array, y: Array, rows: int, has_classes: bool) -> Array:
    misses = estimator.fit(x[:rows], y[:rows]).predict(x[rows:]) - y[rows:]
    return np.mean(misses != 0 if has_classes else misses**2)


def measure(contest: Contest, name: str) -> None:
    data, peer, tolerance = LEARNERS[name]
    for rows in (2000, 20_000):
        x, y = data(rows * 5 // 4)
        contest.save(x=x[:rows], y=y[:rows], test_x=x[rows:], test_y=y[rows:])
        theirs = timed(partial(error, peer(rows), x, y, rows, name in ("logistic", "class-tree")))
        contest.row(f"{name}, {rows:,}×{x.shape[1]}", contest.bvt(name), {"scikit-learn": theirs}, tolerance)


def ensemble_problem(contest: Contest, rows: int, features: int) -> Callable[[Callable[[Array, Array], Any]], Result]:
    """Saves Friedman's first problem. Returns a function that times a peer's fit to it, and finds its test error."""
    x, y = friedman(rows + 20_000, features)
    contest.save(x=x[:rows], y=y[:rows], test_x=x[rows:], test_y=y[rows:])

    def peer(fit: Callable[[Array, Array], Any]) -> Result:
        latest: dict[str, Any] = {}
        ms, _ = timed(lambda: latest.update(model=fit(x[:rows], y[:rows])))
        return ms, np.ravel(np.mean((latest["model"].predict(x[rows:]) - y[rows:]) ** 2))

    return peer


def forest(contest: Contest) -> None:
    scikit = RandomForestRegressor(max_features=1 / 3, min_samples_leaf=5, n_jobs=-1, random_state=0)
    for rows, features, target in [(2000, 10, 4), (100_000, 20, 10)]:
        peer = ensemble_problem(contest, rows, features)
        work, ours = f"a forest of 100, {rows:,}×{features}", contest.bvt("forest")
        contest.row(work, ours, {"scikit-learn": peer(scikit.fit)}, 0.02, target)
        ranger = contest.program("Rscript", Path(__file__).resolve().with_name("ranger.R"))
        contest.row(work, ours, {"ranger": ranger}, 0.02)


def light(layout: str, threads: int, x: Array, y: Array) -> Any:
    settings = {"objective": "l2", "verbose": -1, f"force_{layout}_wise": True, "num_threads": threads}
    return lightgbm.train(settings, lightgbm.Dataset(x, y), 200)


def boosting(contest: Contest) -> None:
    for rows, features in [(2000, 10), (100_000, 20)]:
        peer = ensemble_problem(contest, rows, features)
        peers = {
            f"LightGBM by {layout} on {cores}": peer(partial(light, layout, threads))
            for layout in ("col", "row")
            for cores, threads in [("one core", 1), ("all cores", 0)]
        }
        contest.row(f"200 boosted trees of 31 leaves, {rows:,}×{features}", contest.bvt("boosting"), peers, 0.02)


if __name__ == "__main__":
    run({name: partial(measure, name=name) for name in LEARNERS} | {"forest": forest, "boosting": boosting})
