from math import log
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Number, Question, Wrong
from ridgemark.reference import (
    sigmoid,
)

from ..shared.by_hand import (
    whole,
)


def generate(draw: Draw) -> dict[str, Any] | None:
    w, x = whole(draw, -12, 12, 3) / 10, np.append(1, whole(draw, -2, 3, 2))
    z, sign = round(w @ x, 1), draw.choice(1, -1)
    if not 0.3 <= abs(z) <= 2.2 or not (w * x).all():
        return None
    p, of_truth = sigmoid(z), sigmoid(sign * z)
    loss, unbiased = -log(of_truth), "The first weight, the bias, is part of the score."
    wrong_p = [
        Wrong("exponent-sign", "The exponent in the sigmoid is −z.", 1 - p),
        Wrong("bias-ignored", unbiased, sigmoid(z - w[0])),
    ]
    wrong_loss = [
        Wrong(
            "other-class", "The loss takes the probability of the true class.", -log(1 - of_truth)
        ),
        Wrong("bias-ignored", unbiased, -log(sigmoid(sign * (z - w[0])))),
        Wrong("base-10", "The logarithm is the natural one, not base 10.", loss / log(10)),
        Wrong("base-2", "The logarithm is the natural one, not base 2.", loss / log(2)),
        Wrong("minus-missing", "The loss is minus the logarithm, so it is positive.", -loss),
    ]
    return {
        "w": w,
        "x": x,
        "z": z,
        "p": float(p),
        "of_truth": float(of_truth),
        "loss": loss,
        "truth": "positive" if sign > 0 else "negative",
        "answer": [Number(p, wrong_p, name="p"), Number(loss, wrong_loss, name="loss")],
    }


exercise = Question(
    "q_log_loss",
    generate,
    title="A sigmoid and a log loss",
    statement=r"""
        Logistic regression gives the positive class the probability $\sigma(x^\top w)$, where
        $\sigma(z) = 1 / (1 + e^{-z})$. The *log loss* on a row is minus the logarithm of the
        probability that it gives to the row's true class.

        A model has the weights $w = {{ w }}$. The row $x = {{ x }}$, whose first
        entry is the constant for the bias, belongs to the **{{ truth }}** class. What probability
        $p$ does the model give to the positive class, and what is the log loss on this row? Use
        the natural logarithm and no penalty, and do not round $p$ on the way.
    """,
    working=r"""
        The score is $z = x^\top w = {{ z }}$, so $p = 1 / (1 + \exp(-z)) = {{ p }}$. The true class
        gets the probability ${{ of_truth }}$, and the loss is $-\ln {{ of_truth }} = {{ loss }}$.
    """,
)
