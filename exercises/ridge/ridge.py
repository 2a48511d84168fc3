from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Undefined, slips
from ridgemark.reference import ridge
from ridgemark.reference.linear import ridge_matrix

from ..shared.costs import WEIGHTS_SHRINK
from ..shared.descent import returned_loss, returned_loss_mistakes
from ..shared.easy import is_easy
from ..shared.penalties import penalty_mistakes
from ..shared.problems import (
    OPTIMIZER_SLACK,
    Inputs,
    condition,
    easy_regression,
    regression,
    ridge_solution,
)


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        return easy_regression(draw)
    problem = regression(draw)
    # A capped optimizer stops further from the minimum the worse the problem is conditioned.
    hardness = condition(ridge_matrix(problem["X"], problem["lam"], convention=draw.convention))
    return {**problem, "slack": OPTIMIZER_SLACK * min(200, max(1, hardness / 2 - 2))}


def flawed(c: Case, spread: Any = np.diag, solve: Any = np.linalg.solve) -> Any:
    alpha = c.convention.ridge.strength(c.lam, len(c.X))
    matrix = c.X.T @ c.X + alpha * spread(c.convention.penalized(c.X.shape[1]))
    if np.linalg.cond(matrix) > 1e9:
        raise Undefined
    return solve(matrix, c.y @ c.X)


def with_mean_as_bias(c: Case) -> Any:
    bias = c.convention.bias
    alpha, features = c.convention.ridge.strength(c.lam, len(c.X)), np.delete(c.X, bias, axis=1)
    matrix = features.T @ features + alpha * np.eye(features.shape[1])
    w = np.linalg.solve(matrix, (c.y - c.y.mean()) @ features)
    return np.insert(w, bias % c.X.shape[1], c.y.mean())


slip = slips(flawed)
EVERY_ENTRY = "λ is added to every entry of XᵀX, not only to its diagonal."

exercise = Exercise(
    ridge,
    generate,
    title="Ridge regression in closed form",
    statement=r"""
        Return the weights $w$, with shape $(d,)$, that minimize

        $$ {{ ridge.formula }} $$

        {{ layout }} `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$. The minimizer is always
        unique: $N$ is below $d$ only when $\lambda > 0$. Setting the gradient to zero gives a
        linear system.
    """,
    solution="""
        def ridge(X, y, lam):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            D = np.diag({{ mask }})  # 1 for each penalized weight
            return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)
    """,
    outputs={"w": 1},
    expect={"w": lambda c: ridge_solution(c, c.lam, c.result)},
    extras=returned_loss("ridge"),
    objectives=("ridge",),
    uses=("ridge_cost",),
    cases=36,
    mistakes=[
        *penalty_mistakes("ridge"),
        Mistake(
            "columns-for-rows",
            "λ is multiplied by the number of columns where it should be by the number of rows.",
            lambda c: {"lam": c.lam * c.X.shape[1] / len(c.X)},
            slot="lam",
        ),
        slip("lambda-everywhere", EVERY_ENTRY, spread=lambda mask: 1),
        slip("lambda-everywhere", EVERY_ENTRY, spread=lambda mask: np.outer(mask, mask)),
        slip("lambda-everywhere", EVERY_ENTRY, spread=lambda mask: mask),
        slip(
            "no-inverse",
            "Xᵀy is multiplied by the matrix itself, not by its inverse.",
            solve=np.matmul,
        ),
        slip(
            "elementwise-inverse",
            "The matrix is inverted entry by entry: `1 / A` and `A ** -1` are not its inverse.",
            solve=lambda matrix, vector: (1 / matrix) @ vector,
        ),
        Mistake(
            "mean-as-bias",
            "The bias is set to the mean of y, which is right only for centred columns.",
            returns=with_mean_as_bias,
        ),
        *returned_loss_mistakes("ridge"),
    ],
    properties=[WEIGHTS_SHRINK],
)
