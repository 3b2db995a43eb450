"""Writes validation.json: seeded problems and scikit-learn's answers, for validate_scikit_test.go.

Run it from this folder, with scikit-learn 1.9 installed: python validation.py
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats
from sklearn import metrics
from sklearn import model_selection as selection
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.inspection import partial_dependence
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Answers = dict[str, Any]
ROWS = 83
NUMBER_SCORERS = {
    "mean squared error": "neg_mean_squared_error",
    "root mean squared error": "neg_root_mean_squared_error",
    "mean absolute error": "neg_mean_absolute_error",
    "R²": "r2",
}
CLASS_SCORERS = {
    "accuracy": "accuracy",
    "balanced accuracy": "balanced_accuracy",
    "precision": "precision",
    "recall": "recall",
    "F1": "f1",
    "AUC": "roc_auc",
    "average precision": "average_precision",
    "log loss": "neg_log_loss",
    "Brier score": "neg_brier_score",
}


def class_metrics(seed: int, classes: int, occurring: int) -> Answers:
    """Probabilities are in tenths, so they tie and can be 0. Classes past occurring are only predicted."""
    rng = np.random.default_rng(seed)
    y = rng.integers(occurring, size=ROWS)
    p = np.array([rng.multinomial(10, rng.dirichlet(1 + np.eye(classes)[c])) for c in y]) / 10
    said, labels = p.argmax(axis=1), np.arange(classes)
    scored = [1] if classes == 2 else list(range(occurring))
    scores = {
        "accuracy": metrics.accuracy_score(y, said),
        "error rate": metrics.zero_one_loss(y, said),
        "balanced accuracy": metrics.balanced_accuracy_score(y, said),
        "log loss": metrics.log_loss(y, p, labels=labels),
        "Brier score": metrics.brier_score_loss(y, p, labels=labels),
    }
    for name, by_chance in {"AUC": metrics.roc_auc_score, "average precision": metrics.average_precision_score}.items():
        scores[name] = np.mean([by_chance(y == c, p[:, c]) for c in scored])
        scores[name + " of a"] = by_chance(y == 0, p[:, 0])
    if classes == occurring > 2:
        scores["AUC"] = metrics.roc_auc_score(y, p, multi_class="ovr")
    by_label = {"precision": metrics.precision_score, "recall": metrics.recall_score, "F1": metrics.f1_score}
    for name, score in by_label.items():
        scores[name] = score(y, said, average="binary" if classes == 2 else "macro", zero_division=0)
        scores[name + " of a"] = score(y == 0, said == 0)
    given = {"Classes": list("abcd"[:classes]), "Actual": y, "Predicted": said, "Probabilities": p}
    return {"Given": given, "Scores": scores, "Confusion": metrics.confusion_matrix(y, said)}


def number_metrics() -> Answers:
    rng = np.random.default_rng(3)
    y = rng.lognormal(12, 0.4, ROWS).round()
    said = (y * rng.lognormal(0, 0.2, ROWS)).round()
    scores = {
        "mean squared error": metrics.mean_squared_error(y, said),
        "root mean squared error": metrics.root_mean_squared_error(y, said),
        "mean absolute error": metrics.mean_absolute_error(y, said),
        "R²": metrics.r2_score(y, said),
    }
    return {"Given": {"Actual": y, "Predicted": said}, "Scores": scores}


def fold_scores(estimator: Any, x: Any, y: Any, folds: Any, scorer: str = "neg_mean_squared_error") -> Any:
    scores = selection.cross_val_score(estimator, x, y, cv=folds, scoring=scorer, error_score="raise")
    return -scores if scorer.startswith("neg_") else scores


def splitters(x: Any, y: Any, labels: Any, groups: Any) -> Answers:
    """A fold's error depends on both its training and its held-out rows."""
    by_name = {
        "ordered": selection.KFold(7),
        "stratified": list(selection.StratifiedKFold(6).split(x, labels)),
        "leave-one-out": selection.LeaveOneOut(),
        "hold-out": [selection.train_test_split(np.arange(ROWS), test_size=0.25, shuffle=False)],
        "groups": list(selection.GroupKFold(4).split(x, y, groups)),
        "forward": selection.TimeSeriesSplit(),
        "forward with limits": selection.TimeSeriesSplit(4, test_size=9, gap=3, max_train_size=50),
    }
    knn = KNeighborsClassifier(5)
    return {
        name: {"Numbers": fold_scores(Ridge(2), x, y, cv), "Classes": fold_scores(knn, x, labels, cv, "accuracy")}
        for name, cv in by_name.items()
    }


def comparison(first: Any, second: Any) -> list[float]:
    """The corrected test of scikit-learn's example "Statistical comparison of models using grid search"."""
    differences, folds = first - second, len(first)
    se = np.sqrt(differences.var(ddof=1) * (1 / folds + 1 / (folds - 1)))
    t = stats.t(folds - 1)
    mean = differences.mean()
    return [mean, se, mean - t.ppf(0.975) * se, mean + t.ppf(0.975) * se, 2 * t.sf(abs(mean) / se)]


def experiments() -> Answers:
    rng = np.random.default_rng(4)
    x = (rng.standard_normal((ROWS, 4)) * [1, 2, 5, 1]).round(5)
    y = (20 + x @ [2, -1, 0.2, 0] + x[:, 0] * x[:, 1] + rng.standard_normal(ROWS)).round(3)
    labels = (y + 3 * rng.standard_normal(ROWS) > 20).astype(int)
    labels[0] = 0  # StratifiedKFold takes the classes in the order in which they appear
    groups = np.array(list("abcdefghijklmnopq"))[rng.integers(17, size=ROWS)]
    gaps = np.argwhere(rng.random(x.shape) < [0.2, 0, 0.15, 0])
    holed = x.copy()
    holed[tuple(gaps.T)] = np.nan

    folds, knn, near = selection.KFold(4), KNeighborsClassifier(5), KNeighborsRegressor(5)
    scores = {name: fold_scores(Ridge(2), x, y, folds, scorer) for name, scorer in NUMBER_SCORERS.items()}
    scores |= {name: fold_scores(knn, x, labels, folds, scorer) for name, scorer in CLASS_SCORERS.items()}
    marked = SimpleImputer(strategy="median", add_indicator=True)
    tuned = selection.GridSearchCV(
        near, {"n_neighbors": [1, 3, 5, 9, 15]}, cv=selection.KFold(3), scoring="neg_mean_absolute_error"
    )
    learners = {
        "impute, scale": make_pipeline(marked, StandardScaler(), near),
        "most frequent": make_pipeline(SimpleImputer(strategy="most_frequent"), Ridge(2)),
        "strongest": make_pipeline(SimpleImputer(strategy="median"), SelectKBest(f_regression, k=2), near),
        "log target": TransformedTargetRegressor(make_pipeline(marked, Ridge(2)), func=np.log, inverse_func=np.exp),
        "tuned": make_pipeline(SimpleImputer(strategy="median"), tuned),
    }
    at = {1: np.array([-2.0, 0.0, 1.5])}
    return {
        "X": x,
        "Y": y,
        "Labels": labels,
        "Groups": groups,
        "Gaps": gaps,
        "Splitters": splitters(x, y, labels, groups),
        "FoldScores": scores,
        "Prepared": {name: fold_scores(learner, holed, y, folds) for name, learner in learners.items()},
        "OutOfFold": selection.cross_val_predict(knn, x, labels, cv=folds, method="predict_proba")[:, 1],
        "Comparison": comparison(fold_scores(Ridge(2), x, y, folds), fold_scores(near, x, y, folds)),
        "Dependence": partial_dependence(near.fit(x, y), x, [1], custom_values=at)["average"][0],
    }


if __name__ == "__main__":
    cases = [class_metrics(0, 2, 2), class_metrics(1, 3, 3), class_metrics(2, 4, 3), number_metrics()]
    answers = {"Metrics": cases} | experiments()
    lines = [
        f'"{name}":' + json.dumps(part, separators=(",", ":"), default=lambda array: array.tolist())
        for name, part in answers.items()
    ]
    Path("validation.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
