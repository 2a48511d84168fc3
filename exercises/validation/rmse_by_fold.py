"""The exercise on ridge's root mean squared error on each of k consecutive folds."""

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake, slips
from ridgemark.reference.fold_errors import rmse_by_fold

from ..shared.blocks import BLOCKS, block_problem, block_slips, flawed_folds
from ..shared.problems import Inputs, lam_for, strength
from ..shared.training import common_penalty_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw a problem and its λ."""
    problem = block_problem(draw)
    return {**problem, "lam": lam_for(draw, "ridge", strength(draw), len(problem["y"]))}


exercise = Exercise(
    rmse_by_fold,
    generate,
    title="The error of each fold",
    statement=BLOCKS
    + r"""
        `lam` is $\lambda \geq 0$. Return the `k` errors, in the order of the folds.
    """,
    solution="""
        def rmse_by_fold(X, y, lam, k):
            errors = []
            for fold in np.array_split(np.arange(len(y)), k):
                w = ridge(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
                errors.append(np.sqrt(np.mean((X[fold] @ w - y[fold]) ** 2)))
            return errors
    """,
    outputs={"errors": 1},
    extras={"mean": lambda c, errors: float(np.mean(errors))},
    objectives=("ridge",),
    uses=("ridge", "linear_predictions", "prediction_rmse"),
    mistakes=[
        *block_slips(slips(lambda c, **parts: flawed_folds(c, c.lam, **parts))),
        Mistake(
            "errors-averaged",
            "This is the mean over the folds; return the error of each.",
            then=lambda errors, c: np.mean(errors),
            on="errors",
        ),
        Mistake(
            "root-after-averaging",
            "The root is taken of the mean over the folds; each fold's error is rooted first.",
            then=lambda mean, c: np.mean(c.result**2) ** 0.5,
            on="mean",
            slot="combine",
        ),
        Mistake(
            "folds-summed",
            "The errors are summed over the folds, not averaged.",
            then=lambda mean, c: mean * c.k,
            on="mean",
            slot="combine",
        ),
        Mistake(
            "last-fold-only",
            "Only the last fold's error is kept: each one overwrites the one before.",
            then=lambda mean, c: c.result[-1],
            on="mean",
            slot="combine",
        ),
        *common_penalty_mistakes("ridge"),
    ],
)
