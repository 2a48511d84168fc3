from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import sigmoid
from ridgemark.reference.logistic_fits import least_positive_score
from ridgemark.reference.selection import zero_one_error

from ..shared.options import THRESHOLD_OVERLOOKED, is_usual, only, shows_threshold, unless
from ..shared.problems import Inputs, design


def generate(draw: Draw) -> Inputs:
    rows, columns = draw.choice(5, 9, 14, 19, 23), draw.choice(2, 3, 4)
    X, w = design(draw, rows, columns), draw.numbers(columns)
    while True:
        # Small scores, so that a threshold in the wrong place moves some rows.
        scores = X @ w / 4
        if is_usual(draw.convention, "threshold"):
            is_telling = abs(scores).min() > 0.001 and scores.min() < 0 < scores.max()
        else:
            is_telling = shows_threshold(draw.convention, scores)
        if is_telling:
            break
        X, w = design(draw, rows, columns), draw.numbers(columns)
    wrong = np.array(draw.shuffled(range(rows))) < draw.choice(0.3, 0.15, 0.4, 0.8, 0.0) * rows
    positive = scores > least_positive_score(draw.convention)
    return {"w": w / 4, "X": X, "y": draw.convention.encode(positive != wrong)}


def flawed(
    c: Case,
    positive: Any = lambda z, c: z > least_positive_score(c.convention),
    code: Any = lambda c, positive: c.convention.encode(positive),
    loss: Any = np.not_equal,
    total: Any = np.mean,
) -> Any:
    return total(loss(code(c, positive(c.X @ c.w, c)), c.y))


slip = slips(flawed)
coding = partial(
    slip, "label-coding", "The predictions are coded otherwise than y, so a right one can differ."
)
by_size = partial(slip, "error-counted-twice", "Labels −1 and +1 are 2 apart, but a miss counts 1.")

exercise = Exercise(
    zero_one_error,
    generate,
    title="Classification error",
    statement=r"""
        `X` has shape $(N, d)$, with rows $x_i$, and already holds its column of ones. The labels
        in `y`, with shape $(N,)$, are {{ labels }}. The weights `w` predict $1$ where
        {% if option("threshold") == "0.5" -%}
        $x_i^\top w > 0$ and ${{ negative }}$ where $x_i^\top w < 0$; it is never exactly $0$.
        {%- else -%}
        the probability $1 / (1 + \exp(-x_i^\top w))$ is above ${{ option("threshold") }}$, and
        ${{ negative }}$ where it is below; it is never exactly that.
        {%- endif %}

        Return the share of the rows that are predicted wrongly, one number from $0$ to $1$.
    """,
    solution="""
        def zero_one_error(w, X, y):
            {%- if option("threshold") == "0.5" %}
            predictions = np.where(X @ w > 0, 1, {{ negative }})
            {%- else %}
            predictions = np.where(sigmoid(X @ w) > {{ option("threshold") }}, 1, {{ negative }})
            {%- endif %}
            return np.count_nonzero(predictions != y) / len(y)
    """,
    outputs={"error": 1},
    objectives=("logistic",),
    options=("threshold",),
    uses=("sigmoid",),
    mistakes=[
        slip("accuracy", "This is the share of right predictions, not of wrong.", loss=np.equal),
        slip("rows-summed", "This is the number of wrong rows, not their share.", total=np.sum),
        slip("percent", "This is a percentage, not a share.", total=lambda e: 100 * np.mean(e)),
        coding(code=lambda c, positive: np.where(positive, 1, -1)),
        coding(code=lambda c, positive: np.where(positive, 1, 0)),
        only(
            "threshold",
            "0.5",
            slip(
                "score-against-half",
                "The score xᵀw is compared with 0.5; that threshold belongs to its sigmoid.",
                positive=lambda z, c: z > 0.5,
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
            "Every row is predicted positive: a sigmoid is always above 0.",
            positive=lambda z, c: sigmoid(z) > 0,
        ),
        slip(
            "not-thresholded",
            "The scores themselves are compared with the labels, so every row counts as wrong.",
            code=lambda c, positive: c.X @ c.w + np.pi,
        ),
        by_size(loss=lambda predicted, y: abs(predicted - y)),
        by_size(loss=lambda predicted, y: (predicted - y) ** 2),
        slip(
            "errors-cancel",
            "The differences keep their signs, so the two kinds of error cancel.",
            loss=np.subtract,
        ),
        slip(
            "outer-product",
            "A column is compared with a flat vector, which broadcasts to an N×N matrix.",
            loss=np.not_equal.outer,
        ),
        Mistake(
            "errors-not-averaged",
            "The errors come back one per row; return their mean.",
            returns=partial(flawed, total=np.asarray),
        ),
    ],
    properties=[
        Property(
            "Your error changes when w is multiplied by 10, which changes no prediction.",
            lambda call, c: (
                not is_usual(c.convention, "threshold")
                or np.allclose(call(c), call(c.but(w=10 * c.w)), equal_nan=True)
            ),
        )
    ],
)
