from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference import one_vs_all
from ridgemark.reference.descent import descend

from ..shared.costs import flawed_gradient
from ..shared.descent import STEP_MISTAKES, step_factors
from ..shared.edges import ZERO_STEPS
from ..shared.one_vs_rest import one_vs_rest_mistakes
from ..shared.options import enough_steps, schedule_slips
from ..shared.penalties import loss_mistakes
from ..shared.problems import Inputs, classes, design, lam_for, step_size, strength


def generate(draw: Draw) -> Inputs:
    alpha, count, columns = strength(draw), draw.choice(3, 2, 4), draw.choice(2, 3, 5)
    rows = count + draw.integer(1, 6)
    X = design(draw, rows, columns, draw.choice("plain", "correlated"))
    lam = lam_for(draw, "logistic", alpha, rows)
    return {
        "X": X,
        "y": classes(draw, rows, count),
        "n_classes": count,
        "lam": lam,
        "lr": step_size(draw, "logistic", X, lam),
        # The start is zero, so the penalty first shows in the second step.
        "steps": enough_steps(draw.convention, draw.choice(2, 3, 2, 3, 2, 2, 1, 0)),
    }


def train(c: Case, labels: Array, start: float | Array = 0) -> Array:
    binary, w0 = c.but(y=labels), start + np.zeros(c.X.shape[1])
    return descend(
        lambda w: flawed_gradient("logistic", binary, w), w0, c.lr, c.steps, step_factors(c)
    )


def misscheduled(c: Case, schedule: Any) -> Array:
    wrong = c.but(step_factors=schedule(step_factors(c)))
    return np.array([train(wrong, c.convention.encode(c.y == k)) for k in range(c.n_classes)])


def carried_over(c: Case) -> Array:
    rows = [np.zeros(c.X.shape[1])]
    for k in range(c.n_classes):
        rows.append(train(c, c.convention.encode(c.y == k), rows[-1]))
    return np.array(rows[1:])


exercise = Exercise(
    one_vs_all,
    generate,
    title="One-vs-all training",
    statement=r"""
        `y` holds $N$ classes from $0$ to $K - 1$, where $K$ = `n_classes`. For each class $k$,
        label its rows $1$ and all others ${{ negative }}$, start from $w = 0$, and take exactly
        `steps` full-batch gradient steps {% if not shrinks %}of size `lr` {% endif %}on

        $$ {{ logistic.formula }} $$

        where $y_i$ are those labels
        {%- if convention.labels == "0/1" %} and $\sigma(z) = 1 / (1 + e^{-z})${% endif %}.
        {{ layout }} `lam` is
        $\lambda$. {{ schedule }}{% if shrinks %} Each class starts again at $t = 0$.{% endif %}

        Return `W`, with shape $(K, d)$, whose row $k$ holds the weights for class $k$.
    """,
    solution="""
        def one_vs_all(X, y, n_classes, lam, lr, steps):
            W = np.zeros((n_classes, X.shape[1]))
            for k in range(n_classes):
                labels = np.where(y == k, 1, {{ negative }})
                W[k] = logistic_gd(W[k], X, labels, lam, lr, steps)
            return W
    """,
    outputs={"W": 1},
    objectives=("logistic",),
    options=("schedule",),
    uses=("sigmoid", "logistic_cost", "logistic_gd"),
    edges=ZERO_STEPS,
    mistakes=[
        *one_vs_rest_mistakes(train),
        *STEP_MISTAKES,
        *schedule_slips(slips(misscheduled)),
        *loss_mistakes("logistic"),
        Mistake(
            "start-carried-over",
            "Each class starts from the weights of the class before, not from zeros.",
            returns=carried_over,
        ),
        Mistake(
            "start-at-ones",
            "The descent starts from ones, not from zeros.",
            returns=lambda c: np.array(
                [train(c, c.convention.encode(c.y == k), 1) for k in range(c.n_classes)]
            ),
        ),
    ],
)
