"""Times bvt's main work beside scikit-learn, mlxtend, glmnet, NumPy and pandas. Arguments pick measurements.

The peers do not standardise inside folds, so bvt's learners are Unscaled where the numbers must match.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from contest import Array, Contest, correlated, friedman, run, timed
from mlxtend.evaluate import bias_variance_decomp
from sklearn.linear_model import LassoCV, LinearRegression, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor


def batched_decomposition(x: Array, y: Array) -> Array:
    """Returns bias² and variance of degrees 1 to 15 from one QR factorisation of each round's sample."""
    grid = (np.arange(200) + 0.5) / 100 - 1
    r = np.linalg.qr(np.dstack([np.polynomial.legendre.legvander(x, 15), y]), mode="r")
    weights = np.cumsum(np.linalg.inv(r[:, :16, :16]) * r[:, None, :16, 16], axis=2)[:, :, 1:]
    predictions = weights.transpose(0, 2, 1).reshape(-1, 16) @ np.polynomial.legendre.legvander(grid, 15).T
    predictions = predictions.reshape(len(x), 15, len(grid))
    variance = predictions.var(axis=0, ddof=1).mean(axis=1)
    bias2 = ((predictions.mean(axis=0) - np.sin(np.pi * grid)) ** 2).mean(axis=1) - variance / len(x)
    return np.column_stack([bias2, variance])


def degrees(contest: Contest) -> None:
    def draw_and_decompose() -> Array:
        rng = np.random.default_rng(0)
        x = rng.uniform(-1, 1, (200, 100))
        return batched_decomposition(x, np.sin(np.pi * x) + 0.3 * rng.standard_normal(x.shape))

    ours = contest.bvt("degrees")
    work = "decompose degrees 1-15, 200 rounds, 100 training and 200 test points"
    contest.row(work, ours, {"batched NumPy": timed(draw_and_decompose)}, None)
    x, y = contest.bvt("samples")[1].reshape(200, 2, 100).transpose(1, 0, 2)
    contest.agree("NumPy on bvt's samples", ours[1], batched_decomposition(x, y).ravel(), 1e-7)


def lasso(contest: Contest, rows: int, features: int) -> None:
    """Each contestant validates every penalty and refits. The peers stop at their default tolerances."""
    x, y = correlated(rows, features)
    largest = np.max(np.abs(x.T @ (y - y.mean()))) / rows
    alphas = largest * np.geomspace(1, 1e-3 if rows > features else 1e-2, 100)
    contest.save(x=x, y=y, penalties=2 * 0.9 * rows * alphas, alphas=alphas)

    def scikit(jobs: int, tol: float = 1e-4) -> Array:
        return LassoCV(alphas=alphas, cv=10, n_jobs=jobs, tol=tol, max_iter=100_000).fit(x, y).mse_path_.mean(axis=1)

    ours = contest.bvt("lasso-curve")
    peers = {
        "scikit-learn": min((timed(partial(scikit, jobs)) for jobs in (1, -1)), key=lambda result: result[0]),
        "glmnet": contest.program("Rscript", Path(__file__).resolve().with_name("glmnet.R")),
    }
    contest.row(f"lasso, 100 penalties, 10 folds, {rows:,}×{features:,}", ours, peers, 5e-3)
    if rows > features:  # on wide data this would take minutes
        contest.agree("scikit-learn run to convergence", ours[1], scikit(1, tol=1e-10), 1e-6)


def ridge(contest: Contest) -> None:
    x, y = correlated(20_000, 200)
    alphas = np.geomspace(1e-2, 1e4, 50)
    contest.save(x=x, y=y, penalties=alphas)
    peer = timed(lambda: RidgeCV(alphas=alphas, store_cv_results=True).fit(x, y).cv_results_.mean(axis=0))
    work = "ridge, leave-one-out, 50 penalties, 20,000×200"
    contest.row(work, contest.bvt("ridge-curve"), {"scikit-learn": peer}, 1e-9)
    # No peer does this. The row shows what the default costs; it is another model, so the errors are only close.
    contest.row("the same, standardising in each fold", contest.bvt("ridge-curve-scaled"), {"scikit-learn": peer}, 0.01)


def least_squares(contest: Contest) -> None:
    x, y = correlated(1_000_000, 20)
    contest.save(x=x, y=y)
    peers = {
        "scikit-learn": timed(lambda: LinearRegression(tol=0).fit(x, y).coef_),
        "NumPy": timed(lambda: np.linalg.lstsq(x - x.mean(axis=0), y - y.mean())[0]),
    }
    contest.row("least squares, 1,000,000×20", contest.bvt("least-squares"), peers, 1e-10)


def bootstrap(contest: Contest, job: str, name: str, estimator: object) -> None:
    """The contestants draw different samples, so they agree only to within sampling error."""
    x, y = friedman(3000)
    contest.save(x=x[:2000], y=y[:2000], test_x=x[2000:], test_y=y[2000:])
    peer = timed(
        lambda: bias_variance_decomp(estimator, x[:2000], y[:2000], x[2000:], y[2000:], "mse", 200, random_seed=0)
    )
    work = f"decompose {name}, 200 rounds, 2,000×10, 1,000 test points"
    contest.row(work, contest.bvt(job), {"mlxtend": peer}, 0.03)


def csv(contest: Contest) -> None:
    rng, rows, path = np.random.default_rng(0), 1_215_000, contest.folder / "table.csv"
    table = pd.DataFrame(rng.normal(50, 20, (rows, 8)).round(5), columns=[f"x{j}" for j in range(8)])
    table["count"] = rng.integers(0, 10_000, rows)
    table["colour"] = rng.choice(["red", "green", "blue", "light grey"], rows)
    table.to_csv(path, index=False)
    peer = timed(lambda: pd.read_csv(path)["x7"].sum())
    contest.row(f"read a {path.stat().st_size / 1e6:.0f} MB CSV", contest.bvt("csv"), {"pandas": peer}, 1e-12)


if __name__ == "__main__":
    nearest = KNeighborsRegressor(algorithm="brute", n_jobs=-1)  # twice as fast here as its default
    run(
        {
            "degrees": degrees,
            "lasso": partial(lasso, rows=1000, features=100),
            "lasso-tall": partial(lasso, rows=20_000, features=200),
            "lasso-wide": partial(lasso, rows=200, features=2000),
            "ridge": ridge,
            "least-squares": least_squares,
            "tree": partial(bootstrap, job="decompose-tree", name="a full tree", estimator=DecisionTreeRegressor()),
            "knn": partial(bootstrap, job="decompose-knn", name="5-NN", estimator=nearest),
            "csv": csv,
        }
    )
