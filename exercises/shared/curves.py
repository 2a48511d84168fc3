"""Problems with a validation set, and mistakes in one point of an error curve."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake
from ridgemark.reference import ridge, ridge_cost

from .problems import OPTIMIZER_SLACK, Inputs, condition, design

Rows = tuple[Array, Array]


def train_and_validation(draw: Draw) -> Inputs:
    """X, y, X_val and y_val of unequal lengths, well conditioned even without a penalty."""
    columns = draw.choice(2, 3)
    rows = columns + draw.integer(1, 4)
    held = rows + draw.choice(-1, 2, 4)
    X = design(draw, rows, columns)
    while condition(X.T @ X) > 30:
        X = design(draw, rows, columns)
    y = draw.numbers(rows)
    # Without a slope to shrink, the penalty would not show.
    while abs((y - y.mean()) @ X).max() < 0.5:
        y = draw.numbers(rows)
    return {
        "X": X,
        "y": y,
        "X_val": design(draw, held, columns),
        "y_val": draw.numbers(held),
        "slack": 2 * OPTIMIZER_SLACK,
    }


def _measure(c: Case) -> Any:
    return c.convention.choice("error", unset="half_mse").rule


def _error(c: Case, w: Array, X: Array, y: Array, lam: float) -> Any:
    return _measure(c)(np.mean((X @ w - y) ** 2))


def flawed_point(
    c: Case,
    train: Rows,
    lam: float,
    fitted: Any = lambda c, train: train,
    scored: Any = lambda c, train: train,
    held: Any = lambda c, train: (c.X_val, c.y_val),
    error: Any = _error,
) -> tuple[Any, Any]:
    X, y = fitted(c, train)
    w = ridge(X, y, lam, convention=c.convention)
    on_train, on_val = (error(c, w, *rows(c, train), lam) for rows in (scored, held))
    return on_train, on_val


def _with_penalty(c: Case, w: Array, X: Array, y: Array, lam: float) -> Any:
    penalty = ridge_cost(w, 0 * X, 0 * y, lam, convention=c.convention)[0]
    return _error(c, w, X, y, lam) + penalty


def point_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation calls `flawed_point`."""

    def measured(id: str, message: str, error: Callable[[Array, Case], Any]) -> Mistake:
        return slip(id, message, error=lambda c, w, X, y, lam: error(X @ w - y, c))

    def plain(id: str, message: str, asked: str) -> Mistake:
        mistake = measured(id, message, lambda r, c: np.mean(r**2))
        return mistake._replace(when=lambda course: course.option("error", "half_mse") == asked)

    halved = measured(
        "half-mse",
        "The error is halved; yours has no ½.",
        lambda r, c: _measure(c)(np.mean(r**2) / 2),
    )
    penalized = partial(
        slip, "penalty-in-error", "The error includes the penalty: λ belongs in the fit alone."
    )
    return [
        penalized(error=_with_penalty),
        plain("no-half", "The error lacks its ½.", "half_mse"),
        plain("no-root", "The error lacks its square root.", "rmse"),
        halved._replace(
            when=lambda convention: convention.option("error", "half_mse") != "half_mse"
        ),
        measured(
            "rows-summed",
            "The squared errors are summed over the rows, not averaged.",
            lambda r, c: _measure(c)(r @ r),
        ),
        measured(
            "wrong-row-count",
            "The error is divided by the length of X, not by the number of rows that it is on.",
            lambda r, c: _measure(c)(r @ r / len(c.X)),
        ),
        measured(
            "rmse",
            "This is a root mean squared error; the sheet takes no root.",
            lambda r, c: np.mean(r**2) ** 0.5,
        ),
        slip(
            "fitted-on-validation",
            "The weights are fitted on the validation rows; those are only for scoring.",
            fitted=lambda c, train: (c.X_val, c.y_val),
        ),
        slip(
            "training-error",
            "It is measured on the training rows, not on X_val and y_val.",
            "val",
            held=lambda c, train: train,
        ),
    ]
