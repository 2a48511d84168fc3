from itertools import count, islice

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, slips
from ridgemark.reference import lasso_cd
from ridgemark.reference.lasso import lasso_thresholds, sweeps

from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs
from ..shared.sparse import lasso_problem, lasso_shape, optimal
from ..shared.sweeps import (
    MOST_SWEEPS,
    coupled_problem,
    flawed_descent,
    moving_one_way,
    stop_slips,
    update_slips,
)


def overshooting(draw: Draw) -> Inputs:
    """The second sweep shrinks every weight, which ends a stop test on |w| − |old|."""
    X = draw.convention.with_ones(np.array([[0.0, 3.0], [1.0, -3.0], [-1.0, -1.0], [-3.0, 0.0]]))
    X = X / np.linalg.norm(X, axis=0) if draw.fixed.get("unit_norm") else X
    y = np.round(np.array([-3, 3, -3, -2]) * draw.number(1, 3), 3)
    return {"X": X, "y": y, "lam": 0.0, "tol": 1e-4, "w0": np.zeros(3)}


def generate(draw: Draw) -> Inputs:
    kind = draw.choice(*["ordinary"] * 18, "overshooting", "coupled")
    if kind == "overshooting":
        return overshooting(draw)
    if kind == "coupled":
        return {**coupled_problem(draw), "w0": np.zeros(3)}
    rows, columns, share, style = lasso_shape(draw)
    tol, sign = draw.choice(1e-4, 1e-3, 1e-6), draw.choice(-1, 1)
    pull = draw.choice(*[None] * 10, 0, -1)
    pull = pull if share < 1 else None  # With only a bias, it would leave nothing to move.
    for retries in count():
        # Each retry is better conditioned, so that few are needed.
        problem = lasso_problem(draw, rows + 2 * retries, columns, share, style)
        if pull is not None and draw.convention.bias_penalized:
            # A weight that stands still at first ends a stop test that any one weight satisfies.
            problem["y"] = np.round(problem["y"] - problem["y"].mean(), 3)
        X, y, start, style = problem["X"], problem["y"], np.zeros(columns), "plain"
        thresholds = lasso_thresholds(X, problem["lam"], convention=draw.convention)
        descent = sweeps(start, X.T @ X, y @ X, thresholds)
        _, first = next(descent)
        if any(abs(w - before).max() < tol for before, w in islice(descent, MOST_SWEEPS)):
            break
    problem = moving_one_way(draw, problem, first, sign)
    if pull is not None and draw.convention.bias == 0 and not draw.convention.bias_penalized:
        # Shifting y changes only the bias's first move. Here it is none, or cancels the others,
        # which ends a stop test that watches one weight, or that adds the moves before abs.
        moves = sign * abs(first)
        problem["y"] = problem["y"] + (pull * moves[1:].sum() - moves[0]) * X[:, 0]
    return {**problem, "tol": tol, "w0": start}


slip = slips(lambda c, **parts: flawed_descent(c, np.zeros(c.X.shape[1]), c.lam, **parts))

exercise = Exercise(
    lasso_cd,
    generate,
    title="The lasso by coordinate descent",
    statement=r"""
        Minimize

        $$ {{ lasso.formula }} $$

        by cyclic coordinate descent: set each weight in turn to the value that minimizes $J$ with
        the others held, and repeat such sweeps until no weight moves by `tol` or more in a sweep.
        Any start and any order of the weights will do.

        {{ layout }} Its columns are not standardized. `y` has shape $(N,)$ and `lam` is
        $\lambda \geq 0$. Return $w$, with shape $(d,)$.
    """,
    solution="""
        def lasso_cd(X, y, lam, tol):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            thresholds = np.where({{ mask }}, b * lam / (2 * a), 0)
            w = np.zeros(d)
            while True:
                before = w.copy()
                for j, x in enumerate(X.T):
                    partial_residual = y - X @ w + x * w[j]
                    w[j] = soft_threshold(x @ partial_residual, thresholds[j]) / (x @ x)
                if np.max(np.abs(w - before)) < tol:
                    return w
    """,
    outputs={"w": 1},
    expect={"w": lambda c: optimal(c, c.lam, c.tol)},
    objectives=("lasso",),
    uses=("soft_threshold", "lasso_step"),
    cases=40,
    mistakes=[
        *stop_slips(slip),
        *penalty_mistakes("lasso"),
        slip(
            "stop-test-any-weight",
            "It stops as soon as one weight stands still, not when all do.",
            change=lambda moves: abs(moves).min(),
        ),
        slip(
            "bias-not-updated",
            "The bias never moves: it takes its step too, only without the threshold.",
            moves_bias=False,
        ),
        *update_slips(slip),
    ],
)
