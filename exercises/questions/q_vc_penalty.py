from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

from ..shared.by_hand import (
    whole,
)


def larger(name: str, first: float, second: float, message: str) -> Choice:
    options = [
        Option(f"{name}-first", "It is larger for $g$.", message),
        Option(f"{name}-second", "It is larger for $h$.", message),
        Option(f"{name}-equal", "It is the same for both.", message),
    ]
    return Choice(options[2 if first == second else int(first < second)].id, options, name)


def generate(draw: Draw) -> dict[str, Any] | None:
    low, high = draw.integer(2, 4), draw.integer(5, 10)
    orders = draw.choice((low, high), (high, low), (high, high))
    g = np.array([draw.integer(1, 5) for _ in range(3)])
    h = np.array(draw.shuffled(g.tolist())) if draw.integer(1, 3) == 1 else whole(draw, 1, 5, 3)
    if (g == h).all():
        return None
    return {
        "orders": orders,
        "g": g,
        "h": h,
        "sizes": (g @ g, h @ h),
        "answer": [
            larger(
                "vc",
                orders[0],
                orders[1],
                "The VC penalty depends on the set that was searched, not on the weights found.",
            ),
            larger(
                "decay",
                float(g @ g),
                float(h @ h),
                "A regularizer depends on one hypothesis's weights, not on the set it came from.",
            ),
        ],
    }


exercise = Question(
    "q_vc_penalty",
    generate,
    title="The VC penalty and a regularizer",
    statement=r"""
        The *VC bound* limits a classifier's true error to its training error plus a penalty, which
        grows with how many labellings the set that it was chosen from can produce.

        Two classifiers take the sign of a polynomial in one variable. They were learned from
        equally many points{% if orders[0] == orders[1] %}, both from the same set: all polynomials
        of order at most {{ orders[0] }}{% else %}: $g$ from all polynomials of order at most
        {{ orders[0] }}, and $h$ from all of order at most {{ orders[1] }}{% endif %}. Their first
        three coefficients came out as ${{ g }}$ for $g$ and ${{ h }}$ for $h$, and any others as 0.
        Compare the penalty term in their VC bounds, at the same confidence. Then compare their
        weight-decay term, the sum of all the squared coefficients.
    """,
    working=r"""
        The VC penalty belongs to the hypothesis set, and grows with its VC dimension:
        {{ orders[0] + 1 }} for $g$ and {{ orders[1] + 1 }} for $h$. Weight decay belongs to the one
        hypothesis: {{ sizes[0] }} for $g$ and {{ sizes[1] }} for $h$.
    """,
)
