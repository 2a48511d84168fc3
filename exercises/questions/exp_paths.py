"""Shows the ridge and lasso paths on real data."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.data_sets import DIABETES_CREDIT, PACKAGES, diabetes
from ..shared.experiments import (
    exercises,
    feature_weights,
    lambdas,
    patients,
    sampled_rows,
    with_ones,
)

# Two of the blood tests nearly repeat others, which would make coordinate descent crawl.
_COLUMNS = [0, 1, 2, 3, 4, 6, 8, 9, 10]


def generate(draw: Draw) -> dict[str, Any]:
    return {
        "ones": draw.convention.ones,
        "patients": np.round(sampled_rows(draw, diabetes(), 80)[:, _COLUMNS], 1),
        "names": ["age", "sex", "BMI", "pressure", "cholesterol", "HDL", "triglyceride", "sugar"],
        "row_order": draw.convention.choice("path_start").rule,
        "ridge_lams": lambdas(draw.convention.ridge, 50, np.logspace(3.5, -0.5, 12)),
    }


def plot(my: Any, data: Any, figure: Figure) -> None:
    X, y = (values[:50] for values in patients(data, 50))
    figure.panel("Ridge shrinks", "λ", "weight", log="x")
    W = np.array([my.ridge(X, y, lam) for lam in data.ridge_lams])
    figure.curve(data.ridge_lams, feature_weights(W, data))
    figure.panel("The lasso selects", "λ", "weight", log="x")
    lams = my.lasso_lambda_max(X, y) * np.logspace(0.15, -1.8, 14)
    W = my.lasso_path(X, y, lams.tolist(), 1e-4)[:: data.row_order]
    for name, weights in zip(data.names.tolist(), feature_weights(W, data).T):
        figure.curve(lams, weights, name)


def measure(my: Any, data: Any) -> dict[str, Any]:
    X, y = patients(data, 50)
    lams = my.lasso_lambda_max(X[:50], y[:50]) * np.array([0.8, 0.5, 0.3, 0.15, 0.05])
    W = my.lasso_path(X[:50], y[:50], lams.tolist(), 1e-5)[:: data.row_order]
    sizes = np.abs(feature_weights(W, data))
    return {
        "lam": lams,
        "features used": (sizes > 0.001).sum(axis=1),
        "least weight used": np.where(sizes > 0.001, sizes, np.inf).min(axis=1),
        "validation error": ((W @ X[50:].T - y[50:]) ** 2).mean(axis=1),
    }


def ask(table: Table) -> dict[str, Any] | None:
    errors, affordable = table["validation error"], table["features used"] <= 3
    # A weight that is about to vanish might be counted by one solver and not by another.
    if not affordable.any() or table["least weight used"].min() < 0.003:
        return None
    best, wrong = errors[affordable].min(), []
    if errors.min() < 0.94 * best:
        wrong = [Wrong("too-many", "That model needs more than three features.", errors.min())]
    return {"answer": reading(best, wrong)}


exercise = experiment(
    "exp_paths",
    generate,
    calls=exercises("ridge", "lasso_lambda_max", "lasso_path"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, feature_weights, patients],
    packages=PACKAGES,
    title="Experiment: ridge and lasso paths",
    statement=r"""
        Eight measurements of a patient with diabetes should predict how far the disease has
        advanced a year later. Your functions trace each weight against $\lambda$, on your own 50
        patients. Read both panels from right to left: which measurement does the lasso take first?

        The table gives five lasso models, with their mean squared error on 30 other patients. A
        feature counts as used if its $|w_j|$ is above 0.001, and "least weight used" is the
        smallest such $|w_j|$: it shows how near the model is to dropping a feature. A clinic can
        afford at most three measurements. What is the error of the best model that it can use?

        """
    + DIABETES_CREDIT,
    working=r"""
        Among the rows with at most three features, the least validation error is
        ${{ answer.value }}$.
    """,
)
