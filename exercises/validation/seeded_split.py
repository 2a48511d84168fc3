"""The exercise on a split that a seed decides, with the training rows first."""

from math import floor

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference.seeded import seeded_split

from ..shared.problems import Inputs
from ..shared.shuffles import SHUFFLE, labelled_rows, split_mistakes

# ratio · N is well clear of a whole number, or exactly one even in floating point.
SIZES = [(7, 0.7), (11, 0.8), (13, 0.6), (12, 0.3), (16, 0.75), (14, 0.8)]


def generate(draw: Draw) -> Inputs:
    """Draw rows that all differ, a ratio and a seed."""
    rows, ratio = draw.choice(*SIZES)
    x, y = labelled_rows(draw, rows)
    return {"x": x, "y": y, "ratio": ratio, "seed": draw.integer(2, 999)}


exercise = Exercise(
    seeded_split,
    generate,
    title="A split from a seed",
    statement=r"""
        `x` and `y` have shape $(N,)$, and `ratio` is between $0$ and $1$.
    """.rstrip()
    + SHUFFLE
    + r"""
        The first `ratio * N` of them, rounded down, are for training, and the rest for validation.
        Return `(x_train, x_val, y_train, y_val)`, each in the shuffled order.
    """,
    solution="""
        def seeded_split(x, y, ratio, seed):
            np.random.seed(seed)
            order = np.random.permutation(len(y))
            size = int(ratio * len(y))
            train, val = order[:size], order[size:]
            return x[train], x[val], y[train], y[val]
    """,
    outputs={"x_train": 1, "x_val": 1, "y_train": 1, "y_val": 1},
    mistakes=split_mistakes("x", "ratio", floor, trains_first=True),
)
