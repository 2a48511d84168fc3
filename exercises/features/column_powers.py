"""The exercise on the powers of each column of a matrix, with no cross terms."""

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake
from ridgemark.reference.polynomials import column_powers

from ..shared.powers import POWER_MISTAKES, bases
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    """Draw a degree, and an x that is a matrix or, one time in five, a vector."""
    degree, rows = draw.choice(3, 2, 4, 5, 3, 1), draw.choice(2, 3, 5, 7)
    columns = draw.choice((2,), (3,), (2,), (4,), ())
    return {"x": bases(draw, rows, *columns), "degree": degree}


exercise = Exercise(
    column_powers,
    generate,
    title="Powers of each column",
    statement=r"""
        `x` has shape $(N, d)$, and $p$ = `degree` is a whole number, at least 1. Return the array
        with shape $(N, p + 1, d)$ whose entry $(i, k, j)$ is $x_{ij}^k$, for $k$ from $0$ to $p$.
        There are no products of different columns.

        If `x` has shape $(N,)$, return the matrix with shape $(N, p + 1)$ whose entry $(i, k)$ is
        $x_i^k$.
    """,
    solution="""
        def column_powers(x, degree):
            powers = np.array([x**k for k in range(degree + 1)])
            return np.swapaxes(powers, 0, 1)
    """,
    outputs={"powers": 1},
    edges={"a vector for x": lambda c: c.x.ndim == 1},
    mistakes=[
        *POWER_MISTAKES,
        Mistake(
            "powers-on-last-axis",
            "The powers lie along the last axis; they belong on the middle one.",
            then=lambda powers, c: np.moveaxis(powers, 1, -1),
            slot="layout",
        ),
        Mistake(
            "powers-on-first-axis",
            "The powers lie along the first axis, which belongs to the rows.",
            then=lambda powers, c: np.moveaxis(powers, 1, 0),
            slot="layout",
        ),
        Mistake(
            "reshaped-not-transposed",
            "The entries are out of place: `reshape` keeps their order, so it cannot swap axes.",
            then=lambda powers, c: np.moveaxis(powers, 1, -1).reshape(powers.shape),
            slot="layout",
        ),
        Mistake(
            "flattened",
            "The powers stand side by side in a matrix; they need an axis of their own.",
            then=lambda powers, c: powers.reshape(len(powers), -1),
            slot="layout",
        ),
    ],
)
