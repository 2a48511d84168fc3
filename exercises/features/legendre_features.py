from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference.features import legendre_features

from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    order, rows = draw.choice(3, 2, 4, 5, 7, 10, 1), draw.choice(2, 4, 7, 9)
    return {"x": draw.numbers(rows) / (4 if draw.small else 2), "order": order}


def flawed(
    c: Case,
    factors: Any = lambda k: ((2 * k - 1) / k, (k - 1) / k),
    times: Any = lambda x: x,
) -> Any:
    L = [np.ones(len(c.x)), c.x]
    for k in range(2, c.order + 1):
        near, far = factors(k)
        L.append(near * times(c.x) * L[-1] - far * L[-2])
    return np.array(L[: c.order + 1]).T


slip = slips(flawed)
shifted = partial(slip, "index-shifted", "The recurrence's factors are those of a neighbouring k.")

exercise = Exercise(
    legendre_features,
    generate,
    title="The Legendre transform",
    statement=r"""
        The Legendre polynomials are $L_0(x) = 1$, $L_1(x) = x$ and, for $k \geq 2$,

        $$ L_k(x) = \frac{2k - 1}{k} x L_{k-1}(x) - \frac{k - 1}{k} L_{k-2}(x) $$

        `x` holds $N$ numbers from $-1$ to $1$, and `order` is $Q \geq 1$. Return the matrix with
        shape $(N, Q + 1)$ whose row $i$ is $(L_0(x_i), L_1(x_i), \ldots, L_Q(x_i))$.
    """,
    solution="""
        def legendre_features(x, order):
            L = np.ones((len(x), order + 1))
            L[:, 1] = x
            for k in range(2, order + 1):
                L[:, k] = (2 * k - 1) / k * x * L[:, k - 1] - (k - 1) / k * L[:, k - 2]
            return L
    """,
    outputs={"features": 1},
    edges={"order 1": lambda c: c.order == 1},
    mistakes=[
        Mistake(
            "constant-missing",
            "The column of ones, L₀, is missing.",
            then=lambda L, c: L[:, 1:],
        ),
        Mistake(
            "top-order-missing",
            "The last column is missing: orders 0 to Q make Q + 1 columns.",
            then=lambda L, c: L[:, :-1],
            slot="top",
        ),
        *(
            Mistake(
                "last-column-unfilled",
                "The last column is never filled: the loop must reach k = Q.",
                then=partial(
                    lambda L, c, fill: np.where(np.arange(L.shape[1]) < max(2, c.order), L, fill),
                    fill=fill,
                ),
                slot="top",
            )
            for fill in (0, 1)
        ),
        shifted(factors=lambda k: ((2 * k + 1) / (k + 1), k / (k + 1))),
        shifted(factors=lambda k: ((2 * k - 3) / (k - 1), (k - 2) / (k - 1))),
        slip(
            "recurrence-sign",
            "The recurrence adds its second term; it should subtract it.",
            factors=lambda k: ((2 * k - 1) / k, (1 - k) / k),
        ),
        slip(
            "not-divided-by-k",
            "The recurrence is not divided by k.",
            factors=lambda k: (2 * k - 1, k - 1),
        ),
        slip(
            "one-term-divided",
            "Only the second term of the recurrence is divided by k: check the brackets.",
            factors=lambda k: (2 * k - 1, (k - 1) / k),
        ),
        slip(
            "plain-powers",
            "These are the plain powers of x, not the Legendre polynomials.",
            factors=lambda k: (1, 0),
        ),
        slip("x-missing", "The first term of the recurrence lacks its x.", times=lambda x: 1),
        Mistake(
            "normalized",
            "Column k is scaled by √(2k + 1); the sheet's polynomials are not normalized.",
            then=lambda L, c: L * np.sqrt(2 * np.arange(L.shape[1]) + 1),
        ),
    ],
    properties=[
        Property(
            "At x = 1 every Legendre polynomial is 1, but yours are not.",
            lambda call, c: np.allclose(call(c.but(x=np.ones(len(c.x)))), 1),
        )
    ],
)
