"""The exercise on the cross-validated root mean squared error for each λ of a list."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference.fold_errors import cv_rmse_curve

from ..shared.blocks import BLOCKS, block_problem, block_slips, flawed_folds
from ..shared.problems import Inputs, lam_for
from ..shared.training import common_penalty_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw a problem, and a few values of λ that are not in order."""
    problem = block_problem(draw)
    alphas = draw.choice((4, 0.5), (1, 20, 3), (9, 0, 2))
    lams = [lam_for(draw, "ridge", alpha, len(problem["y"])) for alpha in alphas]
    return {**problem, "lams": list(draw.fixed.get("lams", lams))}


def flawed(c: Case, average: Any = np.mean, **parts: Any) -> Array:
    """Return the curve with some of its parts replaced."""
    return np.array([average(flawed_folds(c, lam, **parts)) for lam in c.lams])


def with_lams(id: str, message: str, change: Any) -> Mistake:
    """Return the mistake of fitting with `change(lams)`."""
    return Mistake(id, message, lambda c: {"lams": change(list(c.lams))}, slot="lam")


slip = slips(flawed)

exercise = Exercise(
    cv_rmse_curve,
    generate,
    title="A cross-validation curve",
    statement=BLOCKS
    + r"""
        Return an array with one entry for each $\lambda \geq 0$ in the list `lams`, in the order
        given: the plain mean of the `k` errors.
    """,
    solution="""
        def cv_rmse_curve(X, y, lams, k):
            return np.array([sum(rmse_by_fold(X, y, lam, k)) / k for lam in lams])
    """,
    outputs={"errors": 1},
    objectives=("ridge",),
    uses=("ridge", "prediction_rmse", "rmse_by_fold"),
    mistakes=[
        *block_slips(slip),
        slip(
            "root-after-averaging",
            "The root is taken of the mean over the folds; each fold's error is rooted first.",
            average=lambda errors: np.mean(errors**2) ** 0.5,
        ),
        slip("folds-summed", "The errors are summed over the folds, not averaged.", average=np.sum),
        with_lams(
            "lambda-ignored",
            "Every entry is fitted without the penalty: λ has no effect.",
            lambda lams: [0.0] * len(lams),
        ),
        with_lams(
            "last-lambda",
            "Every entry is fitted with the last λ of the list.",
            lambda lams: lams[-1:] * len(lams),
        ),
        with_lams("lambdas-sorted", "The λs are sorted; keep the order that they come in.", sorted),
        *(m for m in common_penalty_mistakes("ridge") if m.id != "lambda-ignored"),
    ],
)
