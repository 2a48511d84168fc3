"""Pairs of targets and predictions, and mistakes in a squared error of the two."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Mistake, slips

from .problems import Inputs

VECTORS = r"""
        `y` holds $N$ targets $y_i$, and `predictions` holds their predictions $\hat{y}_i$. Both
        have shape $(N,)$. Return the number
"""


def targets_and_predictions(draw: Draw) -> Inputs:
    """Draw y and predictions, with residuals of both signs and of unequal sizes."""
    rows = draw.choice(3, 4, 5, 7, 10)
    while True:
        y, predictions = draw.numbers(rows), draw.numbers(rows)
        residual = predictions - y
        if residual.min() < 0 < residual.max() and np.ptp(abs(residual)) > 0.1:
            return {"y": y, "predictions": predictions}


def squared_error_mistakes(divisor: int, root: bool) -> list[Mistake]:
    """Return the mistakes in Σ(ŷᵢ − yᵢ)² / (divisor·N), or with `root` in its square root."""

    def flawed(
        c: Case,
        residual: Any = np.subtract,
        total: Any = lambda r: np.sum(r**2),
        divide: Any = lambda total, n: total / (divisor * n),
        finish: Any = np.sqrt if root else np.asarray,
    ) -> Any:
        return finish(divide(total(residual(c.predictions, c.y)), len(c.y)))

    slip = slips(flawed)
    return [
        *(_half_slips(slip) if divisor == 2 else _whole_slips(slip)),
        slip(
            "root-missing" if root else "rmse",
            "The square root is missing." if root else "It is rooted; the sheet takes no root.",
            finish=np.asarray if root else np.sqrt,
        ),
        slip(
            "rows-summed",
            "The squares are summed over the rows, not averaged.",
            divide=lambda total, n: total / divisor,
        ),
        slip(
            "divided-by-one-less",
            "The sum is divided by N − 1 where it should be by N.",
            divide=lambda total, n: total / (divisor * (n - 1)),
        ),
        slip(
            "norm-over-n",
            "The root is taken before dividing by N.",
            divide=lambda total, n: total / (divisor * n * n) if root else total**0.5 / divisor / n,
        ),
        slip(
            "absolute-error",
            "The residuals enter by their absolute values, not their squares.",
            total=lambda r: np.sum(abs(r)),
        ),
        slip(
            "squared-after-summing",
            "The residuals are summed first and squared after, so they cancel.",
            total=lambda r: np.sum(r) ** 2,
        ),
        slip(
            "last-row-only",
            "Only the last row counts: each square replaces the total where it should add to it.",
            total=lambda r: r[-1] ** 2,
        ),
        slip(
            "errors-not-summed",
            "There is one value for each row; they must be added up.",
            total=np.square,
        ),
        slip(
            "outer-product",
            "A column is combined with a flat vector, which broadcasts to an N×N array.",
            residual=np.subtract.outer,
        ),
        slip("residuals-added", "The two vectors are added, not subtracted.", residual=np.add),
    ]


def _half_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    return [
        slip("no-half", "The ½ is missing.", divide=lambda total, n: total / n),
        slip(
            "times-n",
            "It is multiplied by N, not divided: `total / 2 * n` needs brackets around `2 * n`.",
            divide=lambda total, n: total / 2 * n,
        ),
    ]


def _whole_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    message = "The mean of the squares is halved; this error has no ½."
    return [slip("half-mse", message, divide=lambda total, n: total / (2 * n))]
