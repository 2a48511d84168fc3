"""Shows the boundary of a logistic classifier under three values of λ."""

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
    course = draw.convention
    return {
        **setting(draw),
        "labels": course.encode(np.array([False, True])),
        "shown": lambdas(course.logistic, 70, [1e-5, 0.05, 2]),
        "lams": lambdas(course.logistic, 40, [0.02, 0.1, 0.5, 5]),
    }


def sample(data: Any, which: int, rows: int) -> tuple[Array, Array]:
    """Return points, and labels that say whether each lies in a disc with a blurred edge."""
    random = np.random.RandomState([data.seed, which])
    x = random.uniform(-1, 1, (rows, 2))
    inside = np.hypot(*x.T) + 0.17 * random.randn(rows) < 0.78
    return x, data.labels[inside.astype(int)]


def monomials(x: Array, data: Any) -> Array:
    first, second = (np.vander(column, 7, increasing=True) for column in x.T)
    columns = [first[:, i - j] * second[:, j] for i in range(1, 7) for j in range(i + 1)]
    return with_ones(np.transpose(columns), data)


def plot(my: Any, data: Any, figure: Figure) -> None:
    (x, y), ticks = sample(data, 0, 70), np.linspace(-1.05, 1.05, 70)
    grid = monomials(np.reshape(np.meshgrid(ticks, ticks), (2, -1)).T, data)
    for lam in data.shown:
        w = my.logistic_optimum(monomials(x, data), y, lam)
        figure.panel(f"λ = {lam:g}", "x₁", "x₂")
        figure.points(*x[y > 0].T)
        figure.points(*x[y <= 0].T)
        figure.region(ticks, my.logistic_labels(w, grid))


def measure(my: Any, data: Any) -> dict[str, Any]:
    sets = [(monomials(x, data), y) for x, y in (sample(data, 1, 40), sample(data, 2, 60))]
    fits = [my.logistic_optimum(*sets[0], lam) for lam in data.lams]
    train, new = (
        [np.logaddexp(0, np.where(y > 0, -1, 1) * (X @ w)).mean() for w in fits] for X, y in sets
    )
    return {"lam": data.lams, "on the 40 fitted": train, "on 60 new": new}


def ask(table: Table) -> dict[str, Any] | None:
    return errors_at_best_lambda(table, fitted_rows=40, new_rows=60)


exercise = experiment(
    "exp_decision_boundary",
    generate,
    calls=exercises("logistic_optimum", "logistic_labels"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, sample, monomials],
    title="Experiment: a boundary under λ",
    statement=r"""
        A part passes inspection (black) if its two measurements lie in a disc, give or take some
        noise. Your `logistic_optimum` gets all their products up to degree 6, and your
        `logistic_labels` draws the boundary. Which panel would you trust with a new part?

        The table repeats this on 40 other parts. It gives the mean log loss, with no penalty, on
        those and on 60 new ones. Go by the table alone, and take the $\lambda$ that predicts best,
        however narrowly. What is its training loss, and what is its loss on new parts?
    """,
    working=r"""
        The loss on new parts is least at $\lambda = {{ lam }}$, where it is
        ${{ answer[1].value }}$ and the training loss is ${{ answer[0].value }}$.
    """,
)
