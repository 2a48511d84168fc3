"""Problems on which coordinate descent ends soon, and mistakes in when it stops."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, Undefined
from ridgemark.reference.lasso import lasso_thresholds, sweeps

from .problems import Inputs, condition, lam_for
from .sparse import coordinate_slips, flawed_coordinate, lasso_problem

# Keeps grading quick, and far below any cap on sweeps that a right solution may have.
MOST_SWEEPS = 20


def quick_problem(draw: Draw, share: float) -> Inputs:
    """X, y, lam and tol, with columns far enough from parallel for any start to settle soon."""
    columns = draw.choice(2, 3, 3, 4)
    rows, style = columns + draw.choice(2, 3, 5, 7), draw.choice("plain", "unscaled")
    tol, sign = draw.choice(1e-4, 1e-3, 1e-5), draw.choice(-1, 1)
    while True:
        problem = lasso_problem(draw, rows, columns, share, style)
        X, y = problem["X"], problem["y"]
        unit = X / np.linalg.norm(X, axis=0)
        if problem["lam"] > 0 and 1.5 < condition(unit.T @ unit) < 7:
            break
    thresholds = lasso_thresholds(X, problem["lam"], convention=draw.convention)
    _, first = next(sweeps(np.zeros(columns), X.T @ X, y @ X, thresholds))
    return {**moving_one_way(draw, problem, first, sign), "tol": tol}


def coupled_problem(draw: Draw) -> Inputs:
    """Draw X, y, lam and tol on which updating all weights at once cannot converge.

    The three columns lean the same way and λ leaves every weight in use, so such updates
    overshoot by a fifth more each time. One weight at a time, the descent ends soon.
    """
    X = draw.convention.with_ones(np.array([[2.0, 3], [2, 0], [0, 2], [2, 1], [-1, -1]]))
    y = np.round(X @ (2 + draw.numbers(3) / 4) + draw.numbers(5) / 4, 2)
    if draw.fixed.get("unit_norm"):
        X = X / np.linalg.norm(X, axis=0)
    largest = float(abs((y - y.mean()) @ X).max())
    return {"X": X, "y": y, "lam": lam_for(draw, "lasso", largest / 20, len(y)), "tol": 1e-6}


def moving_one_way(draw: Draw, problem: Inputs, first: Array, sign: int) -> Inputs:
    """The problem with signs flipped so that the `first` sweep's moves all have that sign.

    A stop test without abs then stops at once.
    """
    flip = -1 if first[draw.convention.bias] * sign < 0 else 1
    X = problem["X"] * np.where(flip * first * sign < 0, -1, 1)
    return {**problem, "X": X, "y": problem["y"] * flip}


def largest_move(moves: Array) -> Any:
    return abs(moves).max()


def flawed_sweeps(
    w0: Array, update: Callable[[int, Array], float], tol: float, change: Any
) -> Array:
    w = w0.copy()
    for _ in range(2 * MOST_SWEEPS):
        before = w.copy()
        for j in range(len(w)):
            w[j] = update(j, w)
        if change(w - before) < tol:
            return w
    raise Undefined


def flawed_descent(
    c: Case,
    w0: Array,
    lam: float,
    change: Any = largest_move,
    moves_bias: bool = True,
    **parts: Any,
) -> Array:
    """The lasso from `w0`; `parts` are those of `flawed_coordinate`."""
    thresholds = lasso_thresholds(c.X, lam, convention=c.convention).tolist()
    still = None if moves_bias else c.convention.bias % len(w0)

    def update(j: int, w: Array) -> Any:
        return w[j] if j == still else flawed_coordinate(c, j, w, thresholds[j], **parts)

    return flawed_sweeps(w0, update, c.tol, change)


def update_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation calls `flawed_descent`."""
    # With the full residual the sweeps do not settle, so there is no output to reproduce.
    return [mistake for mistake in coordinate_slips(slip) if mistake.id != "full-residual"]


def stop_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation hands its part `change` to `flawed_sweeps`."""
    no_abs = partial(
        slip,
        "stop-test-without-abs",
        "The stop test takes no absolute value, so it stops while weights still move the "
        "other way.",
    )
    return [
        slip(
            "single-sweep",
            "It stops after one sweep. Check that the stop test sees how far the weights moved "
            "(the old ones need .copy()), and that the return is outside the loop.",
            change=lambda moves: 0,
        ),
        no_abs(change=np.max),
        no_abs(change=lambda moves: -moves.min()),
        no_abs(change=np.sum),
    ]
