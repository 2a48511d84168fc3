"""What exercises on training loops share: their starts, step sizes and commonest mistakes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, slips

from .costs import flawed_gradient
from .descent import STEP_MISTAKES
from .penalties import BIAS_MISTAKES, convention_mistakes
from .problems import step_size

_COMMON_FACTORS = ("lambda-times-n", "lambda-over-n", "lambda-doubled", "lambda-halved")

BATCH_OBJECTIVE = r"""
        A batch's objective is $J$ with its sum over all $N$ rows replaced by $N$ times the mean
        over the batch; the penalty stays as it is.
"""
ROW_OBJECTIVE = r"""
        Row $i$'s objective $J_i$ is $J$ with its sum over all $N$ rows replaced by $N$ times that
        row's term; the penalty stays as it is. A step on row $i$ is
        $w \leftarrow w - \eta \nabla J_i(w)$, with $\eta$ = `lr`.
"""


def start(draw: Draw, *shape: int) -> Array:
    """Draw a start for a descent. With `from_zeros` fixed by the assignment, it is all zeros."""
    return np.zeros(shape) if draw.fixed.get("from_zeros") else draw.numbers(*shape)


def row_step_size(draw: Draw, objective: str, X: Array, lam: float) -> float:
    """Return a step size that is stable on every batch, even one of the longest row alone."""
    longest = X[np.argmax(np.sum(X * X, axis=1))]
    return step_size(draw, objective, np.tile(longest, (len(X), 1)), lam)


def common_penalty_mistakes(objective: str) -> list[Mistake]:
    """Return the commonest penalty mistakes, for an exercise on which each is dear to try."""
    return [
        *BIAS_MISTAKES,
        *(m for m in convention_mistakes(objective) if m.id in _COMMON_FACTORS),
        Mistake(
            "lambda-ignored",
            "The penalty is missing: λ has no effect.",
            lambda c: {"lam": 0.0},
            slot="lam",
        ),
    ]


def step_mistakes(*ids: str) -> list[Mistake]:
    """Return the named mistakes in the number or the length of the steps."""
    return [mistake for mistake in STEP_MISTAKES if mistake.id in ids]


def start_ignored(name: str) -> Mistake:
    """Return the mistake of starting from zeros, and not from the argument of that name."""
    message = "The start is ignored: the descent starts from zeros."
    return Mistake("start-ignored", message, lambda c: {name: 0 * c.inputs[name]}, slot=name)


def _rmse(c: Case, w: Array, rows: Any) -> Any:
    return np.mean((c.X @ w - c.y) ** 2) ** 0.5


def _penalized_rmse(c: Case, w: Array, rows: Any) -> Any:
    a, b = (scale.at(len(c.X)) for scale in c.convention.ridge)
    penalty = b / a * c.lam * np.sum(w * w * c.convention.penalized(len(w)))
    return (_rmse(c, w, rows) ** 2 + penalty / len(c.X)) ** 0.5


def history_slips(right_batches: Callable[[Case], Any]) -> Callable[..., Mistake]:
    """Return a `slip` for ridge's descent on the given batches, with the RMSE after each step.

    Each batch has N row indices, so a single row is repeated.
    """

    def flawed(
        c: Case,
        batches: Any = right_batches,
        error: Any = _rmse,
        recorded: Any = lambda c, errors: errors[1:],
        **parts: Any,
    ) -> tuple[Array, Array]:
        w, errors = c.w0, [error(c, c.w0, slice(1))]
        for rows in batches(c):
            w = w - c.lr * flawed_gradient("ridge", c.but(X=c.X[rows], y=c.y[rows]), w, **parts)
            errors.append(error(c, w, rows))
        return w, np.array(recorded(c, errors))

    return slips(flawed)


def history_mistakes(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Return the mistakes in the output `errors`, for a `slip` from `history_slips`."""

    def squares(share: float) -> Mistake:
        return slip(
            "root-missing",
            "These are squared errors; each entry is the root of the mean square.",
            "errors",
            error=lambda c, w, rows: share * _rmse(c, w, rows) ** 2,
        )

    return [
        slip(
            "error-before-step",
            "Each entry is taken before its step; it should be taken after.",
            "errors",
            recorded=lambda c, errors: errors[:-1],
        ),
        slip(
            "start-recorded",
            "The error at the start is recorded too; there is one entry for each step.",
            "errors",
            recorded=lambda c, errors: errors,
        ),
        slip(
            "last-error-only",
            "Only the last error is kept; there is one entry for each step.",
            "errors",
            recorded=lambda c, errors: errors[-1:],
        ),
        squares(1),
        squares(0.5),
        slip(
            "penalty-in-error",
            "The entries include the penalty, which belongs in the steps alone.",
            "errors",
            error=_penalized_rmse,
        ),
    ]
