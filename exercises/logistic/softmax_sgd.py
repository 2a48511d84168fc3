"""The exercise on softmax regression by descent on random batches."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise
from ridgemark.reference.softmax import one_hot_labels
from ridgemark.reference.training import softmax_sgd

from ..shared.batches import (
    ANY_DRAW,
    LONG,
    WIDE,
    Layout,
    RandomDescent,
    draw_problem,
    penalty_strength,
    row_shares,
    with_fixed_sizes,
)
from ..shared.problems import Inputs
from ..shared.softmax import SOFTMAX, class_weights, log_softmax
from ..shared.training import (
    BATCH_OBJECTIVE,
    common_penalty_mistakes,
    start,
    start_ignored,
    step_mistakes,
)

SHORT = [Layout(3, 3, 2, 2), Layout(3, 3, 1, 2), Layout(2, 5, 3, 2), Layout(2, 3, 2, 3)]
CLASSES = 3


def run(
    c: Case,
    X: Array,
    y: Array,
    paths: Array,
    leads: bool = False,
    penalized: bool = True,
    measured: Any = lambda c, shares: shares,
) -> tuple[Array, Array]:
    """Return the weights at the end of each path, and its losses."""
    n, Y, mask = len(c.y), one_hot_labels(y, len(c.W0)), c.convention.penalized(X.shape[1])
    a, b = (scale.at(n) for scale in c.convention.logistic)
    W, losses = np.tile(c.W0, (len(paths), 1, 1)), np.zeros(paths.shape[:2])
    for step, shares in enumerate(paths.swapaxes(0, 1)):
        logs = log_softmax(X @ W.swapaxes(1, 2))
        data = (shares[..., None] * (np.exp(logs) - Y)).swapaxes(1, 2) @ X
        before, W = W, W - c.lr * (a * n * data + 2 * b * c.lam * mask * W)
        if leads:
            before, logs = W, log_softmax(X @ W.swapaxes(1, 2))
        penalty = penalized * b * c.lam * (before**2 @ mask).sum(axis=1)
        own_logs = (Y * logs).sum(axis=2)
        losses[:, step] = penalty - a * n * (measured(c, shares) * own_logs).sum(axis=1)
    return W, losses


descent = RandomDescent(run, lambda c: (c.batch_size, c.steps), ("W", "losses"))
slip = descent.slip


def generate(draw: Draw) -> Inputs:
    """Draw a short case half of the time, and otherwise a wide or a long one."""
    short = draw.choice(*SHORT)
    distinct, rows, size, steps = draw.choice(short, short, WIDE, LONG._replace(rows=2))
    size, steps = draw.fixed.get("batch_size", size), draw.fixed.get("steps", steps)
    layout = Layout(distinct, max(rows, size), size, steps)
    layout = with_fixed_sizes(draw, layout, "steps", "batch_size")
    alpha = penalty_strength(draw)
    while True:
        # The highest class comes first, for code that counts the classes from the labels.
        targets = np.array([CLASSES - 1, *draw.shuffled(range(CLASSES - 1))])
        problem = draw_problem(draw, "logistic", layout, 2, alpha, targets)
        W0 = class_weights(start(draw, CLASSES, 2), problem["X"])
        inputs = {"W0": W0, **problem, "steps": steps, "batch_size": size}
        if descent.can_judge(draw, inputs):
            return inputs


exercise = Exercise(
    softmax_sgd,
    generate,
    title="Softmax regression on random batches",
    statement=SOFTMAX
    + r"""
        From the start `W0`, take exactly `steps` steps. Each draws a batch of `batch_size` rows,
        at most $N$, and subtracts `lr` times the gradient of that batch's objective.
    """.rstrip()
    + BATCH_OBJECTIVE.rstrip()
    + ANY_DRAW
    + r"""
        Return the pair `(W, losses)`: the final weights, and for each step its batch's objective,
        penalty included, just before the step.
    """,
    solution="""
        def softmax_sgd(W0, X, y, lam, lr, steps, batch_size):
            n, d = X.shape
            a, b = {{ logistic.a }}, {{ logistic.b }}  # the factors on the two terms of J
            W, losses = W0, []
            for _ in range(steps):
                rows = np.random.choice(n, batch_size)
                V = np.where({{ mask }}, W, 0)  # the penalized weights
                P, Y = np.exp(X[rows] @ W.T), np.eye(len(W))[y[rows]]
                P /= np.sum(P, axis=1)[:, None]
                factor = a * n / batch_size
                losses.append(b * lam * np.sum(V**2) - factor * np.sum(Y * np.log(P)))
                W = W - lr * (factor * (P - Y).T @ X[rows] + 2 * b * lam * V)
            return W, losses
    """,
    outputs={"W": 2, "losses": 1},
    expect=descent.expect,
    objectives=("logistic",),
    uses=("softmax_cost",),
    cases=52,
    roles={"W0": "weight_matrix"},
    mistakes=[
        slip(
            "loss-after-step",
            "Each entry is taken after its step; it should be taken before.",
            "losses",
            leads=True,
        ),
        slip(
            "penalty-not-in-loss", "The entries leave out the penalty.", "losses", penalized=False
        ),
        slip(
            "loss-on-all-rows",
            "Each entry is taken on all the rows; it should be on the step's batch.",
            "losses",
            measured=lambda c, shares: row_shares(len(c.y), shares.shape[1]),
        ),
        *descent.drawing_mistakes(),
        *step_mistakes("one-step-too-many", "one-step-too-few", "no-steps"),
        *step_mistakes("ascent", "step-doubled", "step-halved", "lr-ignored"),
        start_ignored("W0"),
        *common_penalty_mistakes("logistic"),
    ],
)
