from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference import cv_error, kfold_indices

from ..shared.crossval import ROOTED, error_slips, flawed_cv
from ..shared.options import only
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, strength, validation


def generate(draw: Draw) -> Inputs:
    rows, count = draw.choice((5, 2), (7, 2), (7, 3), (8, 3), (9, 3), (10, 4))
    alpha = strength(draw)
    return validation(draw, alpha, rows + 2 * (alpha < 1), count)


def rescaled(X: Array, spread: bool) -> Any:
    """Centred, and perhaps scaled, by its own statistics; the column of ones stays."""
    scaled = (X - X.mean(axis=0)) / (X.std(axis=0) if spread else 1)
    return np.where((X == 1).all(axis=0), X, scaled)


def spanned(c: Case) -> list[Array]:
    return [np.arange(fold[0], fold[-1] + 1) for fold in c.folds]


slip = slips(lambda c, **parts: flawed_cv(c, c.lam, **parts))

exercise = Exercise(
    cv_error,
    generate,
    title="Cross-validation error",
    statement=r"""
        `folds` is a list of arrays of row indices that together hold each row once; their sizes
        may differ. For each fold, fit ridge to the rows outside it by minimizing

        $$ {{ ridge.formula }} $$

        where $N$ counts only the rows being fitted and $\lambda$ = `lam`. The fold's error is
        {{ choice("error").text }} of $(x_i^\top w - y_i)^2$ over its own rows, with
        {{ no_half }}no penalty.

        Return the {{ choice("fold_average").text }} of the folds' errors. {{ fold_weights }}
        {{ layout }}
    """,
    solution="""
        def cv_error(X, y, lam, folds):
            errors = []
            for fold in folds:
                w = ridge(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
                residual = X[fold] @ w - y[fold]
                errors.append({{ choice("error").code.format("np.mean(residual**2)") }})
            return {{ choice("fold_average").code.format(errors="errors", folds="folds") }}
    """,
    outputs={"error": 1},
    objectives=("ridge",),
    options=("error", "fold_average"),
    uses=("ridge",),
    mistakes=[
        *error_slips(slip),
        slip("rmse", ROOTED, error=lambda residual: np.mean(residual**2) ** 0.5),
        slip(
            "rows-summed",
            "Within a fold the squared errors are summed, not averaged.",
            error=lambda residual: residual @ residual,
        ),
        only(
            "fold_average",
            "mean",
            slip(
                "pooled-over-rows",
                "The mean is over all rows at once, so larger folds count more; none should.",
                combine=lambda errors, folds: np.average(errors, weights=[len(f) for f in folds]),
            ),
        ),
        slip(
            "folds-ignored",
            "The rows are cut into consecutive blocks; use the indices in `folds`.",
            held=lambda c: kfold_indices(len(c.X), len(c.folds)),
        ),
        slip(
            "folds-as-ranges",
            "A fold is taken for a range of rows, from its first to its last; they are scattered.",
            held=spanned,
        ),
        *(
            slip(
                "scaled-with-validation-statistics",
                "The validation rows are centred or scaled by their own statistics.",
                prepare=(scale if both else np.asarray, scale),
            )
            for scale in (partial(rescaled, spread=False), partial(rescaled, spread=True))
            for both in (True, False)
        ),
        slip(
            "squared-after-averaging",
            "The residuals are averaged first and squared after.",
            error=lambda residual: np.mean(residual) ** 2,
        ),
        slip(
            "train-val-swapped",
            "The model is fitted on the fold and scored on the other rows: swap the two.",
            fitted=lambda train, val: val,
            scored=lambda train, val: train,
        ),
        slip(
            "tilde-on-indices",
            "`~fold` gives the other rows only for a mask; on indices it counts from the end.",
            fitted=lambda train, val: ~val,
        ),
        *penalty_mistakes("ridge"),
    ],
)
