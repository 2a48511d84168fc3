"""Mistakes in cross-validating ridge."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.exercise import Case, Mistake, Undefined
from ridgemark.reference import ridge, ridge_cost
from ridgemark.reference.validation import average_of_folds, splits

from .options import ERROR_OVERLOOKED, FOLD_AVERAGE_OVERLOOKED, unless

ROOTED = "This is a root mean squared error; the sheet takes no root."


def fit(c: Case, rows: Any, lam: float) -> Array:
    return ridge(c.X[rows], c.y[rows], lam, convention=c.convention)


def error_of(c: Case, residual: Array) -> Any:
    """Return the error that the case's convention gives these residuals."""
    return c.convention.choice("error").rule(np.mean(residual**2))


def flawed_cv(
    c: Case,
    lam: float,
    held: Any = lambda c: c.folds,
    fitted: Any = lambda train, val: train,
    scored: Any = lambda train, val: val,
    error: Any = None,
    penalty: Any = lambda c, w, lam, rows: 0,
    combine: Any = None,
    prepare: Any = (np.asarray, np.asarray),
) -> Any:
    errors, folds, error = [], held(c), error or partial(error_of, c)
    for split in splits(len(c.X), folds):
        train, rows = fitted(*split), scored(*split)
        if lam == 0 and np.linalg.matrix_rank(c.X[train]) < c.X.any(axis=0).sum():
            raise Undefined  # Many fits are equally good, and solvers differ in which they return.
        w = ridge(prepare[0](c.X[train]), c.y[train], lam, convention=c.convention)
        residual = prepare[1](c.X[rows]) @ w - c.y[rows]
        errors.append(error(residual) + penalty(c, w, lam, len(residual)))
    return combine(errors, folds) if combine else average_of_folds(errors, folds, c.convention)


def _norm(c: Case, w: Array) -> Any:
    return np.sum(w * w * c.convention.penalized(len(w)))


def _as_in_cost(c: Case, w: Array, lam: float, rows: int) -> float:
    zeros = np.zeros((rows, len(w)))
    return ridge_cost(w, zeros, zeros[:, 0], lam, convention=c.convention)[0]


def choice_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Mistakes that change which λ looks best, for a `slip` built on `flawed_cv`."""
    penalized = partial(
        slip, "penalty-in-validation", "The validation error includes the penalty; it should not."
    )
    return [
        slip(
            "trained-on-all-rows",
            "The model is fitted on all the rows, so the held-out ones are not held out.",
            fitted=lambda train, val: slice(None),
        ),
        slip(
            "training-error",
            "The error is measured on the training rows, not on the held-out ones.",
            scored=lambda train, val: train,
        ),
        slip(
            "last-fold-only",
            "Only the last fold's error is kept: each one overwrites the one before.",
            combine=lambda errors, folds: errors[-1],
        ),
        slip(
            "first-fold-only",
            "Only the first fold's error is used: the loop ends after one turn.",
            combine=lambda errors, folds: errors[0],
        ),
        penalized(penalty=lambda c, w, lam, rows: lam * _norm(c, w)),
        penalized(penalty=lambda c, w, lam, rows: lam * _norm(c, w) / rows),
        penalized(penalty=_as_in_cost),
    ]


def error_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """All that goes wrong in a cross-validation error."""
    skipped = partial(slip, "fold-skipped", "The loop leaves out the first or the last fold.")
    return [
        *choice_slips(slip),
        ERROR_OVERLOOKED,
        FOLD_AVERAGE_OVERLOOKED,
        slip(
            "half-mse",
            "The squared error is halved; the validation error has no ½.",
            error=lambda residual: np.mean(residual**2) / 2,
        ),
        slip(
            "folds-summed",
            "The errors are summed over the folds, not averaged.",
            combine=lambda errors, folds: np.sum(errors),
        ),
        slip(
            "last-fold-only",
            "Only the last fold's error is kept, and then divided by the number of folds.",
            combine=lambda errors, folds: errors[-1] / len(errors),
        ),
        slip(
            "divided-by-one-less",
            "The errors are divided by one less than their number.",
            combine=lambda errors, folds: np.sum(errors) / (len(errors) - 1),
        ),
        slip(
            "errors-not-averaged",
            "The errors come back as a list; return their mean.",
            combine=lambda errors, folds: np.array(errors),
        ),
        skipped(combine=lambda errors, folds: np.mean(errors[:-1])),
        skipped(combine=lambda errors, folds: np.mean(errors[1:])),
        skipped(combine=lambda errors, folds: np.sum(errors[:-1]) / len(errors)),
        slip(
            "absolute-error",
            "The residuals enter by their absolute values, not their squares.",
            error=lambda residual: np.mean(abs(residual)),
        ),
        slip("residuals-not-squared", "The residuals are not squared.", error=np.mean),
        unless(
            "error",
            "rmse",
            slip("rmse", ROOTED, combine=lambda errors, folds: np.mean(errors) ** 0.5),
        ),
        slip(
            "root-after-averaging",
            "The root is taken once, at the end; your sheet takes it in each fold.",
            error=lambda residual: np.mean(residual**2),
            combine=lambda errors, folds: np.mean(errors) ** 0.5,
        )._replace(when=lambda convention: convention.option("error") == "rmse"),
        slip(
            "scored-on-all-rows",
            "The error is measured on all the rows, not on the held-out ones alone.",
            scored=lambda train, val: slice(None),
        ),
    ]
