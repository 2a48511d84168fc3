"""The exercise on stochastic descent that draws one row for each step."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Undefined
from ridgemark.reference.training import ridge_sgd

from ..shared.batches import (
    ANY_DRAW,
    LONG,
    Layout,
    RandomDescent,
    draw_problem,
    penalty_strength,
    with_fixed_sizes,
)
from ..shared.edges import ZERO_STEPS
from ..shared.problems import Inputs
from ..shared.training import (
    ROW_OBJECTIVE,
    common_penalty_mistakes,
    start,
    start_ignored,
    step_mistakes,
)

# The distinct rows, which are all the rows, and the steps of the short cases.
SHORT = [(3, 2), (2, 1), (4, 1), (2, 3), (4, 2), (3, 3), (2, 2), (1, 2), (3, 0)]


def on_all_rows(c: Case, squares: Array, last: Array, w: Array) -> Any:
    """Return the sum over the rows in J's data term, for each path."""
    return squares.sum(axis=1) * len(c.y) / squares.shape[1]


def on_last_row(c: Case, squares: Array, last: Array, w: Array) -> Any:
    """Return that sum as the last step's row estimates it. `last` marks that row."""
    if c.steps == 0:
        raise Undefined
    return len(c.y) * np.sum(last * squares, axis=1)


def run(
    c: Case,
    X: Array,
    y: Array,
    paths: Array,
    total: Any = on_all_rows,
    lags: bool = False,
    finish: Any = np.asarray,
) -> tuple[Array, Array]:
    """Return the weights and the loss at the end of each path."""
    n, mask = len(c.y), c.convention.penalized(len(c.w0))
    a, b = (scale.at(n) for scale in c.convention.ridge)
    w = before = np.tile(c.w0, (len(paths), 1))
    shares = np.ones((len(paths), len(y))) / len(y)
    for shares in paths.swapaxes(0, 1):
        gradient = 2 * a * n * (shares * (w @ X.T - y)) @ X + 2 * b * c.lam * mask * w
        before, w = w, w - c.lr * gradient
    squares = ((before if lags else w) @ X.T - y) ** 2
    return w, finish(a * total(c, squares, shares, w))


def with_penalty(c: Case, squares: Array, last: Array, w: Array) -> Any:
    """Return the sum over the rows, plus the penalty on the same scale."""
    alpha = c.convention.ridge.strength(c.lam, len(c.y))
    return on_all_rows(c, squares, last, w) + alpha * w**2 @ c.convention.penalized(w.shape[1])


descent = RandomDescent(run, lambda c: (1, c.steps), ("w", "loss"))
slip = descent.slip


def generate(draw: Draw) -> Inputs:
    """Draw a short case or, one time in three, a long one."""
    is_long, (rows, steps) = draw.choice(False, False, True), draw.choice(*SHORT)
    rows, steps = (2, LONG.steps) if is_long else (rows, steps)
    layout = Layout(rows, rows, 1, draw.fixed.get("steps", steps))
    layout = with_fixed_sizes(draw, layout, "steps")
    columns, alpha = draw.choice(2, 3), penalty_strength(draw)
    while True:
        problem = draw_problem(draw, "ridge", layout, columns, alpha, draw.numbers(rows))
        inputs = {"w0": start(draw, columns), **problem, "steps": layout.steps}
        if descent.can_judge(draw, inputs):
            return inputs


exercise = Exercise(
    ridge_sgd,
    generate,
    title="Stochastic descent on random rows",
    statement=r"""
        From the starting vector `w0`, take exactly `steps` steps, each on one random row, on

        $$ {{ ridge.formula }} $$
    """
    + ROW_OBJECTIVE.rstrip()
    + ANY_DRAW
    + r"""
        Return the pair `(w, loss)`: the final weights, and the first term of $J$ at those weights,
        on all the rows and with no penalty. `steps` may be 0.

        {{ layout }} `w0` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$.
    """,
    solution="""
        def ridge_sgd(w0, X, y, lam, lr, steps):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            w = w0
            for _ in range(steps):
                i = np.random.randint(n)
                v = np.where({{ mask }}, w, 0)  # the penalized weights
                w = w - lr * (2 * a * n * (X[i] @ w - y[i]) * X[i] + 2 * b * lam * v)
            return w, a * np.sum((X @ w - y) ** 2)
    """,
    outputs={"w": 2, "loss": 1},
    expect=descent.expect,
    objectives=("ridge",),
    edges=ZERO_STEPS,
    cases=54,
    mistakes=[
        slip(
            "loss-of-last-row",
            "It is the loss on the last step's row; it should be on all the rows.",
            "loss",
            total=on_last_row,
        ),
        slip(
            "loss-before-last-step",
            "It is taken before the last step, not at the weights that are returned.",
            "loss",
            lags=True,
        ),
        slip("penalty-in-loss", "It includes the penalty.", "loss", total=with_penalty),
        slip("no-half", "It is twice too large.", "loss", finish=lambda loss: 2 * loss),
        slip("rmse", "It is a root mean squared error.", "loss", finish=lambda e: (2 * e) ** 0.5),
        *descent.drawing_mistakes(one_row=True),
        Mistake(
            "steps-as-epochs",
            "Each step is a whole pass over the rows; it should use one row.",
            lambda c: {"steps": c.steps * len(c.y)},
            slot="steps",
        ),
        *step_mistakes("one-step-too-many", "one-step-too-few", "single-step", "no-steps"),
        *step_mistakes("ascent", "step-over-n", "step-doubled", "step-halved"),
        start_ignored("w0"),
        *common_penalty_mistakes("ridge"),
    ],
)
