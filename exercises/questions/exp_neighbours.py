"""Shows that k regularizes nearest neighbours as λ does a linear model."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment
from ridgemark.graders.questions.question import Number, Wrong

from ..shared.experiments import (
    exercises,
    setting,
)


def generate(draw: Draw) -> dict[str, Any]:
    return {"seed": setting(draw)["seed"], "blur": draw.number(0.25, 0.75)}


def sample(data: Any, which: int, rows: int, blur: float) -> tuple[Array, Array]:
    """Return points, and classes that say on which side of a blurred wave each lies."""
    random = np.random.RandomState([data.seed, which])
    x = random.uniform(-1, 1, (rows, 2))
    return x, (x[:, 1] + blur * random.randn(rows) > 0.5 * np.sin(3 * x[:, 0])).astype(int)


def plot(my: Any, data: Any, figure: Figure) -> None:
    (x, y), ticks = sample(data, 0, 50, 0.45), np.linspace(-1.05, 1.05, 36)
    grid = np.reshape(np.meshgrid(ticks, ticks), (2, -1)).T
    for k in (1, 11):
        figure.panel(f"k = {k}", "x₁", "x₂")
        figure.points(*x[y == 1].T)
        figure.points(*x[y == 0].T)
        figure.guide(ticks, 0.5 * np.sin(3 * ticks), "true boundary")
        figure.region(ticks, my.knn_classify(x, y, grid, k))


def measure(my: Any, data: Any) -> dict[str, Any]:
    sets, ks = (sample(data, 1, 40, data.blur), sample(data, 2, 200, data.blur)), [1, 5, 11, 35]
    train, new = ([np.sum(my.knn_classify(*sets[0], x, k) != y) for k in ks] for x, y in sets)
    return {"k": ks, "wrong of the 40 stored": train, "wrong of 200 new": new}


def ask(table: Table) -> dict[str, Any] | None:
    new = table["wrong of 200 new"]
    if new.min() == new[0]:
        return None
    unseen = Wrong("stored-points", "The mistakes on new points are asked for.", 0)
    same = Wrong("chosen-by-training", "Another k does better on new points.", new[0])
    return {
        "answer": [Number(new[0], [unseen], 0, "flawless"), Number(new.min(), [same], 0, "best")]
    }


exercise = experiment(
    "exp_neighbours",
    generate,
    calls=exercises("knn_classify"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[sample],
    title="Experiment: how many neighbours?",
    statement=r"""
        Your `knn_classify` draws the boundary between two classes that overlap. With $k = 1$ every
        stray point gets an island of its own. That is overfitting, and a larger $k$ smooths it
        away.

        The table counts mistakes on other data: on the 40 stored points, and on 200 new ones. How
        many new points are wrong with the smallest $k$ that is flawless on the stored ones? And how
        many with the $k$ that predicts best in the table?
    """,
    working=r"""
        With $k = 1$ each stored point is its own neighbour, yet {{ answer[0].value }} new points
        are wrong. The best $k$ gets {{ answer[1].value }} wrong.
    """,
)
