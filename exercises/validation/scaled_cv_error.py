from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Property, slips
from ridgemark.reference.selection import scaled_cv_error
from ridgemark.reference.validation import splits

from ..shared.crossval import error_slips, flawed_cv
from ..shared.easy import is_easy
from ..shared.penalties import penalty_mistakes
from ..shared.problems import OPTIMIZER_SLACK, Inputs, easy_folds, folds, lam_for


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        problem = easy_folds(draw, 10, 3)
        return {**problem, "X": np.delete(problem["X"], draw.convention.bias, axis=1)}
    rows, count = draw.choice((5, 2), (7, 2), (7, 3), (8, 3), (9, 2))
    alpha, columns = draw.choice(2.0, 1.0, 4.0, 9.0), draw.choice(1, 2, 3)
    held, units = folds(draw, rows, count), draw.choice((2, 5, 1), (10, 0.5, 3))[:columns]
    X = draw.numbers(rows, columns)
    while min(X[fold].std(axis=0).min() for fold in held) < 0.2:
        X = draw.numbers(rows, columns)
    return {
        "X": np.round((X + 2) * units, 3),
        "y": np.round(X[:, 0] + draw.numbers(rows), 2),
        "lam": lam_for(draw, "ridge", alpha, rows),
        "folds": held,
        "slack": 4 * OPTIMIZER_SLACK,
    }


def flawed(
    c: Case,
    source: Any = lambda X, train, val: (X[train], X[train]),
    centre: Any = lambda X: X.mean(axis=0),
    spread: Any = lambda X: X.std(axis=0),
    with_ones: Any = lambda c, Z: c.convention.with_ones(Z),
    combine: Any = lambda errors, folds: np.mean(errors),
    **parts: Any,
) -> Any:
    """`source` gives the rows whose statistics scale the training and the validation rows."""

    def error(train: Array, val: Array) -> Any:
        Z, Z_val = ((c.X - centre(rows)) / spread(rows) for rows in source(c.X, train, val))
        X = with_ones(c, np.where(train[:, None], Z, Z_val))
        return flawed_cv(c.but(X=X, folds=[val]), c.lam, **parts)

    return combine([error(*split) for split in splits(len(c.X), c.folds)], c.folds)


slip = slips(flawed)
undivided = partial(slip, "not-scaled", "The features are not divided by their deviation.")

exercise = Exercise(
    scaled_cv_error,
    generate,
    title="Cross-validation with standardizing",
    statement=r"""
        `X` holds raw features, with no column of ones. `folds` is a list of arrays of row indices
        that together hold each row once; their sizes may differ. For each fold:

        1. Take each column's mean and standard deviation over the $N$ rows outside the fold; the
           variance has the divisor $N$, and is never $0$. Standardize those rows and the fold's
           own rows with them, and leave `y` as it is.
        2. Add a column of ones as the {{ convention.ones }} column, which gives rows $x_i$ of
           length $d$. Its weight, the bias, is
           {{ "penalized too" if convention.bias_penalized else "not penalized" }}.
        3. On the $N$ rows outside the fold, with $\lambda$ = `lam` $> 0$, minimize $J$ below.

        $$ {{ ridge.formula }} $$

        The fold's error is the mean of $(x_i^\top w - y_i)^2$ over its own rows, with no
        $\frac{1}{2}$ and no penalty. Return the plain mean of the folds' errors.
    """,
    solution="""
        def scaled_cv_error(X, y, lam, folds):
            errors = []
            for fold in folds:
                outside = np.delete(X, fold, axis=0)
                Z = (X - np.mean(outside, axis=0)) / np.std(outside, axis=0)
                {%- if convention.ones == "first" %}
                Z = np.column_stack([np.ones(len(Z)), Z])
                {%- else %}
                Z = np.column_stack([Z, np.ones(len(Z))])
                {%- endif %}
                w = ridge(np.delete(Z, fold, axis=0), np.delete(y, fold), lam)
                errors.append(np.mean((Z[fold] @ w - y[fold]) ** 2))
            return np.mean(errors)
    """,
    outputs={"error": 1},
    objectives=("ridge",),
    uses=("standardize_by_training", "ridge", "squared_error", "cv_error"),
    mistakes=[
        slip(
            "scaled-with-validation-statistics",
            "The fold is scaled by its own mean and deviation; it must take the training rows'.",
            source=lambda X, train, val: (X[train], X[val]),
        ),
        slip(
            "scaled-before-splitting",
            "The mean and deviation come from all the rows, so held-out ones leak into the fit.",
            source=lambda X, train, val: (X, X),
        ),
        slip(
            "validation-not-scaled",
            "The fold's own rows are left unscaled, though the weights are for scaled ones.",
            # The rows −1 and 1 have mean 0 and deviation 1.
            source=lambda X, train, val: (X[train], np.array([[-1], [1]])),
        ),
        # A free bias absorbs the centring, so these two cannot always be told apart.
        undivided(spread=lambda X: 1),
        undivided(spread=lambda X: 1, centre=lambda X: 0),
        slip(
            "sample-deviation",
            "The variance has the divisor N − 1; on your sheet it is N.",
            spread=lambda X: X.std(axis=0, ddof=1),
        ),
        slip(
            "divided-by-variance",
            "The features are divided by their variance, not by its root.",
            spread=lambda X: X.var(axis=0),
        ),
        slip(
            "no-axis",
            "One mean and one deviation serve all the columns: give an axis.",
            centre=np.mean,
            spread=np.std,
        ),
        slip(
            "pooled-over-rows",
            "The mean is over all rows at once, so larger folds count more; each counts alike.",
            combine=lambda errors, folds: np.average(errors, weights=[len(f) for f in folds]),
        ),
        *error_slips(slip),
        slip(
            "wrong-weight-free",
            "The bias is not fitted freely: the column of ones is changed, or is not where the "
            "unpenalized weight is.",
            with_ones=lambda c, Z: c.convention.with_ones(Z[:, ::-1])[:, ::-1],
        ),
        # The shared form of that mistake would move the column of ones along with the free weight.
        *(m for m in penalty_mistakes("ridge") if m.id != "wrong-weight-free"),
    ],
    properties=[
        Property(
            "Your error changes with the features' units, which standardizing should remove.",
            lambda call, c: np.allclose(
                call(c), call(c.but(X=7 * c.X + 1)), rtol=0.01, equal_nan=True
            ),
        )
    ],
)
