"""The exercise on the training and validation error of one fold."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference import ridge
from ridgemark.reference.features import poly_features
from ridgemark.reference.polynomials import polynomial_fold_rmse

from ..shared.polynomials import points
from ..shared.problems import Inputs, lam_for
from ..shared.training import common_penalty_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw points and their folds. With `whole_folds` fixed, every point is in a fold."""
    (count, size), degree = draw.choice((3, 2), (4, 2), (3, 3), (2, 5)), draw.choice(2, 3, 2, 1)
    leftover = draw.choice(1, 0, 1)
    rows = count * size + (0 if draw.fixed.get("whole_folds") else leftover)
    return {
        "x": points(draw, rows),
        "y": draw.numbers(rows) + 1,
        "folds": np.reshape(draw.shuffled(range(rows))[: count * size], (count, size)),
        "fold": draw.integer(0, count - 1),
        "lam": lam_for(draw, "ridge", draw.choice(2.0, 0.1, 5.0, 0.5), rows - size),
        "degree": degree,
    }


def other_folds(c: Case) -> Array:
    """Return the rows of all the folds but the case's own."""
    others: Array = np.delete(c.folds, c.fold, axis=0)
    return others.ravel()


def flawed(
    c: Case,
    train: Any = other_folds,
    val: Any = lambda c: c.folds[c.fold],
    error: Any = lambda residual: np.mean(residual**2) ** 0.5,
) -> tuple[Any, Any]:
    """Return the two errors with some of their parts replaced."""
    X = c.convention.with_ones(poly_features(c.x, c.degree))
    w = ridge(X[train(c)], c.y[train(c)], c.lam, convention=c.convention)
    return error((X @ w - c.y)[train(c)]), error((X @ w - c.y)[val(c)])


slip = slips(flawed)

exercise = Exercise(
    polynomial_fold_rmse,
    generate,
    title="The errors of one fold",
    statement=r"""
        `x` and `y` hold points and their targets. Each row of the matrix `folds` holds the indices
        of one fold. Row number `fold`, from $0$, is for validation, and the other rows together are
        for training. A point that is in no fold is not used.

        Give each point the features $x, x^2, \ldots, x^p$, with $p$ = `degree`, and a column of
        ones that goes {{ convention.ones }}. Nothing is scaled. On the $N$ training rows $x_i$,
        of $d = p + 1$ entries, and with $\lambda$ = `lam`, solve exactly for the minimizer of

        $$ {{ ridge.formula }} $$

        Return the pair `(train, val)`: the root of the mean of $(x_i^\top w - y_i)^2$ over the
        training rows, and over the validation rows.
    """,
    solution="""
        def polynomial_fold_rmse(x, y, folds, fold, lam, degree):
            X = np.vander(x, degree + 1, increasing={{ convention.ones == "first" }})
            train = np.setdiff1d(folds, folds[fold])
            w = ridge(X[train], y[train], lam)
            squares = (X @ w - y) ** 2
            return np.sqrt(np.mean(squares[train])), np.sqrt(np.mean(squares[folds[fold]]))
    """,
    outputs={"train": 1, "val": 1},
    objectives=("ridge",),
    uses=("polynomial_basis", "ridge", "prediction_rmse"),
    mistakes=[
        slip("root-missing", "It is not rooted.", error=lambda r: np.mean(r**2)),
        slip(
            "root-missing",
            "It is half the mean squared error; the RMSE is the root of twice that.",
            error=lambda r: np.mean(r**2) / 2,
        ),
        slip(
            "root-of-half-mse",
            "It is the root of half the mean square: double a loss that has a ½ first.",
            error=lambda r: (np.mean(r**2) / 2) ** 0.5,
        ),
        slip(
            "root-of-doubled-mse",
            "The mean square is doubled before the root, though it has no ½ to undo.",
            error=lambda r: (2 * np.mean(r**2)) ** 0.5,
        ),
        slip(
            "leftover-rows-trained-on",
            "The points that are in no fold are trained on too; use the other folds alone.",
            train=lambda c: np.delete(np.arange(len(c.y)), c.folds[c.fold]),
        ),
        slip(
            "trained-on-all-rows",
            "The model is fitted on all the points, so the fold is not held out.",
            train=lambda c: slice(None),
        ),
        slip(
            "train-val-swapped",
            "The model is fitted on the fold and validated on the others: swap the two.",
            train=lambda c: c.folds[c.fold],
            val=other_folds,
        ),
        Mistake(
            "folds-from-one",
            "It holds out the fold before the one asked for: they are counted from 0.",
            lambda c: {"fold": c.fold - 1},
            slot="fold",
        ),
        # The function places the ones itself, so no error shows at which end they stand.
        *(m for m in common_penalty_mistakes("ridge") if m.id != "wrong-weight-free"),
    ],
)
