from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.graders.expectations import Close
from ridgemark.reference import Convention, cv_error, select_lambda
from ridgemark.reference.validation import average_of_folds, chosen_lambda, splits

from ..shared.choosing import candidate_fits, is_clear
from ..shared.crossval import choice_slips, fit, flawed_cv
from ..shared.easy import easy_selection, is_easy
from ..shared.options import SELECTION_OVERLOOKED, alternatives
from ..shared.penalties import convention_mistakes
from ..shared.problems import Inputs, lam_for, ridge_solution, validation

# Few targets make a slip in the validation error change the choice, so many are tried at once.
CANDIDATES = 100


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        easy = easy_selection(draw)
        if draw.convention.has_default_options or has_clear_choice(draw.convention, **easy):
            return easy
    rows, count = draw.choice((5, 2), (7, 2), (7, 3), (8, 3))
    alphas = draw.choice((1, 2, 4), (0.3, 1, 2), (1, 3, 10, 30))
    size = draw.choice(1, 10, 0.1)
    lams = draw.shuffled([lam_for(draw, "ridge", alpha, rows) for alpha in alphas])
    while True:
        problem = validation(draw, min(alphas), rows, count)
        X, held = problem["X"], problem["folds"]
        ys = size * (
            draw.numbers(CANDIDATES, X.shape[1]) @ X.T + 2 * draw.numbers(CANDIDATES, rows)
        )
        ys = np.round(ys, 0 if draw.small and size == 1 else 2)
        if (merit := merits(draw, X, ys, lams, held)).max() > 0:
            y = ys[merit.argmax()]
            return {"X": X, "y": y, "lams": lams, "folds": held, "slack": problem["slack"]}


def has_clear_choice(
    course: Convention, X: Array, y: Array, lams: Any, folds: Any, **_: Any
) -> Any:
    return is_clear(
        course, np.array([cv_error(X, y, lam, folds, convention=course) for lam in lams])
    )


def merits(draw: Draw, X: Array, ys: Array, lams: list[float], held: list[Array]) -> Any:
    """For each candidate y: 0 without a clear choice of λ, and more for each slip that moves it."""
    course = draw.convention
    fits = [candidate_fits(course, X, ys, lams, *split) for split in splits(len(X), held)]
    squares = np.array([mse for _, mse in fits])
    norms = np.array([course.penalized(X.shape[1]) @ W**2 for W, _ in fits])
    penalties, sizes = np.array(lams)[:, None] * norms, [len(fold) for fold in held]

    def averaged(convention: Convention, added: Any = 0) -> Any:
        errors = convention.choice("error").rule(squares) + added
        return average_of_folds(errors, held, convention)

    def penalized(factor: Any) -> Any:
        return averaged(course, np.array([factor(n) for n in sizes])[:, None, None] * penalties)

    right, each = averaged(course), course.choice("error").rule(squares)
    pooled = np.average(each, axis=0, weights=sizes)
    slipped = [penalized(lambda n: 1 / n), penalized(course.ridge.penalty.at), each[0], each[-1]]
    picks = [chosen_lambda(errors, lams, course) for errors in (*slipped, pooled)]
    worth = [3, 3, 1, 1, 1]
    for name, _ in course.options:
        for other in alternatives(course, name):
            picks.append(chosen_lambda(averaged(other), lams, other))
            worth.append(3 if name == "selection" else 1)
    moved = np.array(picks) != chosen_lambda(right, lams, course)
    return is_clear(course, right) * (1 + moved.T @ worth)


def on_fold(c: Case, lam: float, index: int) -> Any:
    return fit(c, list(splits(len(c.X), c.folds))[index][0], lam)


def other_bias(c: Case) -> Any:
    return c.convention._replace(bias_penalized=not c.convention.bias_penalized)


def flawed(
    c: Case,
    pick: Any = None,
    report: Any = lambda c, best, errors: c.lams[best],
    refit: Any = lambda c, lam: fit(c, slice(None), lam),
    **parts: Any,
) -> Any:
    errors = [flawed_cv(c, lam, **parts) for lam in c.lams]
    best = pick(errors) if pick else chosen_lambda(errors, c.lams, c.convention)
    return report(c, best, errors), refit(c, c.lams[best])


slip = slips(flawed)
no_refit = partial(
    slip, "no-refit", "They come from the folds' fits, not a refit on all rows.", "w"
)
on_fitted_rows = partial(
    slip,
    "training-error",
    "λ is chosen by the error on rows that were fitted, which favours the smallest.",
    fitted=lambda train, val: slice(None),
)

exercise = Exercise(
    select_lambda,
    generate,
    title="Choosing λ by cross-validation",
    statement=r"""
        For each $\lambda$ in the list `lams`, which is in no particular order, find ridge's
        cross-validation error: the {{ choice("fold_average").text }} over `folds`, a list of arrays
        of validation rows, of {{ choice("error").words }} on the fold (with {{ no_half }}no
        penalty) of the $w$ that minimizes

        $$ {{ ridge.formula }} $$

        on the $N$ rows outside the fold. {{ fold_weights }} {{ layout }}

        Return the pair `(lam, w)`: {{ choice("selection").text }}
        {%- if option("selection") == "least" %} (there are no ties){% endif %}, and
        the weights, with shape $(d,)$, of ridge refitted with it on all the rows.
    """,
    solution="""
        def select_lambda(X, y, lams, folds):
            errors = [cv_error(X, y, lam, folds) for lam in lams]
            {%- if option("selection") == "least" %}
            best = lams[np.argmin(errors)]
            {%- else %}
            limit = {{ choice("selection").code }} * min(errors)
            best = max(lam for lam, error in zip(lams, errors) if error <= limit)
            {%- endif %}
            return best, ridge(X, y, best)
    """,
    outputs={"lam": 2, "w": 3},
    expect={
        "lam": lambda c: Close(c.result[0], atol=1e-12),
        "w": lambda c: ridge_solution(c, *c.result),
    },
    objectives=("ridge",),
    options=("error", "fold_average", "selection"),
    uses=("ridge", "cv_error"),
    mistakes=[
        no_refit(refit=partial(on_fold, index=-1)),
        no_refit(refit=partial(on_fold, index=0)),
        no_refit(
            refit=lambda c, lam: np.mean([on_fold(c, lam, i) for i in range(len(c.folds))], 0)
        ),
        slip(
            "refit-with-last-lambda",
            "They are fitted with the last λ of the list, not the best one.",
            "w",
            refit=lambda c, lam: fit(c, slice(None), c.lams[-1]),
        ),
        slip(
            "refit-without-penalty",
            "They are refitted without the penalty.",
            "w",
            refit=lambda c, lam: fit(c, slice(None), 0),
        ),
        slip(
            "refit-bias",
            "The refit treats the bias otherwise than the sheet, which the folds' fits follow.",
            "w",
            refit=lambda c, lam: fit(c.but(convention=other_bias(c)), slice(None), lam),
        ),
        SELECTION_OVERLOOKED,
        slip("argmax", "It picks the λ with the largest error, not the least.", pick=np.argmax),
        slip("last-lambda", "It always ends up with the last λ of the list.", pick=lambda e: -1),
        slip("first-lambda", "It always ends up with the first λ of the list.", pick=lambda e: 0),
        slip(
            "index-returned",
            "This is the position of the best λ in the list, not its value.",
            "lam",
            report=lambda c, best, errors: best,
        ),
        slip(
            "error-returned",
            "This is the least error, not the λ that gave it.",
            "lam",
            report=lambda c, best, errors: errors[best],
        ),
        on_fitted_rows(scored=lambda train, val: slice(None)),
        on_fitted_rows(),
        *choice_slips(slip)[2:],
        *convention_mistakes("ridge"),
    ],
)
