"""The exercise on the lasso's cost."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.proximal import lasso_cost

from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, regression


def generate(draw: Draw) -> Inputs:
    """Draw a regression problem, and weights of which a penalized one is negative."""
    problem = regression(draw, "lasso")
    w = draw.numbers(problem["X"].shape[1])
    beside_bias = 1 if draw.convention.bias == 0 else -2
    w[beside_bias] = -abs(w[beside_bias])
    return {"w": w, **problem}


def flawed(
    c: Case,
    scores: Any = lambda c: c.X @ c.w,
    loss: Any = lambda residual: residual @ residual,
    norm: Any = lambda v: abs(v).sum(),
) -> Any:
    """Return the cost with some of its parts replaced."""
    a, b = (scale.at(len(c.X)) for scale in c.convention.lasso)
    return a * loss(scores(c) - c.y) + b * c.lam * norm(c.w * c.convention.penalized(len(c.w)))


def with_bias_times(factor: float) -> Any:
    """Return the scores of a case, with this factor on the bias."""
    return lambda c: c.X @ c.w + (factor - 1) * c.w[c.convention.bias]


slip = slips(flawed)

exercise = Exercise(
    lasso_cost,
    generate,
    title="The lasso's cost",
    statement=r"""
        Return the number

        $$ {{ lasso.formula }} $$

        {{ layout }} `w` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$.
        Leave `w` unchanged.
    """,
    solution="""
        def lasso_cost(w, X, y, lam):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            v = np.where({{ mask }}, w, 0)  # the penalized weights
            return a * np.sum((X @ w - y) ** 2) + b * lam * np.sum(np.abs(v))
    """,
    outputs={"cost": 1},
    objectives=("lasso",),
    keeps=("w",),
    cases=40,
    mistakes=[
        *penalty_mistakes("lasso"),
        *loss_mistakes("lasso"),
        slip("weights-not-absolute", "The penalty sums wⱼ, not |wⱼ|.", norm=np.sum),
        slip(
            "l2-norm",
            "The penalty is the Euclidean norm of w; the lasso sums the absolute values.",
            norm=np.linalg.norm,
        ),
        slip("ridge-penalty", "The penalty sums wⱼ², not |wⱼ|.", norm=lambda v: v @ v),
        slip(
            "residual-norm-not-squared",
            "The norm of the residuals is not squared.",
            loss=np.linalg.norm,
        ),
        slip(
            "squared-after-summing",
            "The residuals are summed first and squared after.",
            loss=lambda residual: residual.sum() ** 2,
        ),
        slip(
            "residuals-absolute",
            "The residuals enter by their absolute values; only the weights do that.",
            loss=lambda residual: abs(residual).sum(),
        ),
        slip("bias-dropped", "The bias is left out of the residuals.", scores=with_bias_times(0)),
        slip(
            "bias-sign",
            "The bias enters the residuals with the wrong sign: check the brackets.",
            scores=with_bias_times(-1),
        ),
    ],
)
