from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Number, Option, Question, Wrong
from ridgemark.reference import (
    sigmoid,
)

from ..shared.by_hand import (
    whole,
)


def generate(draw: Draw) -> dict[str, Any] | None:
    W, x = whole(draw, -15, 15, 4, 3), np.array([1, *(draw.choice(1, 2, -1, -2) for _ in "12")])
    W, scores = W / 10, W @ x / 10
    best, without_bias = int(np.argmax(scores)), np.round(scores - W[:, 0], 1)
    rivals = {int(np.argmax(without_bias)): 0, int(np.argmax(np.abs(scores))): 1}
    tied = any(len(set(values)) < 4 for values in (np.abs(scores), without_bias))
    if tied or best == next(iter(rivals)) or abs(scores[best]) > 2:
        return None
    slips = [
        Option("bias-ignored", "", "That class leads only if the bias is left out."),
        Option("largest-size", "", "That score is the largest in size, but it is negative."),
    ]
    outscored = Option("outscored", "", "Another classifier scores this row higher.")
    options = [slips[rivals[k]] if k in rivals else outscored for k in range(4)]
    options[best] = Option("highest", "", "")
    p, unscaled = (
        sigmoid(scores[best]),
        "The classifiers are separate: their probabilities need not sum to 1.",
    )
    wrong = [
        Wrong("normalized", unscaled, p / sigmoid(scores).sum()),
        Wrong(
            "softmax",
            "This is a softmax. Each classifier has its own sigmoid.",
            np.exp(scores[best]) / np.exp(scores).sum(),
        ),
        Wrong("score-given", "This is the score, before the sigmoid.", scores[best]),
    ]
    return {
        "W": W,
        "x": x,
        "scores": scores,
        "best": "abcd"[best],
        "p": float(p),
        "answer": [
            Choice("highest", options, "predicted", marked=True),
            Number(p, wrong, name="p"),
        ],
    }


exercise = Question(
    "q_one_vs_all",
    generate,
    title="A one-vs-all decision",
    statement=r"""
        Four logistic regressions were each trained on one class against the rest. Each gives its
        class the probability $1 / (1 + e^{-x^\top w})$, and the likeliest class is predicted.

        | Class | Weights, the bias first |
        |---|---|
        {% for w in W %}| ({{ "abcd"[loop.index0] }}) | ${{ w }}$ |
        {% endfor %}
        Which class is predicted for the row $x = {{ x }}$, and what probability $p$ does that
        class's own classifier give it?
    """,
    working=r"""
        The scores $x^\top w$ are ${{ scores }}$. The sigmoid keeps their order, so the highest,
        that of ({{ best }}), wins whatever its sign. Its sigmoid is $p = {{ p }}$.
    """,
)
