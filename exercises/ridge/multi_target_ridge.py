"""The exercise on ridge regression with several targets at once."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Undefined, slips
from ridgemark.reference.regression import multi_target_ridge

from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, regression


def generate(draw: Draw) -> Inputs:
    """Draw a regression problem with two to four targets."""
    problem, count = regression(draw), draw.choice(3, 2, 4)
    X, lam = problem["X"], problem["lam"]
    return {"X": X, "Y": draw.numbers(len(X), count), "lam": lam}


def flawed(c: Case, spread: Any = np.diag, solve: Any = np.linalg.solve) -> Any:
    """Return the weights with some parts of the normal equations replaced."""
    alpha = c.convention.ridge.strength(c.lam, len(c.X))
    matrix = c.X.T @ c.X + alpha * spread(c.convention.penalized(c.X.shape[1]))
    if np.linalg.cond(matrix) > 1e9:
        raise Undefined
    return solve(matrix, c.X.T @ c.Y)


slip = slips(flawed)

exercise = Exercise(
    multi_target_ridge,
    generate,
    title="Ridge regression with several targets",
    statement=r"""
        `Y` has shape $(N, K)$, and each of its columns is a vector of targets $y$. Return the
        matrix $W$, with shape $(d, K)$, whose column $k$ is the $w$ that minimizes

        $$ {{ ridge.formula }} $$

        for column $k$ of `Y`. {{ layout }} `lam` is $\lambda \geq 0$. The minimizer is always
        unique, and one linear system gives all the columns.
    """,
    solution="""
        def multi_target_ridge(X, Y, lam):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            D = np.diag({{ mask }})  # 1 for each penalized weight
            return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ Y)
    """,
    outputs={"W": 1},
    objectives=("ridge",),
    uses=("ridge",),
    roles={"Y": "targets"},
    mistakes=[
        *penalty_mistakes("ridge"),
        slip(
            "lambda-everywhere",
            "λ is added to every entry of XᵀX, not only to its diagonal.",
            spread=lambda mask: 1,
        ),
        slip(
            "no-inverse",
            "XᵀY is multiplied by the matrix itself, not by its inverse.",
            solve=np.matmul,
        ),
        slip(
            "elementwise-inverse",
            "The matrix is inverted entry by entry: `1 / A` and `A ** -1` are not its inverse.",
            solve=lambda matrix, right: (1 / matrix) @ right,
        ),
        Mistake(
            "first-target-only",
            "Only the first column of Y is fitted.",
            then=lambda W, c: W[:, 0],
        ),
    ],
)
