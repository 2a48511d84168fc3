"""Shows that the validation error of the best of many models flatters it."""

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
    return {**setting(draw), "lam": lambdas(draw.convention.ridge, 12, [2])[0]}


def winners(my: Any, data: Any, size: int, repeats: int) -> tuple[Array, Array]:
    """Return the mean validation and test error of the best of 1, 2, 4, … 32 useless models."""
    random = np.random.RandomState([data.seed, size])
    # Each model has three features of its own, and none says anything about y.
    rows = 212 + size * repeats
    designs, y = [with_ones(random.randn(rows, 3), data) for _ in range(32)], random.randn(rows)
    fits = [(my.ridge(X[:12], y[:12], data.lam), X) for X in designs]
    test = np.array([my.squared_error(w, X[12:212], y[12:212]) for w, X in fits])
    held_out = [slice(start, start + size) for start in range(212, rows, size)]
    val = np.array([[my.squared_error(w, X[at], y[at]) for w, X in fits] for at in held_out])
    # The 32 models make 32 contests of one, 16 contests of two, and so on.
    contests = [val.reshape(repeats, -1, 2**power) for power in range(6)]
    chosen = [c.argmin(axis=2) + np.arange(0, 32, c.shape[2]) for c in contests]
    seen = [contest.min(axis=2).mean() for contest in contests]
    return np.array(seen), np.array([test[models].mean() for models in chosen])


def plot(my: Any, data: Any, figure: Figure) -> None:
    seen, true = winners(my, data, 5, 20)
    figure.panel("The winner's curse", "number of models compared", "error of the winner")
    figure.curve(2 ** np.arange(6), seen, "on the 5 validation rows that chose it")
    figure.curve(2 ** np.arange(6), true, "on 200 test rows")


def measure(my: Any, data: Any) -> dict[str, Any]:
    seen, true = winners(my, data, 8, 4)
    return {"models": 2 ** np.arange(6), "validation": seen, "test": true}


def ask(table: Table) -> dict[str, Any] | None:
    seen, true = table["validation"][-1], table["test"][-1]
    if true - seen < 0.1 * true:
        return None
    flattered = Wrong("validation-error", "This error chose the winner, so it flatters it.", seen)
    negated = Wrong("negated", "The error to expect is the larger one.", seen - true)
    return {
        "answer": [reading(true, [flattered], "error"), reading(true - seen, [negated], "optimism")]
    }


exercise = experiment(
    "exp_optimism",
    generate,
    calls=exercises("ridge", "squared_error"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, winners],
    title="Experiment: the optimism of selection",
    statement=r"""
        Here the targets are pure noise, so there is nothing to learn. Your `ridge` fits 32 models
        all the same, each on random features of its own, and your `squared_error` picks the best on
        a few validation rows. See how good the winner looks as more models compete, and how good it
        is.

        The table repeats this with 8 validation rows. When all 32 compete, what error should you
        expect from the winner on new rows, and by how much does its validation error fall short of
        that?
    """,
    working=r"""
        Only the test rows had no say in the choice, so expect ${{ answer[0].value }}$. The
        validation error is lower by ${{ answer[1].value }}$, mostly by luck.
    """,
)
