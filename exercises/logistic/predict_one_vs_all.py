from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference import predict_one_vs_all, sigmoid

from ..shared.problems import Inputs, design


def generate(draw: Draw) -> Inputs:
    count, columns, rows = draw.choice(3, 2, 4, 5), draw.integer(2, 4), draw.choice(4, 7, 9, 12)
    while True:
        X, W = design(draw, rows, columns), draw.numbers(count, columns)
        scores = np.sort(X @ W.T)
        # No ties, and no score so large that its sigmoid rounds to 1.
        clear = (scores[:, -1] - scores[:, -2]).min() > 0.01 and abs(scores).max() < 14
        # The sheet's worked example is small, and one class throughout would teach nothing.
        if clear and (not draw.small or np.ptp(predict_one_vs_all(W, X))):
            return {"W": W, "X": X, "features": np.delete(X, draw.convention.bias, axis=1)}


def flawed(c: Case, scores: Any = lambda s: s, pick: Any = np.argmax, axis: Any = 1) -> Any:
    return pick(scores(c.X @ c.W.T), axis=axis)


slip = slips(flawed)

exercise = Exercise(
    predict_one_vs_all,
    generate,
    title="One-vs-all prediction",
    statement=r"""
        `W` has shape $(K, d)$, and its row $w_k$ is the classifier for class $k$, from $0$ to
        $K - 1$. `X` has shape $(N, d)$, with rows $x_i$, and already holds its column of ones.

        Return the $N$ predicted classes: for each row, the $k$ with the largest $x_i^\top w_k$.
        There are no ties.
    """,
    solution="""
        def predict_one_vs_all(W, X):
            return np.array([np.argmax(W @ x) for x in X])
    """,
    outputs={"classes": 1},
    extras={"classes_from_one": lambda c, classes: classes + 1},
    mistakes=[
        slip("argmax-axis", "The maximum is taken over the rows, not over the classes.", axis=0),
        slip(
            "argmax-no-axis", "The maximum is taken over the whole matrix: give an axis.", axis=None
        ),
        Mistake(
            "labels-off-by-one",
            "Every class is one too high: check which number the first class has.",
            then=lambda classes, c: classes + 1,
            slot="shift",
        ),
        Mistake(
            "labels-off-by-one",
            "Every class is one too low: check which number the first class has.",
            then=lambda classes, c: classes - 1,
            slot="shift",
        ),
        slip(
            "argmin", "It picks the class with the lowest score, not the highest.", pick=np.argmin
        ),
        slip("max-not-argmax", "It returns the best score, not its class.", pick=np.max),
        slip(
            "max-not-argmax",
            "It returns the best probability, not its class.",
            pick=lambda scores, axis: sigmoid(scores).max(axis=axis),
        ),
        slip(
            "thresholded-first",
            "The scores are turned into yes or no before they are compared.",
            scores=lambda s: s >= 0,
        ),
        slip("absolute-scores", "The scores are compared by size, without their sign.", scores=abs),
        Mistake(
            "bias-dropped",
            "The bias is left out of the scores.",
            lambda c: {"W": c.W * (np.ptp(c.X, axis=0) > 0)},
        ),
        Mistake(
            "weights-transposed",
            "W is used as if it had one column per class; it has one row per class.",
            lambda c: {"W": c.W.T},
        ),
    ],
)
