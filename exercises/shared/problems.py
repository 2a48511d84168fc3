"""Small problems over the regimes that matter, with every term of a formula visible."""

from functools import partial
from math import ceil
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case
from ridgemark.graders.expectations import Minimizer
from ridgemark.reference import logistic_cost, ridge_cost
from ridgemark.reference.linear import ridge_matrix
from ridgemark.reference.validation import splits

from .options import enough_steps

Inputs = dict[str, Any]
COSTS = {"ridge": ridge_cost, "logistic": logistic_cost}

# Tolerances, of 1e-5 each, that a capped optimizer may be off on a well-conditioned problem.
OPTIMIZER_SLACK = 500
# An epsilon of 1e-8 inside a log stays within the tolerance up to this |xᵀw|.
LARGEST_SCORE = 6
# The slack of an easy problem, which the module `easy` describes.
EASY_SLACK = 60
# Most optimizers stop at an absolute tolerance, which large targets make small in comparison.
_SLOPE = 10


def design(draw: Draw, rows: int, columns: int, style: str = "plain") -> Array:
    """X with its column of ones. The style is plain, correlated or unscaled."""
    features = draw.numbers(rows, columns - 1)
    if style == "correlated":
        features[:, 1:] = np.round(0.5 * features[:, 1:] + features[:, :1], 3)
    elif style == "unscaled":
        features = np.round(features * (8, 0.2, 3, 1, 0.5)[: columns - 1], 3)
    # A constant column has no spread to divide by, for code that centres or scales it.
    if rows > 1 and (features == features[0]).all(axis=0).any():
        return design(draw, rows, columns, style)
    X: Array = draw.convention.with_ones(features)
    return X


def condition(matrix: Array) -> float:
    """The condition number of a symmetric matrix; huge if it is singular."""
    eigenvalues = np.linalg.eigvalsh(matrix)
    return float(eigenvalues[-1] / max(eigenvalues[0], 1e-12))


def strength(draw: Draw) -> float:
    """α in (summed loss) + α·(norm): moderate, small, large or zero."""
    return 0.0 if draw.fixed.get("lam") == 0 else draw.choice(2.0, 0.1, 5.0, 30.0, 0.0)


def lam_for(draw: Draw, objective: str, alpha: float, rows: int) -> float:
    """The λ that has about that strength under the convention."""
    unit = draw.convention.objective(objective).strength(1, rows)
    return tidy(alpha / unit, 1 if draw.small else 2)


def regression(draw: Draw, objective: str = "ridge") -> Inputs:
    """X, y and lam: tall, square or, with λ > 0, wide."""
    alpha, columns = strength(draw), draw.integer(2, 5)
    shape, spare = draw.choice("tall", "tall", "tall", "square", "wide"), draw.integer(1, 8)
    rows = {"square": columns, "wide": max(2, columns - 1 - spare % 2)}.get(shape, 0)
    rows = rows if rows and alpha else columns + spare
    style = draw.choice("plain", "correlated", "unscaled")
    X = design(draw, rows, columns, style)
    while not alpha and condition(X.T @ X) > 1e5:
        X = design(draw, rows, columns, style)
    return {"X": X, "y": draw.numbers(rows), "lam": lam_for(draw, objective, alpha, rows)}


def classification(draw: Draw) -> Inputs:
    """X, y with both labels in the convention's coding, lam, and a w that does not saturate."""
    problem = regression(draw, "logistic")
    X, positive = problem["X"], problem["y"] > 0
    positive[0] = not positive[-1]
    w = draw.numbers(X.shape[1])
    w = np.round(w / max(1, ceil(abs(X @ w).max() / LARGEST_SCORE)), 3)
    return {**problem, "y": draw.convention.encode(positive), "w": w}


def classes(draw: Draw, rows: int, count: int) -> Array:
    """Labels 0..count−1 in random order, each at least once."""
    return np.array(draw.shuffled([*range(count), *draw.integers(count, rows - count).tolist()]))


def step_size(draw: Draw, objective: str, X: Array, lam: float) -> float:
    """Short enough to be stable, and to leave each of a few steps a visible distance to go."""
    loss, penalty = (scale.at(len(X)) for scale in draw.convention.objective(objective))
    bend = 2 if objective == "ridge" else 0.25
    return tidy(0.4 / (bend * loss * float(np.vdot(X, X)) + 2 * penalty * lam), 1)


def descent(draw: Draw, objective: str, problem: Inputs, w0: Array) -> Inputs:
    """The problem with a start, a step size and a number of steps."""
    X, y, lam = problem["X"], problem["y"], problem["lam"]
    lr, steps = step_size(draw, objective, X, lam), draw.choice(2, 1, 3, 4, 2, 0, 9)
    if steps == 9:
        # Steps that move J by about 1e-4 show up a loose early stop, and leave one at 1e-8 alone.
        cost = partial(COSTS[objective], w0, X, y, convention=draw.convention)
        gradient = cost(lam)[1]
        short = min(lr / 10, tidy(1e-4 / float(gradient @ gradient + 1e-9), 1))
        # Such a stop may watch the loss without its penalty, so that must move too.
        lr, steps = (short, 9) if abs(short * gradient @ cost(0)[1]) > 1e-6 else (lr, 2)
    steps = enough_steps(draw.convention, steps)
    return {"w0": w0, "X": X, "y": y, "lam": lam, "lr": lr, "steps": steps}


def step_count(draw: Draw) -> int:
    return draw.choice(2, 1, 3, 4, 5, 0)


def folds(draw: Draw, rows: int, count: int) -> list[Array]:
    """A partition of the rows into scattered folds, uneven where `count` does not divide them."""
    order = draw.shuffled(range(rows))
    return [np.array(sorted(order[start::count])) for start in range(count)]


def easy_rows(draw: Draw, rows: int) -> tuple[Array, Array]:
    """Draw X, of a feature and the column of ones, and targets that follow the feature."""
    X = design(draw, rows, 2)
    while condition(X.T @ X) > 2.5:
        X = design(draw, rows, 2)
    feature = np.delete(X, draw.convention.bias, axis=1)[:, 0]
    return X, np.round(_SLOPE * feature + draw.numbers(rows) + 2, 2)


def easy_regression(draw: Draw, rows: int = 6) -> Inputs:
    """Draw X, y and lam of an easy problem, with its slack."""
    X, y = easy_rows(draw, rows)
    return {"X": X, "y": y, "lam": lam_for(draw, "ridge", rows, rows), "slack": EASY_SLACK}


def easy_folds(draw: Draw, rows: int, count: int) -> Inputs:
    """Draw an easy problem with `count` folds."""
    return {**easy_regression(draw, rows), "folds": folds(draw, rows, count)}


def validation(draw: Draw, alpha: float, rows: int, count: int) -> Inputs:
    """Draw X, y, lam and folds, such that every training set is conditioned well enough to fit.

    A third of the problems with `alpha` of 2 or more are easy ones, whose size, strength and slack
    are their own. A caller that replaces y or lam must therefore ask for a smaller `alpha`.
    """
    if alpha >= 2 and draw.choice(False, False, True):
        return easy_folds(draw, 6, 6) if count == rows else easy_folds(draw, 10, 3)
    held = folds(draw, rows, count)
    columns, style = draw.choice(2, 3, 2, 4), draw.choice("plain", "correlated")
    if alpha < 1:
        columns = min(columns, max(2, rows - len(held[0]) - 1))
    X = design(draw, rows, columns, style)
    while alpha < 1 and any(condition(X[t].T @ X[t]) > 200 for t, _ in splits(rows, held)):
        X = design(draw, rows, columns, "plain")
    lam = lam_for(draw, "ridge", alpha, rows)
    return {
        "X": X,
        "y": draw.numbers(rows),
        "lam": lam,
        "folds": held,
        "slack": 4 * OPTIMIZER_SLACK,
    }


def ridge_solution(case: Case, lam: float, w: Array) -> Minimizer:
    """Any weights whose ridge objective is as good as that of the minimizer `w`."""
    curvature = ridge_matrix(case.X, lam, convention=case.convention)
    if lam < 0:
        curvature = np.eye(len(w))
    return Minimizer(w, curvature, 1e-5 * float(case.y @ case.y) ** 0.5)
