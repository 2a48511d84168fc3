"""Mistakes in the powers of x from 0 to a degree, which lie along the second axis."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, slips


def bases(draw: Draw, *shape: int) -> Array:
    """Draw numbers whose powers differ from each other."""
    x = draw.numbers(*shape)
    return bases(draw, *shape) if (abs(x) == 1).all() else x


def _flawed(c: Case, powers: Any = lambda degree: range(degree + 1), lift: Any = np.power) -> Array:
    return np.stack([lift(c.x, power) for power in powers(c.degree)], axis=1)


_slip = slips(_flawed)

POWER_MISTAKES = [
    _slip(
        "constant-missing",
        "The power 0 is missing: the first entries are ones.",
        powers=lambda degree: range(1, degree + 1),
    ),
    _slip(
        "last-power-missing",
        "The highest power is missing: `range(degree)` stops at degree − 1.",
        powers=range,
    ),
    _slip(
        "powers-from-one",
        "The powers run from 1 to degree + 1; they should run from 0 to degree.",
        powers=lambda degree: range(1, degree + 2),
    ),
    _slip(
        "powers-reversed",
        "The powers are in reverse order, as `np.vander` gives them; the lowest comes first.",
        powers=lambda degree: range(degree, -1, -1),
    ),
    _slip(
        "same-power",
        "Every power after the first is the highest one.",
        powers=lambda degree: [0] + [degree] * degree,
    ),
    _slip(
        "repeated-squaring",
        "Each power is the square of the one before; it should be that one times x.",
        powers=lambda degree: [0, *(2**step for step in range(degree))],
    ),
    _slip("multiples", "These are multiples of x, not its powers.", lift=np.multiply),
    _slip(
        "constant-left-zero",
        "The entries for the power 0 are zeros; they should be ones.",
        lift=lambda x, power: x**power * (power > 0),
    ),
]
