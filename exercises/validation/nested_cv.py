from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import Convention, ridge
from ridgemark.reference.selection import nested_cv
from ridgemark.reference.validation import average_of_folds, chosen_lambda, splits

from ..shared.choosing import candidate_fits, is_clear
from ..shared.crossval import ROOTED, error_of
from ..shared.easy import easy_selection, is_easy
from ..shared.options import (
    ERROR_OVERLOOKED,
    FOLD_AVERAGE_OVERLOOKED,
    SELECTION_OVERLOOKED,
    alternatives,
    only,
)
from ..shared.penalties import convention_mistakes
from ..shared.problems import OPTIMIZER_SLACK, Inputs, design, folds, lam_for

CANDIDATES = 200


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        easy = easy_selection(draw)
        if draw.convention.has_default_options or has_clear_choices(draw.convention, easy):
            return easy
    rows, count, alphas = draw.choice(
        (7, 3, (1, 20)), (8, 3, (12, 0.7)), (10, 3, (5, 1, 30)), (9, 4, (0.8, 15))
    )
    held, columns = folds(draw, rows, count), draw.choice(2, 3)
    lams = [lam_for(draw, "ridge", alpha, rows) for alpha in alphas]
    targets = plain_targets if draw.convention.has_default_options else telling_targets
    while True:
        X = design(draw, rows, columns)
        if (y := targets(draw, X, lams, held)) is not None:
            return {"X": X, "y": y, "lams": lams, "folds": held, "slack": 4 * OPTIMIZER_SLACK}


def has_clear_choices(course: Convention, problem: Inputs) -> Any:
    inputs = [problem[name] for name in ("X", "y", "lams", "folds")]
    return is_clear(course, nested_cv(*inputs, convention=course)[0].T).all()


def plain_targets(draw: Draw, X: Array, lams: list[float], held: list[Array]) -> Array | None:
    y: Array = np.round(draw.numbers(len(X)) + X @ draw.numbers(X.shape[1]) / 2, 2)
    inner = nested_cv(X, y, lams, held, convention=draw.convention)[0]
    least, second = np.sort(inner).T[:2]
    # Clear winners, and not the same one everywhere, or choosing once would do as well.
    return y if (second > 1.01 * least).all() and np.ptp(inner.argmin(axis=1)) > 0 else None


def telling_targets(draw: Draw, X: Array, lams: list[float], held: list[Array]) -> Array | None:
    """Return a y on which each wrong way to choose λ moves the result, if one of many is such.

    Few are, since a margin or a median hides most changes.
    """
    course, size = draw.convention, (CANDIDATES, len(X))
    ys = np.round(draw.numbers(*size) + draw.numbers(CANDIDATES, X.shape[1]) @ X.T / 2, 2)

    def errors(train: Array, val: Array) -> Any:
        return course.choice("error").rule(candidate_fits(course, X, ys, lams, train, val)[1])

    def inner_row(train: Array, test: Array) -> Any:
        others = [fold for fold in held if fold is not test]
        each = [errors(train & outside, val) for outside, val in splits(len(X), others)]
        return average_of_folds(each, others, course)

    # The axes of both are for λ, for the outer fold and for the candidate.
    inner = np.stack([inner_row(*split) for split in splits(len(X), held)], axis=1)
    outer = np.stack([errors(*split) for split in splits(len(X), held)], axis=1)

    def scored(picks: Any) -> Any:
        each_fold = np.broadcast_to(picks, (1, *outer.shape[1:]))
        return np.take_along_axis(outer, each_fold, axis=0)[0]

    best = partial(chosen_lambda, lams=lams, convention=course)
    wrong = [chosen_lambda(inner, lams, other) for other in alternatives(course, "selection")]
    wrong += [best(outer), best(outer.mean(axis=1)), best(inner.mean(axis=1))]
    wrong += [inner.argmax(axis=0), len(lams) - 1]
    each = scored(best(inner))
    results = [average_of_folds(scored(picks), held, course) for picks in wrong]
    results += [average_of_folds(each, held, c) for c in alternatives(course, "fold_average")]
    right = average_of_folds(each, held, course)
    merit = is_clear(course, inner).all(axis=0) * (abs(results - right) > 0.03 * right).sum(axis=0)
    return ys[merit.argmax()] if merit.max() >= len(results) - 1 else None


def flawed(
    c: Case,
    unseen: Any = lambda f, g: (f, g),
    error: Any = None,
    average: Any = None,
    pick: Any = lambda best, inner, outer: best(inner.T),
    reported: Any = lambda inner, outer: outer,
    final: Any = lambda f, last: (f,),
) -> tuple[Array, Any]:
    """`unseen` and `final` name the folds that an inner fit, and the refit, leave out."""
    error = error or partial(error_of, c)
    average = average or c.convention.choice("fold_average").rule
    best = partial(chosen_lambda, lams=c.lams, convention=c.convention)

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
    return inner, average(reported(inner, outer)[each, pick(best, inner, outer)], sizes)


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

        where $N$ counts only the rows being fitted. {{ layout }} The error on a fold is
        {{ choice("error").text }} of $(x_i^\top w - y_i)^2$ over its rows, with {{ no_half }}no
        penalty.

        Set each fold $f$ aside in turn, and cross-validate on the other $k - 1$ folds as they are:
        `inner[f, m]` is the {{ choice("fold_average").text }}, over the folds $g \neq f$, of the
        error on $g$ of the fit with `lams[m]` to the rows in neither $f$ nor $g$. In that row, take
        {{ choice("selection").text }}
        {%- if option("selection") == "least" %} (there are no ties){% endif %},
        refit with it on all rows outside $f$, and find its error on $f$.

        Return the pair `(inner, error)`: the array of shape $(k, M)$, and the
        {{ choice("fold_average").text }} of those $k$ errors. {{ fold_weights }}
    """,
    solution="""
        def nested_cv(X, y, lams, folds):
            def error(lam, scored, unseen):
                w = ridge(np.delete(X, unseen, axis=0), np.delete(y, unseen), lam)
                residual = X[scored] @ w - y[scored]
                return {{ choice("error").code.format("np.mean(residual**2)") }}

            def average(errors, scored):
                return {{ choice("fold_average").code.format(errors="errors", folds="scored") }}

            inner, outer = [], []
            for f, test in enumerate(folds):
                others = folds[:f] + folds[f + 1 :]
                table = [[error(lam, g, np.append(test, g)) for g in others] for lam in lams]
                row = [average(errors, others) for errors in table]
                {%- if option("selection") == "least" %}
                best = lams[np.argmin(row)]
                {%- else %}
                limit = {{ choice("selection").code }} * min(row)
                best = max(lam for lam, value in zip(lams, row) if value <= limit)
                {%- endif %}
                inner.append(row)
                outer.append(error(best, test, test))
            return np.array(inner), average(outer, folds)
    """,
    outputs={"inner": 2, "error": 3},
    objectives=("ridge",),
    options=("error", "fold_average", "selection"),
    uses=("ridge", "squared_error", "cv_error", "select_lambda"),
    cases=16,
    mistakes=[
        ERROR_OVERLOOKED,
        FOLD_AVERAGE_OVERLOOKED,
        SELECTION_OVERLOOKED,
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
            pick=lambda best, inner, outer: best(outer.T),
        ),
        in_error(
            "not-nested",
            "This is the least plain cross-validation error; each fold must choose its own λ.",
            pick=lambda best, inner, outer: best(outer.mean(axis=0)),
        ),
        in_error(
            "one-lambda-for-all",
            "One λ is chosen from all rows of `inner` together; each fold must choose its own.",
            pick=lambda best, inner, outer: best(inner.mean(axis=0)),
        ),
        in_error(
            "argmax",
            "It picks the λ with the largest inner error, not the least.",
            pick=lambda best, inner, outer: inner.argmax(axis=1),
        ),
        in_error(
            "refit-with-last-lambda",
            "The refit uses the last λ of the list, not the best one.",
            pick=lambda best, inner, outer: -1,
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
        only(
            "fold_average",
            "mean",
            slip(
                "pooled-over-rows",
                "The mean is over all rows at once, so larger folds count more; each counts alike.",
                average=lambda errors, sizes: np.average(errors, weights=sizes),
            ),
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
