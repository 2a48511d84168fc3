"""Easy ridge problems, which tell an optimizer that stops short from a slightly wrong formula.

They have one feature, nearly orthogonal to the column of ones, so any optimizer solves them
almost exactly and they need little slack. Their targets follow the feature and the penalty about
halves its weight, so an error of 0.5% in λ moves the answer by several times that slack.
"""

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy

from .problems import Inputs, condition, design, folds, lam_for

EASY_SLACK = 60
# Most optimizers stop at an absolute tolerance, which large targets make small in comparison.
_SLOPE = 10


def is_easy(draw: Draw) -> bool:
    """Choose whether this case is an easy one, as one in six is."""
    return draw.choice(False, False, False, False, False, True)


def easy_rows(draw: Draw, rows: int) -> tuple[Array, Array]:
    """Draw X, of a feature and the column of ones, and targets that follow the feature."""
    X = design(draw, rows, 2)
    while condition(X.T @ X) > 2.5:
        X = design(draw, rows, 2)
    feature = np.delete(X, draw.convention.bias, axis=1)[:, 0]
    return X, np.round(_SLOPE * feature + draw.numbers(rows) + 2, 2)


def easy_regression(draw: Draw, rows: int = 6) -> Inputs:
    """Draw X, y and lam of an easy problem, with its slack."""
    X, y = easy_rows(draw, rows)
    return {"X": X, "y": y, "lam": lam_for(draw, "ridge", rows, rows), "slack": EASY_SLACK}


def easy_curve(draw: Draw) -> Inputs:
    """Draw an easy problem with a validation set."""
    X_val, y_val = easy_rows(draw, 4)
    return {**easy_regression(draw), "X_val": X_val, "y_val": y_val}


def easy_folds(draw: Draw, rows: int, count: int) -> Inputs:
    """Draw an easy problem with `count` folds."""
    return {**easy_regression(draw, rows), "folds": folds(draw, rows, count)}


def easy_selection(draw: Draw) -> Inputs:
    """Draw an easy problem with three folds and two values of λ, of which the smaller is best."""
    problem = easy_folds(draw, 10, 3)
    lam = problem.pop("lam")
    return {**problem, "lams": draw.shuffled([tidy(lam / 2), lam])}
