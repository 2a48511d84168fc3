"""Queries with no tie among their neighbours, and mistakes in finding those neighbours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, Property
from ridgemark.reference.neighbours import squared_distances

from .options import only, overlooked
from .problems import Inputs


def _points(draw: Draw, rows: int, columns: int, k: int) -> Array:
    if draw.convention.has_default_options or not draw.small:
        return draw.numbers(rows, columns)
    # The usual few whole numbers are too often equally far for other distances and tie rules.
    reach = max(9, k * k)
    return np.asarray(draw.integers(2 * reach + 1, rows, columns) - reach, dtype=float)


def neighbour_problem(
    draw: Draw,
    k: int,
    targets: Callable[[int], Array],
    decided: Callable[[Array], Any] = lambda nearby: True,
) -> Inputs:
    """X, y, X_new and k. `decided` says which rows of neighbours' targets have one answer."""
    queries, columns = draw.choice(3, 12, 16, 20, 24), draw.choice(2, 3, 4)
    rows = k + draw.choice(2, 6, 9, 13)
    while True:
        X, y = _points(draw, rows, columns, k), targets(rows)
        X_new = _points(draw, 4 * queries, columns, k)
        squares = squared_distances(X, X_new, convention=draw.convention)
        order, ranked = squares.argsort(axis=1), np.sort(squares)
        # Near a distance of 0, ‖a‖² − 2aᵀb + ‖b‖² can round to below it and have no root.
        clear = (ranked[:, k] - ranked[:, k - 1] > 0.01) & (ranked[:, 0] > 0.01)
        # Without ties in the commonest wrong distance either, that mistake has one output.
        manhattan = np.sort(abs(X_new[:, None] - X).sum(axis=2))
        clear &= manhattan[:, k] - manhattan[:, k - 1] > 0.001
        if draw.convention.option("vote_ties") == "nearest":
            clear &= (np.diff(ranked[:, :k]) > 0.01).all(axis=1)
        X_new = X_new[clear & decided(y[order[:, :k]])]
        if len(X_new) >= queries:
            return {"X": X, "y": y, "X_new": X_new[:queries], "k": k}


def flawed_neighbours(
    c: Case,
    combine: Callable[[Array, Array], Any],
    distance: Any = None,
    chosen: Any = lambda order, k: order[:, :k],
    target: Any = lambda c: c.y,
) -> Array:
    """`combine(targets, distances)` turns one query's neighbours into its prediction."""
    gaps, order = c.X_new[:, None] - c.X, c.convention.choice("distance").rule
    distances = distance(gaps) if distance else np.linalg.norm(gaps, order, axis=2)
    rows = chosen(distances.argsort(axis=1, kind="stable"), c.k)
    return np.array([combine(target(c)[near], far[near]) for near, far in zip(rows, distances)])


def _standardized(c: Case) -> Inputs:
    return {"X": c.X / c.X.std(axis=0), "X_new": c.X_new / c.X.std(axis=0)}


def choice_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Return the mistakes in taking k of the sorted rows, for a `slip` that accepts `chosen`."""
    return [
        slip(
            "farthest-neighbours",
            "It takes the k farthest rows: the sort puts the nearest first.",
            chosen=lambda order, k: order[:, -k:],
        ),
        slip(
            "nearest-skipped",
            "The nearest row is skipped, as if it were the query itself; it is not.",
            chosen=lambda order, k: order[:, 1 : k + 1],
        ),
        slip(
            "k-ignored",
            "Only the nearest row counts, whatever k is.",
            chosen=lambda order, k: order[:, :1],
        ),
    ]


def neighbour_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation calls `flawed_neighbours`."""
    off_by_one = partial(slip, "k-off-by-one")
    return [
        *choice_slips(slip),
        off_by_one("It takes k + 1 neighbours.", chosen=lambda order, k: order[:, : k + 1]),
        off_by_one(
            "It takes k − 1 neighbours: a slice already leaves out its end.",
            chosen=lambda order, k: order[:, : k - 1],
        ),
        slip(
            "rows-not-sorted",
            "It takes the first k rows of X: sorting the distances loses which row each is for.",
            chosen=lambda order, k: np.sort(order)[:, :k],
        ),
        overlooked("distance", "The distance is the Euclidean one; your sheet asks for another."),
        only(
            "distance",
            "euclidean",
            slip(
                "manhattan-distance",
                "The distance sums absolute differences; the Euclidean one sums their squares.",
                distance=lambda gaps: abs(gaps).sum(axis=2),
            ),
        ),
        slip(
            "squared-after-summing",
            "The differences are summed first and squared after, so they cancel.",
            distance=lambda gaps: abs(gaps.sum(axis=2)),
        ),
        slip(
            "feature-skipped",
            "The first feature is left out of the distance: X has no column of ones.",
            distance=lambda gaps: np.linalg.norm(gaps[:, :, 1:], axis=2),
        ),
        slip(
            "feature-skipped",
            "The last feature is left out of the distance: X holds no column of targets.",
            distance=lambda gaps: np.linalg.norm(gaps[:, :, :-1], axis=2),
        ),
        Mistake(
            "training-rows-predicted",
            "The predictions are for the rows of X, not for those of X_new.",
            lambda c: {"X_new": c.X},
        ),
        Mistake("features-scaled", "The features are scaled; use them as they are.", _standardized),
    ]


ORDER_IS_IRRELEVANT = Property(
    "Your predictions change when the training rows come in another order.",
    lambda call, c: np.allclose(call(c), call(c.but(X=c.X[::-1], y=c.y[::-1])), equal_nan=True),
)
