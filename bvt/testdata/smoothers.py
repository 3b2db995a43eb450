"""Writes smoothers.json: seeded problems and the answers of scikit-learn, SciPy and statsmodels.

Run it from this folder, with those installed: python smoothers.py
"""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.interpolate import BSpline, make_smoothing_spline
from scipy.linalg import null_space
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import SplineTransformer, StandardScaler
from statsmodels.api import OLS, add_constant

Array = Any
Smoother = Callable[[Array, Array, Array], Array]  # training rows, targets, and the points to predict
TEST_ROWS = 8


def natural(knots: int, x: Array, y: Array, at: Array) -> Array:
    """Least squares on those of scikit-learn's cubic splines that do not bend at the outer knots."""
    fitted, wanted = [], []
    for j in range(x.shape[1]):
        places = np.quantile(np.unique(x[:, j]), np.linspace(0, 1, knots))
        basis = SplineTransformer(knots=places[:, None], extrapolation="linear").fit(x[:, [j]])
        straight_ends = null_space(basis.bsplines_[0](places[[0, -1]], nu=2))
        fitted.append(basis.transform(x[:, [j]]) @ straight_ends)
        wanted.append(basis.transform(at[:, [j]]) @ straight_ends)
    return LinearRegression(tol=1e-12).fit(np.hstack(fitted), y).predict(np.hstack(wanted))


def curve(penalty: float, x: Array, y: Array) -> BSpline:
    """SciPy wants distinct values, so repeated ones become their mean, with more weight."""
    values, which, counts = np.unique(x, return_inverse=True, return_counts=True)
    return make_smoothing_spline(values, np.bincount(which, y) / counts, counts, penalty * np.ptp(x) ** 3)


def straight_beyond(spline: BSpline, at: Array) -> Array:
    inside = np.clip(at, spline.t[0], spline.t[-1])
    return spline(inside) + spline(inside, nu=1) * (at - inside)


def smoothing(penalty: float, x: Array, y: Array, at: Array) -> Array:
    """Solves directly for the targets of each feature's curve: y less the other curves."""
    n, width = x.shape
    hats = [np.column_stack([curve(penalty, column, unit)(column) for unit in np.eye(n)]) for column in x.T]
    system = np.block([[np.eye(n) if j == k else hats[k] for k in range(width)] for j in range(width)])
    targets = np.linalg.lstsq(system, np.tile(y, width), rcond=1e-9)[0]
    return sum(straight_beyond(curve(penalty, x[:, j], targets[j * n :][:n]), at[:, j]) for j in range(width))


def kernel(penalty: float, gamma: float, unscaled: bool, x: Array, y: Array, at: Array) -> Array:
    if not unscaled:
        scaler = StandardScaler().fit(x)
        x, at = scaler.transform(x), scaler.transform(at)
    return y.mean() + KernelRidge(alpha=penalty, kernel="rbf", gamma=gamma).fit(x, y - y.mean()).predict(at)


def smoothers() -> Iterator[tuple[dict[str, Any], Smoother]]:
    for knots in (3, 8):
        yield {"Natural": {"Knots": knots}}, partial(natural, knots)
    for penalty in (1e-4, 0.1):
        yield {"Smoothing": {"Lambda": penalty}}, partial(smoothing, penalty)
    for penalty, gamma, unscaled in [(1e-3, 2.0, False), (3.0, 0.1, False), (0.1, 0.5, True)]:
        settings = {"Lambda": penalty, "Gamma": gamma, "Unscaled": unscaled}
        yield {"Kernel": settings}, partial(kernel, penalty, gamma, unscaled)


def problem(seed: int, rows: int, features: int) -> dict[str, Any]:
    """Values repeat, and some test rows lie beyond the training rows."""
    rng = np.random.default_rng(seed)
    x = (2 * rng.standard_normal((rows, features)) + rng.standard_normal((rows, 1)) + 5).round(1)
    y = (np.sin(x).sum(axis=1) + 0.3 * rng.standard_normal(rows) + 4).round(3)
    at = rng.uniform(-3, 13, (TEST_ROWS, features)).round(3)
    cases = []
    for case, smoother in smoothers():
        case["Predictions"] = smoother(x, y, at).tolist()
        if features == 1 or "Smoothing" not in case:
            case["Freedom"] = sum(smoother(x, unit, x[[i]])[0] for i, unit in enumerate(np.eye(rows)))
        cases.append(case)
    line = OLS(y, add_constant(x)).fit()
    low, high = line.conf_int(0.1).T
    intervals = {"SE": line.bse, "Low": low, "High": high, "P": line.pvalues}
    return {
        "X": x.tolist(),
        "Y": y.tolist(),
        "At": at.tolist(),
        "Cases": cases,
        "Intervals": {name: values.tolist() for name, values in intervals.items()},
    }


if __name__ == "__main__":
    lines = [json.dumps(one, separators=(",", ":")) for one in (problem(0, 50, 1), problem(1, 110, 3))]
    Path("smoothers.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
