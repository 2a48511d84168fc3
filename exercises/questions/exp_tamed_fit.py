"""Shows a polynomial of high order that chases noise, and a small λ that tames it."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment

from ..shared.experiments import (
    errors_at_best_lambda,
    exercises,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    ridge = draw.convention.ridge
    return {
        **setting(draw),
        # None of these is in the table, so the plot favours no row of it.
        "shown": lambdas(ridge, 12, [1e-8, 0.05, 20]),
        "lams": lambdas(ridge, 12, [0.003, 0.03, 0.1, 0.3, 3]),
    }


def sample(data: Any, which: int, rows: int) -> tuple[Array, Array]:
    random = np.random.RandomState([data.seed, which])
    x = np.linspace(-0.95, 0.95, rows) + random.uniform(-0.05, 0.05, rows)
    return x, np.sin(2.5 * x) + 0.3 * random.randn(rows)


def plot(my: Any, data: Any, figure: Figure) -> None:
    (x, y), grid = sample(data, 0, 12), np.linspace(-1, 1, 61)
    X, X_grid = (with_ones(my.poly_features(at, 10), data) for at in (x, grid))
    for lam in data.shown:
        figure.panel(f"λ = {lam:g}", "x", "y", y_limits=(-2.2, 2.2))
        figure.points(x, y, "data")
        figure.guide(grid, np.sin(2.5 * grid), "target")
        figure.curve(grid, X_grid @ my.ridge(X, y, lam), "fit of order 10")


def measure(my: Any, data: Any) -> dict[str, Any]:
    (x, y), (x_new, y_new) = sample(data, 1, 12), sample(data, 2, 40)
    X, X_new = (with_ones(my.poly_features(at, 10), data) for at in (x, x_new))
    fits = [my.ridge(X, y, lam) for lam in data.lams]
    return {
        "lam": data.lams,
        "on the 12 fitted": [np.mean((X @ w - y) ** 2) for w in fits],
        "on 40 new": [np.mean((X_new @ w - y_new) ** 2) for w in fits],
    }


def ask(table: Table) -> dict[str, Any] | None:
    return errors_at_best_lambda(table, fitted_rows=12, new_rows=40)


exercise = experiment(
    "exp_tamed_fit",
    generate,
    calls=exercises("poly_features", "ridge"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, sample],
    title="Experiment: a wild fit, tamed",
    statement=r"""
        Your `poly_features` and `ridge` fit 12 noisy points with a polynomial of order 10, under
        almost no $\lambda$, a little, and far too much. Look at what each fit does between the
        points.

        The table repeats this on 12 other points. For each $\lambda$ it gives the mean squared
        error on those points, and on 40 new ones. Go by the table alone, and take the $\lambda$
        that predicts best, however narrowly. What is its training error, and what is its error on
        new points?
    """,
    working=r"""
        Training error only rises with $\lambda$, so it cannot choose. The error on new points is
        least at $\lambda = {{ lam }}$, where it is ${{ answer[1].value }}$ and the training error
        is ${{ answer[0].value }}$.
    """,
)
