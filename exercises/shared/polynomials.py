"""Points for a polynomial fit, and mistakes in fitting on standardized powers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake
from ridgemark.reference import ridge
from ridgemark.reference.features import poly_features

PIPELINE = r"""
        The model's features are the powers $x, x^2, \ldots, x^p$, with $p$ = `degree`. From each
        it takes its mean over the $N$ points being fitted, and divides by its standard deviation
        there, with the divisor $N$. A column of ones then goes {{ convention.ones }}, which gives
        rows $x_i$ with $d = p + 1$ entries. With $\lambda$ = `lam`, the weights minimize

        $$ {{ ridge.formula }} $$

        To predict at other points, it standardizes their powers with those same means and
        deviations.
"""


def points(draw: Draw, count: int) -> Array:
    """Draw values of x that differ in size, so that no power is constant on any two of them."""
    sizes = np.array(draw.shuffled(range(1, max(count, 8) + 1))[:count])
    step = 0.5 if draw.small else 0.2
    x: Array = step * sizes * np.sign(draw.numbers(count)) + (0 if draw.small else 0.03)
    return x.round(2)


def _own(powers: Array, fitted: Array) -> Array:
    return powers


def flawed_pipeline(
    c: Case,
    x: Array,
    y: Array,
    basis: Any = lambda powers, fitted: fitted,
    centre: Any = lambda powers: powers.mean(axis=0),
    spread: Any = lambda powers: powers.std(axis=0),
    scales_first: bool = False,
) -> tuple[Array, Callable[[Array], Array]]:
    """Return the weights fitted to x and y, and a function that predicts with them.

    `basis` gives the rows whose statistics standardize some powers.
    """

    def features(at: Array) -> Any:
        if scales_first:
            return c.convention.with_ones(poly_features((at - x.mean()) / x.std(), c.degree))
        powers = poly_features(at, c.degree)
        rows = basis(powers, poly_features(x, c.degree))
        return c.convention.with_ones((powers - centre(rows)) / spread(rows))

    w = ridge(features(x), y, c.lam, convention=c.convention)
    return w, lambda at: features(at) @ w


def pipeline_slips(slip: Callable[..., Mistake], new_points: str) -> list[Mistake]:
    """Return mistakes for a `slip` built on `flawed_pipeline`. `new_points` names an output."""
    unscaled = partial(slip, "not-standardized")
    return [
        slip(
            "scaled-with-new-statistics",
            "The new points are standardized by their own statistics, not by the fitted points'.",
            new_points,
            basis=_own,
        ),
        slip(
            "unbiased-deviation",
            "The standard deviation has the divisor N − 1; here it has N.",
            spread=lambda powers: powers.std(axis=0, ddof=1),
        ),
        slip(
            "variance-as-deviation",
            "The powers are divided by their variances, not by their standard deviations.",
            spread=lambda powers: powers.var(axis=0),
        ),
        slip(
            "statistics-of-whole-matrix",
            "One mean and one deviation serve all the powers; each column has its own.",
            centre=np.mean,
            spread=np.std,
        ),
        slip(
            "standardized-before-powers",
            "x is standardized before its powers are taken; each power is standardized after.",
            scales_first=True,
        ),
        unscaled(
            "The powers are used as they are, without being standardized.",
            centre=lambda powers: 0,
            spread=lambda powers: 1,
        ),
    ]
