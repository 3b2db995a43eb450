"""Writes scikit.json: seeded problems and scikit-learn's answers, for scikit_test.go.

Run it from this folder, with scikit-learn installed: python scikit.py
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Case = tuple[dict[str, Any], Any]
FOLDS = 4


def penalised(l1: float, l2: float, rows: int) -> Any:
    if l1 == 0:
        return Ridge(alpha=l2, solver="svd")
    alpha = (l1 / 2 + l2) / rows
    return ElasticNet(alpha=alpha, l1_ratio=l1 / 2 / (l1 / 2 + l2), tol=1e-12, max_iter=500_000)


def regressions(rows: int, features: int) -> Iterator[Case]:
    yield {"Kind": "linear"}, LinearRegression(tol=1e-12)
    for l1, l2 in [(0, 0.01), (0, 30), (0.5, 0), (20, 0), (0.5, 40), (10, 2)]:
        yield {"Kind": "net", "L1": l1, "L2": l2, "Unscaled": True}, penalised(l1, l2, rows)
        yield {"Kind": "net", "L1": l1, "L2": l2}, make_pipeline(StandardScaler(), penalised(l1, l2, rows))
    yield {"Kind": "knn", "K": 4}, make_pipeline(StandardScaler(), KNeighborsRegressor(4))
    yield {"Kind": "knn", "K": 4, "Unscaled": True}, KNeighborsRegressor(4)
    if rows > features:
        yield {"Kind": "tree", "K": 8}, DecisionTreeRegressor(min_samples_leaf=8)
        yield {"Kind": "polynomial", "K": 2}, make_pipeline(PolynomialFeatures(2), LinearRegression(tol=1e-12))


def classifications(rows: int, features: int) -> Iterator[Case]:
    for l2 in (0.1, 10):
        logistic = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-10, max_iter=1000)
        yield {"Kind": "logistic", "L2": l2, "Unscaled": True}, logistic
        yield {"Kind": "logistic", "L2": l2}, make_pipeline(StandardScaler(), logistic)
    yield {"Kind": "tree", "K": 14}, DecisionTreeClassifier(min_samples_leaf=14, random_state=0)


def problem(seed: int, rows: int, features: int, classes: int) -> dict[str, Any]:
    """The last ten rows are for testing. Folds are validated with a refit on three quarters of the rows."""
    rng = np.random.default_rng(seed)
    z = rng.standard_normal((rows + 10, features)) + 1.5 * rng.standard_normal((rows + 10, 1))
    y = (z[:, :4] @ [2, -1.5, 1, 0.5] + 7 + rng.standard_normal(rows + 10)).round(3)
    x = (z * rng.uniform(0.3, 5, features) + rng.uniform(-9, 9, features)).round(3)
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    cases, make = [], classifications if classes else regressions
    for (case, estimator), (_, in_folds) in zip(make(rows, features), make(rows - rows // FOLDS, features)):
        estimator.fit(x[:rows], y[:rows])
        case["Predictions"] = estimator.predict(x[rows:]).tolist()
        if case["Kind"] == "logistic":
            case["Chances"] = estimator.predict_proba(x[rows:])[0].tolist()
        if hasattr(estimator, "coef_") and classes < 3:
            case["Weights"] = np.append(estimator.intercept_, estimator.coef_).tolist()
        if case["Kind"] != "tree":  # small trees tie, and break ties at random
            scoring = "accuracy" if classes else "neg_mean_squared_error"
            scores = cross_validate(
                in_folds, x[:rows], y[:rows], cv=KFold(FOLDS), scoring=scoring, return_train_score=True
            )
            case["Folds"] = (bool(classes) - scores["test_score"]).tolist()
            case["Train"] = bool(classes) - scores["train_score"].mean()
        cases.append(case)
    return {"X": x.tolist(), "Y": y.tolist(), "Classes": classes, "Cases": cases}


if __name__ == "__main__":
    problems = [problem(0, 80, 6, 0), problem(1, 16, 130, 0), problem(2, 80, 5, 2), problem(3, 80, 5, 3)]
    lines = [json.dumps(one, separators=(",", ":")) for one in problems]
    Path("scikit.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
