from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference.features import poly_features

from ..shared.options import only
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    p, rows = draw.choice(3, 2, 4, 5, 8, 1), draw.choice(2, 4, 6, 9)
    x = draw.numbers(rows)
    while (abs(x) == 1).all():
        x = draw.numbers(rows)
    return {"x": x, "p": p, "column": x[:, None]}


def direction(c: Case) -> Any:
    return c.convention.choice("powers").rule


def flawed(c: Case, powers: Any = lambda p: np.arange(1, p + 1), lift: Any = np.power) -> Any:
    return lift(c.x[:, None], powers(c.p)[:: direction(c)])


def columns_reversed(first: str) -> Mistake:
    message = f"The columns are in reverse order: the {first} power comes first."
    return Mistake("columns-reversed", message, then=lambda X, c: X[:, ::-1], slot="layout")


slip = slips(flawed)

exercise = Exercise(
    poly_features,
    generate,
    title="Powers of one variable",
    statement=r"""
        `x` holds $N$ numbers and `p` is a whole number, at least 1. Return the matrix with shape
        $(N, p)$ whose row $i$ is

        $$ ({{ choice("powers").text }}) $$

        It has no column of ones, and nothing is scaled.
    """,
    solution="""
        def poly_features(x, p):
            return np.column_stack([x**power for power in {{ choice("powers").code }}])
    """,
    outputs={"powers": 1},
    options=("powers",),
    edges={"a single power": lambda c: c.p == 1},
    mistakes=[
        slip(
            "powers-from-zero",
            "The powers run from 0 to p − 1; they should run from 1 to p.",
            powers=np.arange,
        ),
        slip(
            "constant-column",
            "There is an extra column of ones: the first power is 1, not 0.",
            powers=lambda p: np.arange(p + 1),
        ),
        slip(
            "last-power-missing",
            "The power p is missing: `range(1, p)` stops at p − 1.",
            powers=lambda p: np.arange(1, p),
        ),
        slip(
            "powers-from-two",
            "The powers run from 2 to p + 1; they should run from 1 to p.",
            powers=lambda p: np.arange(2, p + 2),
        ),
        slip(
            "same-power",
            "Every column holds the power p, not its own.",
            powers=lambda p: np.full(p, p),
        ),
        slip(
            "repeated-squaring",
            "Each column is the square of the one before; it should be that column times x.",
            powers=lambda p: 2 ** np.arange(p),
        ),
        slip("multiples", "The columns are multiples of x, not its powers.", lift=np.multiply),
        only("powers", "rising", columns_reversed("lowest")),
        only("powers", "falling", columns_reversed("highest")),
        Mistake(
            "last-column-empty",
            "The last column is never filled: the loop ends one power early.",
            then=lambda powers, c: powers * (np.arange(powers.shape[1]) < c.p - 1),
        ),
        Mistake(
            "truncated-to-integers",
            "The entries are cut to whole numbers: the array that holds them has an integer dtype.",
            then=lambda powers, c: np.trunc(powers),
        ),
    ],
    properties=[
        Property(
            "Your column for the power 1 is not x itself.",
            lambda call, c: np.allclose(
                np.reshape(call(c), (len(c.x), -1))[:, :: direction(c)][:, 0], c.x
            ),
        )
    ],
)
