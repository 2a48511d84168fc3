"""Shows how λ trades variance for bias, on lines through two points of sin(πx)."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Number, Wrong

from ..shared.experiments import (
    exercises,
    is_clear_minimum,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    ridge = draw.convention.ridge
    return {
        **setting(draw),
        "shown": lambdas(ridge, 2, [1e-4, 0.003, 0.03, 0.1, 0.3, 1, 10]),
        "lams": lambdas(ridge, 3, [0.01, 0.1, 0.5, 5]),
    }


def lines(my: Any, data: Any, rows: int, lam: float, grid: Array) -> Array:
    """Return the line that is fitted to each of 30 training sets, as its values on the grid."""
    sets = np.random.RandomState([data.seed, rows]).uniform(-1, 1, (30, rows))
    designs = with_ones(sets.ravel(), data).reshape(30, rows, 2)
    fits = [my.ridge(X, y, lam) for X, y in zip(designs, np.sin(np.pi * sets))]
    return np.asarray(np.array(fits) @ with_ones(grid, data).T)


def plot(my: Any, data: Any, figure: Figure) -> None:
    grid = np.linspace(-1, 1, 31)
    target, fits = np.sin(np.pi * grid), [lines(my, data, 2, lam, grid) for lam in data.shown]
    for index in (0, 4):
        figure.panel(f"λ = {data.shown[index]:g}", "x", "y", y_limits=(-2.5, 2.5))
        figure.faint(grid, fits[index].T)
        figure.guide(grid, target, "sin(πx)")
        figure.curve(grid, fits[index].mean(axis=0), "average line")
    figure.panel("The trade", "λ", "squared error", log="x")
    terms = np.array([my.bias_variance_terms(fit, target, 0.0) for fit in fits])
    for values, label in zip(terms.T, ("bias²", "variance", "their sum")):
        figure.curve(data.shown, values, label)


def measure(my: Any, data: Any) -> dict[str, Any]:
    grid = np.linspace(-1, 1, 31)
    fits = [lines(my, data, 3, lam, grid) for lam in data.lams]
    terms = np.array([my.bias_variance_terms(fit, np.sin(np.pi * grid), 0.0) for fit in fits])
    return {"lam": data.lams, "bias^2": terms[:, 0], "variance": terms[:, 1]}


def ask(table: Table) -> dict[str, Any] | None:
    bias, variance = table["bias^2"], table["variance"]
    total = bias + variance
    if not is_clear_minimum(total):
        return None
    best, steadiest = total.argmin(), variance.argmin()
    steady = "The least variance comes with too much bias: their sum is what counts."
    wrong_variance = [Wrong("least-variance", steady, variance[steadiest])]
    wrong_total = [
        Wrong("least-variance", steady, total[steadiest]),
        Wrong("bias-alone", "The expected error is bias² plus variance.", bias[best]),
    ]
    return {
        "lam": table["lam"][best],
        "answer": [
            reading(variance[best], wrong_variance, "variance"),
            Number(total[best], wrong_total, 0.002, "error"),
        ],
    }


exercise = experiment(
    "exp_bias_variance",
    generate,
    calls=exercises("ridge", "bias_variance_terms"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, lines],
    title="Experiment: bias against variance",
    statement=r"""
        Your `ridge` fits a line to two points of $\sin(\pi x)$, with no noise, and does so for 30
        training sets. Each grey line is one fit. See how $\lambda$ draws the lines together, and
        what that does to their average.

        The table repeats this with training sets of three points. Take the $\lambda$ with the least
        expected squared error. What is its variance, and what is that error?
    """,
    working=r"""
        Without noise the expected error is the squared bias plus the variance. That sum is least at
        $\lambda = {{ lam }}$, where it is ${{ answer[1].value }}$ and the variance is
        ${{ answer[0].value }}$.
    """,
)
