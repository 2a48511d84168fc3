from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import Convention, sigmoid
from ridgemark.reference.logistic_fits import least_positive_score, logistic_labels

from ..shared.options import THRESHOLD_OVERLOOKED, is_usual, only, shows_threshold, unless
from ..shared.problems import Inputs, design


def generate(draw: Draw) -> Inputs:
    columns, rows = draw.integer(2, 4), draw.choice(4, 8, 12, 16)
    while True:
        X, w = design(draw, rows, columns), draw.numbers(columns) / 4
        if is_telling(draw.convention, X @ w):
            return {"w": w, "X": X}


def is_telling(convention: Convention, scores: Array) -> bool:
    if not is_usual(convention, "threshold"):
        return shows_threshold(convention, scores)
    # No ties, both classes, and a score that lies between the thresholds 0 and 0.5.
    return bool(
        abs(scores).min() > 0.001 and scores.min() < 0 and (abs(scores - 0.25) < 0.25).any()
    )


def flawed(
    c: Case, positive: Any = lambda z, c: z >= least_positive_score(c.convention), code: Any = None
) -> Any:
    flags = positive(c.X @ c.w, c)
    return code(flags, c) if code else c.convention.encode(flags)


slip = slips(flawed)

exercise = Exercise(
    logistic_labels,
    generate,
    title="Logistic prediction",
    statement=r"""
        A logistic model gives row $x_i$ the probability $\sigma(x_i^\top w)$ of the label $1$,
        where $\sigma(z) = 1 / (1 + e^{-z})$. `X` has shape $(N, d)$, with rows $x_i$, and already
        holds its column of ones; `w` has shape $(d,)$.

        Return the $N$ predicted labels: $1$ where that probability is above
        ${{ option("threshold") }}$, and
        ${{ negative }}$ where it is below. It is never exactly ${{ option("threshold") }}$.
    """,
    solution="""
        def logistic_labels(w, X):
            return np.where(sigmoid(X @ w) > {{ option("threshold") }}, 1, {{ negative }})
    """,
    outputs={"labels": 1},
    objectives=("logistic",),
    options=("threshold",),
    uses=("sigmoid",),
    mistakes=[
        only(
            "threshold",
            "0.5",
            slip(
                "score-against-half",
                "The score Xw is compared with 0.5, but it is the probability that should be.",
                positive=lambda z, c: z >= 0.5,
            ),
        ),
        unless(
            "threshold",
            "0.5",
            slip(
                "score-against-threshold",
                "The score is compared with the threshold; its sigmoid should be.",
                positive=lambda z, c: z > c.convention.choice("threshold").rule,
            ),
        ),
        THRESHOLD_OVERLOOKED,
        slip(
            "probability-against-zero",
            "Every label is 1: a probability is always above 0, so compare it with the threshold.",
            positive=lambda z, c: sigmoid(z) > 0,
        ),
        slip(
            "probability-truncated",
            "No label is 1: `astype(int)` cuts every probability down to 0.",
            positive=lambda z, c: sigmoid(z) > 1,
        ),
        slip(
            "classes-inverted",
            "The two labels have changed places.",
            positive=lambda z, c: z < least_positive_score(c.convention),
        ),
        slip(
            "label-coding",
            "The negative class has the label of the other coding: 0/1 and −1/+1 differ there.",
            code=lambda flags, c: np.where(flags, 1, -1 if c.convention.labels == "0/1" else 0),
        ),
        Mistake(
            "probabilities",
            "These are the probabilities, not the labels.",
            returns=lambda c: sigmoid(c.X @ c.w),
        ),
        Mistake("scores", "These are the scores Xw, not the labels.", returns=lambda c: c.X @ c.w),
        Mistake(
            "bias-dropped",
            "The bias is left out of the score.",
            lambda c: {"w": c.w * (np.ptp(c.X, axis=0) > 0)},
        ),
    ],
    properties=[
        Property(
            "Scaling w up changes your labels, so your threshold is not at probability 0.5.",
            lambda call, c: (
                not is_usual(c.convention, "threshold")
                or np.array_equal(call(c), call(c.but(w=8 * c.w)))
            ),
        )
    ],
)
