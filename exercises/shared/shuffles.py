"""Mistakes in a shuffle that a seed decides, and in the split that is cut from it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, slips
from ridgemark.reference.seeded import Split, seeded_order, take_split

SHUFFLE = r"""
        Shuffle the $N$ row indices as `np.random.permutation(N)` does just after
        `np.random.seed(seed)`. `np.random.RandomState(seed)` gives the same order, and
        `np.random.default_rng(seed)` does not.
"""


def labelled_rows(draw: Draw, rows: int) -> tuple[Array, Array]:
    """Draw a feature and targets that differ in every row, so that any misplaced row shows."""
    return np.arange(rows) + draw.number(0.1, 0.9), np.array(draw.shuffled(range(rows)), float)


def shuffle_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Return the mistakes for a `slip` with the part `shuffle(n, seed)`."""
    return [
        slip("not-shuffled", "The rows are not shuffled.", shuffle=lambda n, seed: np.arange(n)),
        slip(
            "other-generator",
            "It shuffles with `default_rng`, whose order differs from that of `np.random.seed`.",
            shuffle=lambda n, seed: np.random.default_rng(seed).permutation(n),
        ),
        slip(
            "drawn-with-replacement",
            "The rows are drawn with replacement, so some come twice and others never.",
            shuffle=lambda n, seed: np.random.RandomState(seed).randint(n, size=n),
        ),
        *(
            Mistake(
                "seed-hard-coded",
                f"The seed is always {seed}, whatever is passed.",
                lambda c, seed=seed: {"seed": seed},  # type: ignore[misc]
                slot="seed",
            )
            for seed in (0, 1, 42)
        ),
    ]


def _second_shuffle(c: Case) -> Array:
    generator = np.random.RandomState(c.seed)
    generator.permutation(len(c.y))
    return generator.permutation(len(c.y))


def split_mistakes(
    features: str, share: str, rounding: Callable[[float], int], trains_first: bool
) -> list[Mistake]:
    """Return the mistakes in a split whose first part has `rounding(share · N)` rows.

    `features` and `share` are the names of those inputs.
    """

    def flawed(
        c: Case,
        shuffle: Any = seeded_order,
        size: Any = lambda share, n: rounding(share * n),
        cut: Any = lambda order, size: (order[:size], order[size:]),
        arrange: Any = lambda first, rest: (first, rest),
        targets_apart: bool = False,
    ) -> Split:
        def split(order: Array) -> Split:
            parts = arrange(*cut(order, size(c.inputs[share], len(order))))
            train, val = parts if trains_first else parts[::-1]
            return take_split(c.inputs[features], c.y, train, val)

        rows = split(shuffle(len(c.y), c.seed))
        return (*rows[:2], *split(_second_shuffle(c))[2:]) if targets_apart else rows

    slip = slips(flawed)
    other_way = np.ceil if rounding(0.5) == 0 else np.floor
    return [
        *shuffle_slips(slip),
        slip(
            "targets-shuffled-apart",
            "y is shuffled on its own, so the rows lose their targets.",
            targets_apart=True,
        ),
        slip(
            "size-rounded",
            "The number of rows is rounded the other way.",
            size=lambda share, n: int(other_way(share * n)),
        ),
        slip(
            "size-rounded",
            "The number of rows is rounded to the nearest whole number.",
            size=lambda share, n: round(share * n),
        ),
        slip(
            "share-of-other-part",
            f"{share} is taken for the share of the other part.",
            size=lambda share, n: rounding((1 - share) * n),
        ),
        slip(
            "cut-from-the-end",
            "The two parts are cut from the wrong ends of the shuffled rows.",
            cut=lambda order, size: (order[-size:], order[:-size]),
        ),
        slip(
            "row-dropped",
            "One row is in neither part: a slice starts one too late.",
            cut=lambda order, size: (order[:size], order[size + 1 :]),
        ),
        slip(
            "rows-sorted",
            "The rows are back in their first order; keep the shuffled one.",
            arrange=lambda first, rest: (first, np.sort(rest)),
        ),
        slip(
            "rows-sorted",
            "The rows of both parts are back in their first order; keep the shuffled one.",
            arrange=lambda first, rest: (np.sort(first), np.sort(rest)),
        ),
    ]
