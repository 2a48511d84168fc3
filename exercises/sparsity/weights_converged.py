"""The exercise on the test that ends a descent."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference.proximal import weights_converged

from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    """Draw weights that all move by a little under `tol`, but for at most one.

    With `bias_settled` fixed by the assignment, that one is never the bias.
    """
    mover = draw.choice("falls", "none", "rises", "none", "bias", "flips")
    size, tol = draw.choice(3, 4, 5, 6), draw.choice(0.1, 0.01, 1e-3, 1e-5)
    moves = np.sign(draw.numbers(size)) * (7 + draw.integers(3, size)) / 10
    w_old = draw.numbers(size)
    bias = draw.convention.bias % size
    other = (bias + draw.integer(1, size - 1)) % size
    if mover == "bias":
        moves[other if draw.fixed.get("bias_settled") else bias] *= 1.6
    elif mover == "flips":
        w_old[other], moves[other] = 0.6 * tol, -1.2
    elif mover != "none":
        moves[other] = 1.2 if mover == "rises" else -1.2
    return {"w": np.round(w_old + tol * moves, 9), "w_old": np.round(w_old, 9), "tol": tol}


def flawed(
    c: Case,
    changes: Any = lambda c: abs(c.w - c.w_old),
    overall: Any = np.max,
    test: Any = np.less,
) -> bool:
    """Return the verdict with some of its parts replaced."""
    return bool(test(overall(changes(c)), c.tol))


slip = slips(flawed)
NO_ABS = "The changes keep their signs, so a weight that moves the other way goes unseen."

exercise = Exercise(
    weights_converged,
    generate,
    title="A convergence test",
    statement=r"""
        `w` holds the weights after a step of a descent, and `w_old` holds those before it. Both
        have shape $(d,)$, and the bias is among them.

        Return `True` if every weight has changed by less than `tol` in absolute value, and `False`
        otherwise. No change is exactly `tol`.
    """,
    solution="""
        def weights_converged(w, w_old, tol):
            return all(abs(new - old) < tol for new, old in zip(w, w_old))
    """,
    outputs={"converged": 1},
    cases=96,
    points=2,
    mistakes=[
        slip("inverted", "It is the wrong way round: True means converged.", test=np.greater),
        slip("no-absolute-value", NO_ABS, changes=lambda c: c.w - c.w_old),
        slip("no-absolute-value", NO_ABS, changes=lambda c: c.w_old - c.w),
        slip(
            "sizes-compared",
            "It compares the sizes of the weights, so it misses one that changes sign.",
            changes=lambda c: abs(abs(c.w) - abs(c.w_old)),
        ),
        slip(
            "changes-added-up",
            "The changes are combined in a norm or a sum; only the largest one counts.",
            overall=np.linalg.norm,
        ),
        slip(
            "any-weight",
            "It is True as soon as one change is small, or their mean; every one must be.",
            overall=np.min,
        ),
        slip(
            "bias-ignored",
            "The change of the bias is not tested.",
            changes=lambda c: np.delete(abs(c.w - c.w_old), c.convention.bias),
        ),
        slip(
            "only-bias-tested",
            "Only the change of the bias is tested.",
            changes=lambda c: abs(c.w - c.w_old)[c.convention.bias],
        ),
        Mistake(
            "tol-hard-coded",
            "The changes are compared with 1e-4, not with tol.",
            lambda c: {"tol": 1e-4},
        ),
    ],
)
