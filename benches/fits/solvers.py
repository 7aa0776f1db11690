"""The ways in which scikit-learn and pandas can do each task, likeliest to win first."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn import linear_model as linear
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as Lda
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as Qda
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB

Array = npt.NDArray[np.float64]
Targets = npt.NDArray[np.float64 | np.int64]
# scikit-learn publishes no types.
Estimator = Any

STEPS = 10_000


class Problem:
    def __init__(self, folder: str, rows: int, largest_lambda: float) -> None:
        self.folder = Path(folder)
        self.t = np.fromfile(self.folder / "t", "<f8")
        self.x = self.matrix("x")
        self.classes = np.fromfile(self.folder / "classes", "<f8").astype(int)
        # scikit-learn's lasso divides the squared error by N.
        self.largest_alpha = largest_lambda / rows

    def matrix(self, name: str) -> Array:
        return np.fromfile(self.folder / name, "<f8").reshape(-1, len(self.t)).T


@dataclass
class Solver:
    name: str
    x: Array
    run: Callable[[Array, float], Any]
    """What is timed, given `x` and a tolerance."""
    answer: Callable[[Any], Any] = np.asarray
    is_iterative: bool = False


def fit(
    name: str,
    model: Estimator,
    x: Array,
    y: Targets | None,
    answer: Callable[[Estimator, Array], Array],
) -> Solver:
    """A model whose `max_iter` is `STEPS` is iterative."""
    is_iterative = getattr(model, "max_iter", None) == STEPS

    def run(x: Array, tol: float) -> object:
        if is_iterative:
            model.tol = tol
        return model.fit(x, y)

    return Solver(name, x, run, lambda model: answer(model, x[:50]), is_iterative)


def regressors(x: Array, t: Array, models: dict[str, Estimator]) -> list[Solver]:
    return [fit(name, m, x, t, lambda m, x: m.predict(x)) for name, m in models.items()]


def classifiers(x: Array, y: Targets, models: dict[str, Estimator]) -> list[Solver]:
    return [fit(name, m, x, y, lambda m, x: m.predict_proba(x)) for name, m in models.items()]


def logistic(x: Array, y: Targets) -> list[Solver]:
    names = ["lbfgs", "newton-cg"]
    # Beyond this, factorising the Hessian takes minutes.
    if x.shape[1] * len(np.unique(y)) <= 2000:
        names.insert(0, "newton-cholesky")
    models = {name: linear.LogisticRegression(solver=name, max_iter=STEPS) for name in names}
    return classifiers(x, y, models)


def prediction(
    x: Array, method: Callable[[Array], Array], answer: Callable[[Any], Any] = np.asarray
) -> list[Solver]:
    return [Solver("", x, lambda x, _: method(x), answer)]


def cross_validation(
    p: Problem, model: Estimator, y: Targets, scoring: str, best: float
) -> list[Solver]:
    folds = PredefinedSplit(np.fromfile(p.folder / "folds", np.uint8))

    def run(x: Array, _: float) -> object:
        return cross_val_score(model, x, y, cv=folds, scoring=scoring)

    return [Solver("", p.x, run, lambda scores: best - scores)]


def lasso_path(p: Problem) -> list[Solver]:
    alphas = p.largest_alpha * np.logspace(0, -3, 100)

    def run(x: Array, tol: float) -> object:
        x, t = x - x.mean(axis=0), p.t - p.t.mean()
        return linear.lasso_path(x, t, alphas=alphas, tol=tol, max_iter=STEPS)[1]

    return [Solver("", p.x, run, lambda w: (p.x[:50] - p.x.mean(axis=0)) @ w + p.t.mean(), True)]


def solvers(task: str, p: Problem) -> list[Solver]:
    x, t, y = p.x, p.t, p.classes
    match task:
        case "least-squares":
            normal, qr = linear.Ridge(0, solver="cholesky"), linear.LinearRegression()
            return regressors(x, t, {"Ridge(0)": normal, "LinearRegression": qr})
        case "ridge":
            direct = {"cholesky": linear.Ridge(solver="cholesky")}
            by_steps = {s: linear.Ridge(solver=s, max_iter=STEPS) for s in ["lsqr", "sparse_cg"]}
            return regressors(x, t, direct | by_steps)
        case "lasso":
            alpha = p.largest_alpha / 100
            gram, plain = (linear.Lasso(alpha, precompute=g, max_iter=STEPS) for g in (True, False))
            lars = linear.LassoLars(alpha, max_iter=STEPS + 1)
            return regressors(x, t, {"precompute": gram, "descent": plain, "LARS": lars})
        case "bayesian":
            flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0.0)
            # The evidence can have two maxima, and scikit-learn climbs the one nearest its start.
            starts = {"": None, "from a weak prior": 1e-8, "from a strong prior": 1e4}
            models = {
                name: linear.BayesianRidge(
                    fit_intercept=False, max_iter=STEPS, lambda_init=precision, **flat
                )
                for name, precision in starts.items()
            }
            return regressors(np.c_[np.ones(len(t)), x], t, models)
        case "ls-classifier":
            model = linear.Ridge(0, solver="cholesky")
            return regressors(x, np.eye(y.max() + 1)[y], {"Ridge(0)": model})
        case "lda":
            return classifiers(x, y, {s: Lda(solver=s) for s in ["lsqr", "eigen", "svd"]})
        case "qda":
            return classifiers(x, y, {s: Qda(solver=s, tol=0.0) for s in ["eigen", "svd"]})
        case "gaussian-nb":
            return classifiers(x, y, {"": GaussianNB(var_smoothing=0)})
        case "bernoulli-nb":
            return classifiers(p.matrix("bits"), y, {"": BernoulliNB(binarize=None)})
        case "logistic":
            return logistic(x, y % 2)
        case "softmax":
            return logistic(x, y)
        case "pca":
            scale = 1 - 1 / len(t)
            return [
                fit(s, PCA(svd_solver=s), x, None, lambda m, _: m.explained_variance_ * scale)
                for s in ["covariance_eigh", "full"]
            ]
        case "predict-ridge":
            return prediction(x, linear.Ridge().fit(x, t).predict)
        case "predict-lda":
            return prediction(x, Lda(solver="eigen").fit(x, y).predict_proba)
        case "predict-qda":
            return prediction(x, Qda(solver="eigen", tol=0.0).fit(x, y).predict_proba)
        case "predict-gaussian-nb":
            return prediction(x, GaussianNB(var_smoothing=0).fit(x, y).predict_proba)
        case "predict-softmax":
            model = linear.LogisticRegression(solver="newton-cg", tol=1e-9, max_iter=STEPS)
            return prediction(x, model.fit(x, y).predict_proba)
        case "pca-scores":
            pca = PCA(min(10, x.shape[1]), svd_solver="covariance_eigh")
            return prediction(x, pca.fit(x).transform, np.abs)
        case "cv-ridge":
            return cross_validation(p, linear.Ridge(), t, "neg_root_mean_squared_error", 0)
        case "cv-lda":
            return cross_validation(p, Lda(solver="lsqr"), y, "accuracy", 1)
        case "lasso-path":
            return lasso_path(p)
        case "csv":
            return [Solver("pandas", x, lambda *_: pd.read_csv(p.folder / "x.csv").to_numpy())]
        case _:
            raise ValueError(f"there is no task {task}")
