from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import ridge
from ridgemark.reference.selection import nested_cv

from ..shared.crossval import ROOTED
from ..shared.easy import easy_selection, is_easy
from ..shared.penalties import convention_mistakes
from ..shared.problems import OPTIMIZER_SLACK, Inputs, design, folds, lam_for


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        return easy_selection(draw)
    rows, count, alphas = draw.choice(
        (7, 3, (1, 20)), (8, 3, (12, 0.7)), (10, 3, (5, 1, 30)), (9, 4, (0.8, 15))
    )
    held, columns = folds(draw, rows, count), draw.choice(2, 3)
    lams = [lam_for(draw, "ridge", alpha, rows) for alpha in alphas]
    while True:
        X, y = design(draw, rows, columns), draw.numbers(rows)
        y = np.round(y + X @ draw.numbers(columns) / 2, 2)
        inner = nested_cv(X, y, lams, held, convention=draw.convention)[0]
        least, second = np.sort(inner).T[:2]
        # Clear winners, and not the same one everywhere, or choosing once would do as well.
        if (second > 1.01 * least).all() and np.ptp(inner.argmin(axis=1)) > 0:
            return {"X": X, "y": y, "lams": lams, "folds": held, "slack": 4 * OPTIMIZER_SLACK}


def flawed(
    c: Case,
    unseen: Any = lambda f, g: (f, g),
    error: Any = lambda residual: np.mean(residual**2),
    average: Any = lambda errors, sizes: np.mean(errors),
    pick: Any = lambda inner, outer: inner.argmin(axis=1),
    reported: Any = lambda inner, outer: outer,
    final: Any = lambda f, last: (f,),
) -> tuple[Array, Any]:
    """`unseen` and `final` name the folds that an inner fit, and the refit, leave out."""

    def score(lam: float, fold: int, without: tuple[int, ...]) -> Any:
        train, val = np.ones(len(c.y), dtype=bool), c.folds[fold]
        for g in without:
            train[c.folds[g]] = False
        w = ridge(c.X[train], c.y[train], lam, convention=c.convention)
        return error(c.X[val] @ w - c.y[val])

    sizes, each = np.array([len(fold) for fold in c.folds]), np.arange(len(c.folds))
    inner, outer = np.zeros((2, len(each), len(c.lams)))
    for f, m in np.ndindex(inner.shape):
        others, lam = each[each != f], c.lams[m]
        inner[f, m] = average([score(lam, g, unseen(f, g)) for g in others], sizes[others])
        outer[f, m] = score(lam, f, final(f, others[-1]))
    return inner, average(reported(inner, outer)[each, pick(inner, outer)], sizes)


def keeps_fold_aside(call: Callable[[Case], Any], c: Case) -> bool:
    y = c.y + 5 * np.isin(range(len(c.y)), c.folds[0])
    return np.allclose(call(c)[0][0], call(c.but(y=y))[0][0], equal_nan=True)


slip = slips(flawed)
in_error = partial(slip, on="error")

exercise = Exercise(
    nested_cv,
    generate,
    title="Nested cross-validation",
    statement=r"""
        `folds` is a list of $k \geq 3$ arrays of row indices that together hold each row once;
        their sizes may differ. `lams` is a list of $M$ values of $\lambda > 0$. To fit is to
        minimize

        $$ {{ ridge.formula }} $$

        where $N$ counts only the rows being fitted. {{ layout }} The error on a fold is the mean
        of $(x_i^\top w - y_i)^2$ over its rows, with no $\frac{1}{2}$ and no penalty.

        Set each fold $f$ aside in turn, and cross-validate on the other $k - 1$ folds as they are:
        `inner[f, m]` is the plain mean, over the folds $g \neq f$, of the error on $g$ of the fit
        with `lams[m]` to the rows in neither $f$ nor $g$. Take the $\lambda$ that is best in that
        row (there are no ties), refit with it on all rows outside $f$, and find its error on $f$.

        Return the pair `(inner, error)`: the array of shape $(k, M)$, and the plain mean of those
        $k$ errors.
    """,
    solution="""
        def nested_cv(X, y, lams, folds):
            def error(lam, scored, unseen):
                w = ridge(np.delete(X, unseen, axis=0), np.delete(y, unseen), lam)
                return np.mean((X[scored] @ w - y[scored]) ** 2)

            inner, outer = [], []
            for f, test in enumerate(folds):
                others = folds[:f] + folds[f + 1 :]
                table = [[error(lam, g, np.append(test, g)) for lam in lams] for g in others]
                inner.append(np.mean(table, axis=0))
                outer.append(error(lams[np.argmin(inner[-1])], test, test))
            return np.array(inner), np.mean(outer)
    """,
    outputs={"inner": 2, "error": 3},
    objectives=("ridge",),
    uses=("ridge", "squared_error", "cv_error", "select_lambda"),
    cases=12,
    mistakes=[
        slip(
            "outer-fold-in-inner-fits",
            "The inner fits still see the rows of the fold that was set aside.",
            unseen=lambda f, g: (g,),
        ),
        slip(
            "training-error",
            "The inner fits see the fold that they are scored on.",
            unseen=lambda f, g: (f,),
        ),
        in_error(
            "inner-error-reported",
            "This is the mean of the least inner errors, which is optimistic: score each winner "
            "on the fold that was set aside.",
            reported=lambda inner, outer: inner,
        ),
        in_error(
            "chosen-on-outer-fold",
            "λ is chosen by its error on the fold that was set aside, which must have no say.",
            pick=lambda inner, outer: outer.argmin(axis=1),
        ),
        in_error(
            "not-nested",
            "This is the least plain cross-validation error; each fold must choose its own λ.",
            pick=lambda inner, outer: outer.mean(axis=0).argmin(),
        ),
        in_error(
            "one-lambda-for-all",
            "One λ is chosen from all rows of `inner` together; each fold must choose its own.",
            pick=lambda inner, outer: inner.mean(axis=0).argmin(),
        ),
        in_error(
            "argmax",
            "It picks the λ with the largest inner error, not the least.",
            pick=lambda inner, outer: inner.argmax(axis=1),
        ),
        in_error(
            "refit-with-last-lambda",
            "The refit uses the last λ of the list, not the best one.",
            pick=lambda inner, outer: -1,
        ),
        in_error(
            "no-refit",
            "The last inner fit is scored; refit on all the rows outside the fold first.",
            final=lambda f, last: (f, last),
        ),
        in_error(
            "trained-on-all-rows",
            "The refit is on all the rows, so the fold that was set aside is not held out.",
            final=lambda f, last: (),
        ),
        slip(
            "half-mse", "The errors are halved; there is no ½.", error=lambda r: np.mean(r**2) / 2
        ),
        slip("rmse", ROOTED, error=lambda residual: np.mean(residual**2) ** 0.5),
        slip(
            "folds-summed",
            "The errors are summed over the folds, not averaged.",
            average=lambda errors, sizes: np.sum(errors),
        ),
        slip(
            "pooled-over-rows",
            "The mean is over all rows at once, so larger folds count more; each counts alike.",
            average=lambda errors, sizes: np.average(errors, weights=sizes),
        ),
        Mistake(
            "divided-by-k",
            "The inner errors are divided by k, but there are only k − 1 of them.",
            then=lambda inner, c: inner * (1 - 1 / len(inner)),
            on="inner",
            slot="factor",
        ),
        *convention_mistakes("ridge"),
    ],
    properties=[
        Property(
            "inner[0] changes with the targets of fold 0, whose rows should be set aside there.",
            keeps_fold_aside,
        )
    ],
)
