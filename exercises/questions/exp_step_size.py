"""Shows how the step size decides whether proximal gradient creeps, converges or overshoots."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.experiments import (
    exercises,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    lasso = draw.convention.lasso
    return {
        **setting(draw),
        "lam": lambdas(lasso, 40, [8])[0],
        "loss_factor": lasso.loss.at(40),
    }


def distances(my: Any, data: Any, which: int, sizes: list[float], steps: list[int]) -> Array:
    """Return how far from the minimizer each step size, in units of 1/L, is after these steps."""
    random = np.random.RandomState([data.seed, which])
    X = with_ones(random.randn(40, 8), data)
    y = X @ (random.randn(9) * (np.arange(9) % 2)) + 0.5 * random.randn(40)
    best = my.lasso_cd(X, y, data.lam, 1e-7)
    L = 2 * data.loss_factor * np.linalg.norm(X, 2) ** 2
    ends = [[my.lasso_ista(np.zeros(9), X, y, data.lam, s / L, n) for n in steps] for s in sizes]
    return np.asarray(np.linalg.norm(np.array(ends) - best, axis=2))


def plot(my: Any, data: Any, figure: Figure) -> None:
    sizes, steps = [0.1, 1.0, 3.0], [0, 1, 2, 4, 8, 12, 16]
    figure.panel("Proximal gradient", "steps", "distance from the minimizer", log="y")
    for size, curve in zip(sizes, distances(my, data, 0, sizes, steps)):
        figure.curve(steps, curve, f"lr = {size:g}/L")


def measure(my: Any, data: Any) -> dict[str, Any]:
    sizes = [0.1, 0.3, 1.0, 3.0]
    start, end = distances(my, data, 1, sizes, [0, 4]).T
    return {"lr times L": sizes, "at the start": start, "after 4 steps": end}


def ask(table: Table) -> dict[str, Any] | None:
    start, end = table["at the start"][0], table["after 4 steps"]
    if end.min() < 0.005 or end.min() > 0.9 * start:
        return None
    inverted = Wrong("inverted", "Divide the first distance by the last.", end.min() / start)
    timid = Wrong("smallest-step", "The smallest step is safe, but slow.", start / end[0])
    return {
        "size": table["lr times L"][end.argmin()],
        "answer": reading(start / end.min(), [inverted, timid]),
    }


exercise = experiment(
    "exp_step_size",
    generate,
    calls=exercises("lasso_cd", "lasso_ista"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, distances],
    title="Experiment: two solvers, one answer",
    statement=r"""
        Your `lasso_cd` finds the minimizer, and your `lasso_ista` sets out for it from zero with
        three values of `lr`. They are given in units of $1/L$, where $L$ is the largest curvature
        of the objective's squared-error term. A short step creeps, and a long one can overshoot. If
        the steps shrink as they go, `lr` is only the first, and a run that overshoots may recover
        and even win. What does each of your three runs do?

        The table gives the distance from the minimizer on another problem. With the best of its
        values of `lr`, by what factor do 4 steps divide that distance?
    """,
    working=r"""
        The run with `lr` = ${{ size }}/L$ comes nearest. The distance at the start is
        ${{ answer.value }}$ times the distance after 4 steps.
    """,
)
