"""Shows that the lasso finds the few weights that matter, where ridge keeps them all."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.experiments import (
    exercises,
    feature_weights,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    course = draw.convention
    return {
        **setting(draw),
        "lasso_lams": lambdas(course.lasso, 30, [2, 8, 30]),
        "ridge_lams": lambdas(course.ridge, 30, [0.5, 3, 20]),
    }


def problem(data: Any, which: int) -> tuple[Array, Array, Array]:
    """Return X, y and the true weights, of which only 3 of 16 are not zero."""
    random = np.random.RandomState([data.seed, which])
    features, truth = random.randn(30, 16), np.zeros(16)
    truth[random.permutation(16)[:3]] = random.uniform(0.8, 2, 3) * [1, -1, 1]
    return with_ones(features, data), features @ truth + 0.7 * random.randn(30), truth


def plot(my: Any, data: Any, figure: Figure) -> None:
    X, y, truth = problem(data, 0)
    fits = {
        "Ridge": my.ridge(X, y, data.ridge_lams[1]),
        "Lasso": my.lasso_cd(X, y, data.lasso_lams[1], 1e-5),
    }
    for name, w in fits.items():
        figure.panel(name, "feature", "weight", y_limits=(-2.3, 2.3))
        figure.points(np.arange(1, 17), truth, "true weights")
        figure.curve(np.arange(1, 17), feature_weights(w, data), "fitted weights")


def measure(my: Any, data: Any) -> dict[str, Any]:
    X, y, truth = problem(data, 1)
    fits = {
        "ridge": [my.ridge(X, y, lam) for lam in data.ridge_lams],
        "lasso": [my.lasso_cd(X, y, lam, 1e-5) for lam in data.lasso_lams],
    }
    table: dict[str, Any] = {"penalty": ["weak", "medium", "strong"]}
    for name, W in fits.items():
        table[name] = np.linalg.norm(feature_weights(np.array(W), data) - truth, axis=1)
    return table


def ask(table: Table) -> dict[str, Any] | None:
    ridge, lasso = table["ridge"].min(), table["lasso"].min()
    if ridge < 1.2 * lasso:
        return None
    inverted = Wrong("inverted", "Divide ridge's distance by the lasso's.", lasso / ridge)
    return {
        "ridge": ridge,
        "answer": [reading(lasso, name="distance"), reading(ridge / lasso, [inverted], "ratio")],
    }


exercise = experiment(
    "exp_recovery",
    generate,
    calls=exercises("ridge", "lasso_cd"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, feature_weights, problem],
    title="Experiment: finding three needles",
    statement=r"""
        Of 16 features only 3 matter, and there are just 30 noisy rows. Your `ridge` and your
        `lasso_cd` each estimate the weights. Look at what they give the other 13.

        The table is for another such problem. It gives the distance from the fitted weights to the
        true ones, under three penalties. Give each method its best penalty. How near does the
        better method come, and how many times as far off is the other?
    """,
    working=r"""
        The lasso comes within ${{ answer[0].value }}$ and ridge within ${{ ridge }}$, which is
        ${{ answer[1].value }}$ times as far.
    """,
)
