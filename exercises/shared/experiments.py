"""What the ready-made experiments share. Those that are `helpers` are handed out as source."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.questions.experiment import Table, reading
from ridgemark.graders.questions.question import Wrong
from ridgemark.reference import Objective

from ..catalogue import load


def exercises(*ids: str) -> list[Exercise]:
    """Return the catalogue's exercises with these ids."""
    return [load(id) for id in ids]


def setting(draw: Draw) -> dict[str, Any]:
    """Return a seed for `np.random.RandomState`, and where the column of ones stands.

    NumPy promises that a RandomState gives the same numbers in every version.
    """
    return {"seed": draw.integer(0, 2**31 - 1), "ones": draw.convention.ones}


def lambdas(objective: Objective, rows: int, strengths: Sequence[float] | Array) -> list[float]:
    """Return the short λs whose `objective.strength` is near these, whatever the convention."""
    return [tidy(strength / objective.strength(1, rows)) for strength in strengths]


def is_clear_minimum(values: Array) -> bool:
    """Return whether every right solver finds the least value in the same row."""
    least, second = np.sort(values)[:2]
    return bool(second > 1.01 * least)


def errors_at_best_lambda(table: Table, fitted_rows: int, new_rows: int) -> dict[str, Any] | None:
    """Ask for both errors at the λ that predicts best, if that is clear and not the first."""
    fitted, new = table[f"on the {fitted_rows} fitted"], table[f"on {new_rows} new"]
    best = new.argmin()
    if best == 0 or not is_clear_minimum(new):
        return None
    trusted = f"The λ that fits the {fitted_rows} points best is not the one that predicts best."
    return {
        "lam": table["lam"][best],
        "answer": [
            reading(fitted[best], [Wrong("chosen-by-training", trusted, fitted[0])], "training"),
            reading(new[best], [Wrong("chosen-by-training", trusted, new[0])], "new"),
        ],
    }


def sampled_rows(draw: Draw, table: Array, count: int) -> Array:
    """Return some rows of a table, each at most once."""
    return table[np.argsort(draw.integers(2**31, len(table)), kind="stable")[:count]]


def with_ones(features: Array, data: Any) -> Array:
    """Return the features with the column of ones where the sheet puts it."""
    ones = np.ones(len(features))
    return np.column_stack([ones, features] if data.ones == "first" else [features, ones])


def feature_weights(w: Array, data: Any) -> Array:
    """Return the weights without the bias."""
    return w[..., 1:] if data.ones == "first" else w[..., :-1]


def patients(data: Any, training: int) -> tuple[Array, Array]:
    """Return X and y from `data.patients`, standardized by the first `training` rows."""
    known = data.patients[:training]
    table = (data.patients - known.mean(axis=0)) / known.std(axis=0)
    return with_ones(table[:, :-1], data), table[:, -1]
