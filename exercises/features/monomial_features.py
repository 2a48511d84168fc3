from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference.features import monomial_features

from ..shared.problems import Inputs

Powers = list[tuple[int, int]]


def generate(draw: Draw) -> Inputs:
    degree, rows = draw.choice(2, 3, 4, 6, 1), draw.choice(2, 4, 5, 8)
    while True:
        x1, x2 = draw.numbers(2, rows)
        # One row at least in which no two monomials are alike in size.
        if ((abs(x1) != abs(x2)) & (abs(x1) != 1) & (abs(x2) != 1)).any():
            return {"x1": x1, "x2": x2, "degree": degree}


def by_degree(degree: int) -> Powers:
    return [(i - j, j) for i in range(degree + 1) for j in range(i + 1)]


def flawed(
    c: Case,
    powers: Any = by_degree,
    kept: Any = lambda first, second: True,
    join: Any = np.multiply,
) -> Any:
    return np.array([join(c.x1**m, c.x2**n) for m, n in powers(c.degree) if kept(m, n)]).T


slip = slips(flawed)
inner_loop = partial(slip, "inner-loop-short", "The inner loop misses j = i: x2 has no pure power.")

exercise = Exercise(
    monomial_features,
    generate,
    title="Monomials of two variables",
    statement=r"""
        `x1` and `x2` each hold $N$ numbers, and `degree` is $p \geq 1$. Return the matrix with $N$
        rows and the $(p + 1)(p + 2) / 2$ columns $x_1^{i-j} x_2^j$, for $i = 0, \ldots, p$ and,
        within each $i$, for $j = 0, \ldots, i$. For $p = 2$ a row is

        $$ (1, x_1, x_2, x_1^2, x_1 x_2, x_2^2) $$
    """,
    solution="""
        def monomial_features(x1, x2, degree):
            columns = []
            for total in range(degree + 1):
                for j in range(total + 1):
                    columns.append(x1 ** (total - j) * x2**j)
            return np.column_stack(columns)
    """,
    outputs={"monomials": 1},
    edges={"degree 1": lambda c: c.degree == 1},
    mistakes=[
        slip(
            "constant-missing",
            "The column of ones is missing: i starts at 0.",
            kept=lambda m, n: m + n > 0,
        ),
        slip(
            "constant-twice",
            "There are two columns of ones: i = 0 already gives one.",
            powers=lambda degree: [(0, 0), *by_degree(degree)],
        ),
        Mistake(
            "top-degree-missing",
            "The monomials of the highest degree are missing: i runs up to `degree` itself.",
            lambda c: {"degree": c.degree - 1},
            slot="degree",
        ),
        Mistake(
            "degree-too-high",
            "The monomials go one degree too far.",
            lambda c: {"degree": c.degree + 1},
            slot="degree",
        ),
        Mistake(
            "variables-swapped",
            "Within each degree the columns are reversed: the pure power of x1 comes first.",
            lambda c: {"x1": c.x2, "x2": c.x1},
        ),
        inner_loop(kept=lambda m, n: m > 0 or n == 0),
        inner_loop(kept=lambda m, n: m > 0),
        slip(
            "cross-terms-missing",
            "The products of x1 with x2 are missing.",
            kept=lambda m, n: m * n == 0,
        ),
        slip(
            "each-power-up-to-degree",
            "Each variable's power goes up to `degree`; it is their sum that may not exceed it.",
            powers=lambda degree: product(range(degree + 1), repeat=2),
        ),
        slip(
            "ordered-by-one-variable",
            "The columns are ordered by the power of x1; they should be by total degree.",
            powers=lambda degree: sorted(by_degree(degree)),
        ),
        slip(
            "power-not-reduced",
            "x1 is raised to i; it should be to i − j.",
            powers=lambda degree: [(m + n, n) for m, n in by_degree(degree)],
        ),
        slip("powers-added", "The two powers are added, not multiplied.", join=np.add),
    ],
    properties=[
        Property(
            "The entries are the right ones, but the columns are in another order.",
            lambda call, c: (
                np.allclose(got := call(c), c.result)
                or not np.allclose(np.sort(got), np.sort(c.result))
            ),
        )
    ],
)
