"""Shows the learning curves of a model with high bias and of one with high variance."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.experiments import (
    exercises,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    lam = lambdas(draw.convention.ridge, 20, [0.02])[0]
    return {
        **setting(draw),
        "lam": lam,
        "sigma": draw.number(0.25, 0.45),
        "bend": draw.number(0.7, 1.4),
    }


def curves(my: Any, data: Any, order: int, which: int) -> Any:
    """Return the learning curve of a polynomial on 40 training and 100 validation points."""
    random = np.random.RandomState([data.seed, which])
    x = random.uniform(-1, 1, 140)
    y = data.bend * np.cos(3 * x) + x + data.sigma * random.randn(140)
    # Chebyshev polynomials: like powers of x, but they keep the fits well conditioned.
    X = with_ones(np.cos(np.arccos(x)[:, None] * np.arange(1, order + 1)), data)
    return my.learning_curve(X[:40], y[:40], X[40:], y[40:], data.lam)


def plot(my: Any, data: Any, figure: Figure) -> None:
    for order, title in ((1, "A line"), (8, "A polynomial of order 8")):
        train, val = curves(my, data, order, 0)
        figure.panel(title, "training points", "error", y_limits=(0, 1.5 * data.bend))
        figure.curve(np.arange(1, 41), train, "training")
        figure.curve(np.arange(1, 41), val, "validation")


def measure(my: Any, data: Any) -> dict[str, Any]:
    rows = np.array([10, 20, 40])
    table: dict[str, Any] = {"points": rows}
    for order, name in ((1, "line"), (8, "order 8")):
        train, val = curves(my, data, order, 1)
        table |= {f"{name}: train": train[rows - 1], f"{name}: val": val[rows - 1]}
    return table


def ask(table: Table) -> dict[str, Any] | None:
    line, curve = table["line: val"], table["order 8: val"]
    gap = curve - table["order 8: train"]
    if gap[-1] < 0.1 * curve[-1] or line[-1] < 1.5 * curve[-1]:
        return None
    swapped = "High bias is the line's trouble, and high variance the polynomial's."
    wrong_error = [
        Wrong("models-swapped", swapped, curve[-1]),
        Wrong("training-error", "This is a training error.", table["line: train"][-1]),
    ]
    wrong_gap = [Wrong("models-swapped", swapped, line[-1] - table["line: train"][-1])]
    return {
        "answer": [reading(line[-1], wrong_error, "error"), reading(gap[-1], wrong_gap, "gap")],
    }


exercise = experiment(
    "exp_learning_curves",
    generate,
    calls=exercises("learning_curve"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, curves],
    title="Experiment: would more data help?",
    statement=r"""
        Your `learning_curve` runs on a curved target, for a line and for a polynomial of order 8. A
        model with *high bias* is too simple: both of its errors stay high, however many points it
        gets. One with *high variance* follows the noise: with few points, its training error is far
        below its validation error. More data closes that gap, so by 40 points it may be no wider
        than the other model's. Tell the two apart by their whole curves.

        The table repeats this on other points. With 40 training points, what is the validation
        error of the model with high bias? And for the model with high variance, what gap is left,
        as validation error minus training error?
    """,
    working=r"""
        The line has high bias: its validation error stays at ${{ answer[0].value }}$. The
        polynomial has high variance, and at 40 points its gap is down to ${{ answer[1].value }}$.
    """,
)
