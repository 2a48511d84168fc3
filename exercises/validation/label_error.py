"""The exercise on the share of predicted labels that are wrong."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.metrics import label_error

from ..shared.problems import Inputs, classes


def generate(draw: Draw) -> Inputs:
    """Draw labels, and predictions of which a chosen share is wrong."""
    rows, count = draw.choice(5, 9, 14, 19, 23), draw.choice(3, 4, 5, 4, 2)
    y = classes(draw, rows, count)
    wrong = np.array(draw.shuffled(range(rows))) < draw.choice(0.3, 0.4, 0.6, 0.8, 1, 0) * rows
    return {"y": y, "predictions": (y + wrong * (1 + draw.integers(count - 1, rows))) % count}


def flawed(c: Case, loss: Any = np.not_equal, total: Any = np.mean) -> Any:
    """Return the error with some of its parts replaced."""
    return total(loss(c.predictions, c.y))


slip = slips(flawed)
BY_SIZE = "A miss counts by how far apart the two labels are; each one counts 1."

exercise = Exercise(
    label_error,
    generate,
    title="The share of wrong labels",
    statement=r"""
        `y` holds the classes of $N$ rows, and `predictions` holds their predicted classes. Both
        have shape $(N,)$ and hold whole numbers from $0$ up. There may be more than two classes.

        Return the share of the rows that are predicted wrongly, one number from $0$ to $1$.
    """,
    solution="""
        def label_error(y, predictions):
            return np.count_nonzero(predictions != y) / len(y)
    """,
    outputs={"error": 1},
    mistakes=[
        slip("accuracy", "This is the share of right predictions, not of wrong.", loss=np.equal),
        slip("rows-summed", "This is the number of wrong rows, not their share.", total=np.sum),
        slip("percent", "This is a percentage, not a share.", total=lambda e: 100 * np.mean(e)),
        slip("counted-by-size", BY_SIZE, loss=lambda predicted, y: abs(predicted - y)),
        slip("counted-by-size", BY_SIZE, loss=lambda predicted, y: (predicted - y) ** 2),
        slip("one-sided", "Only predictions above the label count as wrong.", loss=np.greater),
        slip("one-sided", "Only predictions below the label count as wrong.", loss=np.less),
        slip(
            "two-classes-only",
            "All the classes above 0 are taken for one.",
            loss=np.logical_xor,
        ),
        slip(
            "outer-product",
            "A column is compared with a flat vector, which broadcasts to an N×N matrix.",
            loss=np.not_equal.outer,
        ),
        slip(
            "errors-not-averaged",
            "The errors come back one per row; return their mean.",
            total=np.asarray,
        ),
        slip(
            "counted-once",
            "The count stops at 1: it is set where it should be increased.",
            total=lambda errors: np.max(errors) / len(errors),
        ),
    ],
)
