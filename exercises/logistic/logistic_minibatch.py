"""The exercise on logistic regression by epochs of random batches, with its histories."""

from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake
from ridgemark.reference import sigmoid
from ridgemark.reference.training import logistic_minibatch

from ..shared.batches import (
    ANY_DRAW,
    LONG,
    WIDE,
    Layout,
    RandomDescent,
    any_paths,
    draw_problem,
    penalty_strength,
    unsolved_case,
    with_fixed_sizes,
)
from ..shared.bias_order import ANY_ORDER, ORDERS, step_in_each_order
from ..shared.problems import Inputs, design
from ..shared.training import (
    BATCH_OBJECTIVE,
    common_penalty_mistakes,
    start,
    start_ignored,
    step_mistakes,
)

OUTPUTS = {"w": 2, "train_losses": 1, "train_errors": 0.5, "val_losses": 1, "val_errors": 0.5}
# Each has at least two epochs. Most have two steps to an epoch, and a row left over.
SHORT = [Layout(2, 2, 1, 4), Layout(1, 5, 2, 6), Layout(2, 3, 2, 2), Layout(1, 7, 3, 4)]


def measures(c: Case, w: Array, X: Array, y: Array, penalized: bool, finish: Any) -> list[Array]:
    """Return J and the share of wrong labels on X and y, for a stack of weights."""
    a, b = (scale.at(len(y)) for scale in c.convention.logistic)
    margins = np.where(y == 1, 1, -1) * (w @ X.T)
    penalty = penalized * b * c.lam * w**2 @ c.convention.penalized(X.shape[1])
    return [a * np.logaddexp(0, -margins).sum(-1) + penalty, finish((margins < 0).mean(-1))]


def after_each_epoch(steps: int, per_epoch: int) -> Any:
    """Return how many steps have been taken at each entry of a history."""
    return np.arange(per_epoch, steps + 1, per_epoch)


def trajectories(c: Case, X: Array, y: Array, paths: Array) -> Array:
    """Return the weights by path and order of the bias, and by the number of steps taken."""
    n, mask = len(c.y), c.convention.penalized(X.shape[1])
    a, b = (scale.at(n) for scale in c.convention.logistic)

    def move(w: Array, shares: Array) -> Any:
        errors = sigmoid(w @ X.T) - (y == 1)
        return c.lr * (a * n * (shares * errors) @ X + 2 * b * c.lam * mask * w)

    visited = [np.tile(c.w0, (ORDERS, len(paths), 1))]
    for shares in paths.swapaxes(0, 1):
        visited.append(step_in_each_order(visited[-1], partial(move, shares=shares), c.convention))
    return np.stack(visited, axis=2).reshape(ORDERS * len(paths), len(visited), -1)


def run(
    c: Case,
    X: Array,
    y: Array,
    paths: Array,
    moments: Any = after_each_epoch,
    held: Any = lambda c: (c.X_val, c.y_val),
    penalized: bool = True,
    finish: Any = np.asarray,
) -> list[Array]:
    """Return the weights at the end of each path, and its four histories."""
    visited = trajectories(c, X, y, paths)
    recorded = visited[:, moments(paths.shape[1], per_epoch(c))]
    on_training = measures(c, recorded, c.X, c.y, penalized, finish)
    X_val, y_val = held(c)
    return [visited[:, -1], *on_training, *measures(c, recorded, X_val, y_val, penalized, finish)]


def per_epoch(c: Case) -> int:
    """Return the number of steps in an epoch, or the number that a mistake puts in its place."""
    rule = c.inputs.get("per_epoch", lambda rows, size: rows // size)
    return int(rule(len(c.y), c.batch_size))


descent = RandomDescent(
    run,
    lambda c: (c.batch_size, c.epochs * per_epoch(c)),
    tuple(OUTPUTS),
    discrete=("train_errors", "val_errors"),
)
slip = descent.slip


def steps_per_epoch(id: str, message: str, rule: Any) -> Mistake:
    """Return the mistake of taking `rule(N, batch_size)` steps in each epoch."""
    unchanged = slip(id, message)
    return unchanged._replace(
        given=lambda c: {"parts": c.inputs.get("parts", {}), "per_epoch": rule}, slot="per_epoch"
    )


def has_ties(draw: Draw, inputs: Inputs, layout: Layout) -> bool:
    """Return whether a row can lie on the boundary, where its predicted label is open."""
    c = unsolved_case(draw, inputs)
    X, y = c.X[: layout.distinct], c.y[: layout.distinct]
    visited = trajectories(c, X, y, any_paths(layout))[:, 1:]
    scores = abs(visited @ np.vstack([X, c.X_val]).T)
    return bool((scores < 1e-5 * scores.max(initial=0)).any())


def generate(draw: Draw) -> Inputs:
    """Draw a short case half of the time, and otherwise a wide or a long one."""
    short = draw.choice(*SHORT)
    distinct, rows, size, steps = draw.choice(short, short, WIDE, LONG)
    epochs = draw.fixed.get("epochs", steps // (rows // size))
    size = draw.fixed.get("batch_size", size)
    rows = max(rows, size)
    layout = Layout(distinct, rows, size, epochs * (rows // size))
    layout = with_fixed_sizes(draw, layout, "epochs", "batch_size")
    columns, alpha, held = draw.choice(2, 3), penalty_strength(draw), draw.choice(5, 7, 9)
    while True:
        labels = draw.convention.encode(np.array(draw.shuffled([True, False])))
        inputs = {
            "w0": start(draw, columns) / 2,
            **draw_problem(draw, "logistic", layout, columns, alpha, labels),
            "X_val": design(draw, held, columns),
            "y_val": draw.convention.encode(draw.numbers(held) > 0),
            "epochs": epochs,
            "batch_size": size,
        }
        if descent.can_judge(draw, inputs) and (
            layout.is_long or not has_ties(draw, inputs, layout)
        ):
            return inputs


exercise = Exercise(
    logistic_minibatch,
    generate,
    title="Logistic regression on random batches",
    statement=r"""
        From the starting vector `w0`, train for `epochs` epochs on

        $$ {{ logistic.formula }} $$

        {% if convention.labels == "0/1" %}Here $\sigma(z) = 1 / (1 + e^{-z})$. {% endif -%}
        {{ layout }} `y` holds $N$ labels, each {{ labels }}, and `lam` is $\lambda \geq 0$.

        An epoch is `N // batch_size` steps. Each draws a batch of `batch_size` rows, at most $N$,
        and subtracts `lr` times the gradient of that batch's objective.
    """.rstrip()
    + BATCH_OBJECTIVE.rstrip()
    + ANY_DRAW.rstrip()
    + ANY_ORDER
    + r"""
        Return `(w, train_losses, train_errors, val_losses, val_errors)`: the final weights, and
        four lists with an entry after each epoch. They hold $J$, penalty included, and the share of
        wrongly predicted labels, first on all of `X` and `y` and then on `X_val` and `y_val`, where
        $N$ counts those rows. The prediction is $1$ where $x_i^\top w > 0$.
    """,
    solution="""
        def logistic_minibatch(w0, X, y, X_val, y_val, lam, lr, epochs, batch_size):
            n, d = X.shape
            a, b = {{ logistic.a }}, {{ logistic.b }}  # the factors on the two terms of J
            w, histories = w0, [[], [], [], []]
            for _ in range(epochs):
                for _ in range(n // batch_size):
                    rows = np.random.choice(n, batch_size)
                    v = np.where({{ mask }}, w, 0)  # the penalized weights
                    slope = X[rows].T @ (sigmoid(X[rows] @ w) - (y[rows] == 1))
                    w = w - lr * (a * n / batch_size * slope + 2 * b * lam * v)
                histories[0].append(logistic_cost(w, X, y, lam)[0])
                histories[1].append(zero_one_error(w, X, y))
                histories[2].append(logistic_cost(w, X_val, y_val, lam)[0])
                histories[3].append(zero_one_error(w, X_val, y_val))
            return w, *histories
    """,
    outputs=OUTPUTS,
    expect=descent.expect,
    objectives=("logistic",),
    uses=("sigmoid", "logistic_cost", "logistic_step", "zero_one_error"),
    cases=52,
    roles={"epochs": "step_count"},
    mistakes=[
        slip(
            "recorded-before-epoch",
            "Each entry is taken before its epoch; it should be taken after.",
            moments=lambda steps, per_epoch: after_each_epoch(steps, per_epoch) - per_epoch,
        ),
        slip(
            "recorded-every-step",
            "There is an entry for each step; there should be one for each epoch.",
            moments=lambda steps, per_epoch: after_each_epoch(steps, 1),
        ),
        slip(
            "training-rows-as-validation",
            "It is measured on the training rows, not on X_val and y_val.",
            held=lambda c: (c.X, c.y),
        ),
        slip("penalty-not-in-loss", "The losses leave out the penalty.", penalized=False),
        slip(
            "accuracy",
            "These are the shares of right predictions, not of wrong.",
            finish=lambda errors: 1 - errors,
        ),
        slip("percent", "These are percentages, not shares.", finish=lambda errors: 100 * errors),
        *descent.drawing_mistakes(),
        steps_per_epoch(
            "one-step-per-epoch",
            "Each epoch takes one step; it should take N // batch_size.",
            lambda rows, size: 1,
        ),
        steps_per_epoch(
            "leftover-batch",
            "Each epoch takes a further step for the rows left over; it has N // batch_size.",
            lambda rows, size: -(-rows // size),
        ),
        *step_mistakes("ascent", "step-doubled", "step-halved"),
        start_ignored("w0"),
        *common_penalty_mistakes("logistic"),
    ],
)
