"""The exercise on the probability that a logistic model gives to each row's own label."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference import sigmoid
from ridgemark.reference.softmax import label_probabilities

from ..shared.problems import Inputs, classification


def generate(draw: Draw) -> Inputs:
    """Draw w, X, and y with both labels."""
    problem = classification(draw)
    return {name: problem[name] for name in ("w", "X", "y")}


def flawed(c: Case, margins: Any = lambda s, score, b: s * (score + b), link: Any = sigmoid) -> Any:
    """Return the probabilities with some of their parts replaced. The bias b is kept apart."""
    bias = c.w[c.convention.bias]
    return link(margins(np.where(c.y == 1, 1, -1), c.X @ c.w - bias, bias))


slip = slips(flawed)

exercise = Exercise(
    label_probabilities,
    generate,
    title="The probability of each row's label",
    statement=r"""
        `X` has shape $(N, d)$, with rows $x_i$, and already holds its column of ones; `w` has shape
        $(d,)$. The labels in `y`, with shape $(N,)$, are {{ labels }}.

        Return the probability that the logistic model gives to each row's own label:
        {% if convention.labels == "0/1" -%}
        $\sigma(x_i^\top w)$ where $y_i = 1$ and $\sigma(-x_i^\top w)$ where $y_i = 0$,
        {%- else -%}
        $\sigma(y_i x_i^\top w)$,
        {%- endif %} with $\sigma(z) = 1 / (1 + e^{-z})$. The result has shape $(N,)$.
    """,
    solution="""
        def label_probabilities(w, X, y):
            positive = sigmoid(X @ w)
            return np.where(y == 1, positive, 1 - positive)
    """,
    outputs={"probabilities": 1},
    objectives=("logistic",),
    uses=("sigmoid",),
    mistakes=[
        slip(
            "labels-ignored",
            "These are the probabilities of the label 1, whatever each row's own label is.",
            margins=lambda s, score, b: score + b,
        ),
        slip(
            "sigmoid-mirrored",
            "These are the probabilities of the other label: check the sign in the exponent.",
            link=lambda z: sigmoid(-z),
        ),
        slip(
            "bias-outside-brackets",
            "The label does not multiply the bias, which belongs inside the brackets.",
            margins=lambda s, score, b: s * score + b,
        ),
        slip(
            "bias-outside-brackets",
            "The bias is added to the exponent on its own; it belongs inside the brackets.",
            margins=lambda s, score, b: s * score - b,
        ),
        slip(
            "bias-dropped",
            "The bias is left out of the score.",
            margins=lambda s, score, b: s * score,
        ),
        slip(
            "outer-product",
            "A column is combined with a flat vector, which broadcasts to an N×N array.",
            margins=lambda s, score, b: np.outer(s, score + b),
        ),
        slip("sigmoid-missing", "These are the signed scores, without σ.", link=np.asarray),
        slip(
            "not-inverted",
            "This is 1 + exp(−z); the probability is 1 over that.",
            link=lambda z: 1 + np.exp(-z),
        ),
    ],
)
