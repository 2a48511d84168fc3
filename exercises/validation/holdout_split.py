from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake
from ridgemark.graders.expectations import Expectation, Partition
from ridgemark.graders.split_expectations import ExactSplit
from ridgemark.reference import holdout_split

from ..shared.options import is_usual, overlooked
from ..shared.problems import Inputs

# Here a size that goes through the float n_val / n comes back off by one.
INEXACT = [(22, 15), (23, 13), (49, 16), (47, 3), (5, 4), (10, 9), (12, 5), (6, 5)]


def generate(draw: Draw) -> Inputs:
    n, n_val = draw.choice((5, 2), (7, 1), (9, 8), (12, 7), (16, 8), (30, 11), *INEXACT)
    return {"n": n, "n_val": n_val, "rng": draw.rng()}


def wrong(id: str, message: str, split: Any) -> Mistake:
    return Mistake(id, message, returns=lambda c: split(np.arange(c.n), c.n_val))


def held_out(id: str, message: str, size: Any) -> Mistake:
    def given(c: Case) -> Inputs:
        # Code with the wrong size may cut the shuffled rows from either end.
        return {"n_val": size(c), "convention": c.convention.with_options(holdout="any")}

    return Mistake(id, message, given, slot="n_val")


def expected(c: Case) -> Expectation:
    if is_usual(c.convention, "holdout"):
        return Partition((c.n - c.n_val, c.n_val), ordered=True)
    return ExactSplit(c.result)


exercise = Exercise(
    holdout_split,
    generate,
    title="A hold-out split",
    statement=r"""
        Split the row indices $0, \ldots, n - 1$ at random into `n_val` validation rows and
        `n - n_val` training rows, and return the pair of index arrays `(train, val)`. Each row
        goes to exactly one of them, in any order.

        Draw only from `rng`, a NumPy `Generator`, so that the same seed gives the same split.
        {%- if option("holdout") != "any" %} Shuffle the rows with one call of
        `rng.permutation(n)`, and hold out the {{ choice("holdout").text }} `n_val` of them.
        {%- endif %}
    """,
    solution="""
        def holdout_split(n, n_val, rng):
            {%- if option("holdout") == "first" %}
            rows = rng.permutation(n)
            return rows[n_val:], rows[:n_val]
            {%- elif option("holdout") == "last" %}
            rows = rng.permutation(n)
            return rows[: n - n_val], rows[n - n_val :]
            {%- else %}
            val = rng.choice(n, size=n_val, replace=False)
            return np.setdiff1d(np.arange(n), val), val
            {%- endif %}
    """,
    outputs={"(train, val)": 1},
    expect={"(train, val)": expected},
    options=("holdout",),
    cases=70,
    mistakes=[
        overlooked(
            "holdout",
            "The sizes are right, but not the rows: call `rng.permutation(n)` once, and hold out "
            "the end of it that your sheet names.",
        ),
        held_out(
            "train-val-swapped",
            "The two arrays have changed places: n_val is the size of the second, `val`.",
            lambda c: c.n - c.n_val,
        ),
        held_out("size-off-by-one", "`val` has one row too many.", lambda c: c.n_val + 1),
        held_out("size-off-by-one", "`val` has one row too few.", lambda c: c.n_val - 1),
        *(
            held_out("fixed-share", "A fixed share of the rows is held out, not n_val rows.", size)
            for size in (lambda c: int(0.2 * c.n), lambda c: c.n - int(0.8 * c.n))
        ),
        *(
            held_out("size-rounded", "The size goes through a fraction of n, and is rounded.", size)
            for size in (
                lambda c: int(c.n * (c.n_val / c.n)),
                lambda c: c.n - int(c.n * (1 - c.n_val / c.n)),
                lambda c: int(c.n * round(c.n_val / c.n, 1)),
                lambda c: int(c.n * round(c.n_val / c.n, 2)),
                lambda c: c.n - int(c.n * round(1 - c.n_val / c.n, 1)),
            )
        ),
        wrong(
            "validation-rows-in-training",
            "`train` holds all the rows, the validation rows among them.",
            lambda rows, n_val: (rows, rows[:n_val]),
        ),
        wrong(
            "row-dropped",
            "One row is in neither array: a slice starts one too late.",
            lambda rows, n_val: (rows[n_val + 1 :], rows[:n_val]),
        ),
        wrong(
            "row-shared",
            "One row is in both arrays: a slice starts one too early.",
            lambda rows, n_val: (rows[n_val - 1 :], rows[:n_val]),
        ),
        wrong(
            "indices-from-one",
            "The indices run from 1 to n, not from 0 to n − 1.",
            lambda rows, n_val: (rows[n_val:] + 1, rows[:n_val] + 1),
        ),
    ],
)
