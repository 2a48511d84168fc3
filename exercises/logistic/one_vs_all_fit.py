from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, Undefined
from ridgemark.graders.expectations import Expectation, Minimizer
from ridgemark.reference.logistic_fits import logistic_optimum, one_vs_all_fit

from ..shared.fits import (
    ANY_METHOD,
    SENSITIVE_STRENGTH,
    UNBOUNDED,
    converged_on,
    is_sensitive,
    sensitive,
)
from ..shared.one_vs_rest import one_vs_rest_mistakes
from ..shared.problems import Inputs, design, lam_for


def generate(draw: Draw) -> Inputs:
    if is_sensitive(draw):
        problem, count, alpha = sensitive(draw), 2, SENSITIVE_STRENGTH
        X, y = problem["X"], (problem["y"] == 1).astype(int)
    else:
        alpha, count = draw.choice(1.0, 0.3, 2.0), draw.choice(3, 2, 4, 3)
        columns, rows = draw.choice(2, 3), count * draw.choice(2, 3, 4, 4) + 1
        X = design(draw, rows, columns)
        y = np.array(draw.shuffled(range(rows))) % count
    return {
        "X": X,
        "y": y,
        "n_classes": count,
        "lam": lam_for(draw, "logistic", alpha, len(X)),
        "features": np.delete(X, draw.convention.bias, axis=1),
        "y_from_one": y + 1,
    }


def expected(c: Case) -> Expectation:
    present = np.array([k in c.y for k in range(c.n_classes)])
    if present.all():
        return converged_on(c, c.result)
    # Shifted labels leave a class without rows. Its bias runs off, so only the other rows tell.
    return Minimizer(c.result, np.diag(np.repeat(1.0 * present, c.X.shape[1])), 0.02)


def train(c: Case, labels: Array) -> Array:
    return logistic_optimum(c.X, labels, c.lam, convention=c.convention)


def unpenalized(c: Case) -> dict[str, Any]:
    # A class that can be separated from the rest has no minimizer without the penalty.
    try:
        if abs(c.but(lam=0.0).result).max() < 5:
            return {"lam": 0.0}
    except np.linalg.LinAlgError:
        pass
    raise Undefined


def follows_the_numbering(call: Callable[[Case], Any], c: Case) -> bool:
    backwards = c.but(y=c.n_classes - 1 - c.y, y_from_one=c.n_classes - c.y)
    return np.allclose(np.flipud(call(backwards)), call(c), atol=0.05, equal_nan=True)


SHIFTED = "The rows are one class off: check which number the first class has."
# As `one_vs_all` has them, these leave some row of W without a minimizer.
ENDLESS = (*UNBOUNDED, "labels-off-by-one", "labels-not-binary", "label-coding", "lambda-ignored")

exercise = Exercise(
    one_vs_all_fit,
    generate,
    title="One-vs-all to convergence",
    statement=r"""
        `y` holds $N$ classes from $0$ to $K - 1$, where $K$ = `n_classes`, and each occurs. For
        each class $k$, label its rows $1$ and all others ${{ negative }}$, and minimize

        $$ {{ logistic.formula }} $$

        where $y_i$ are those labels
        {%- if convention.labels == "0/1" %} and $\sigma(z) = 1 / (1 + e^{-z})${% endif %}.
        {{ layout }} `lam` is $\lambda > 0$.

        Return `W`, with shape $(K, d)$, whose row $k$ holds the weights for class $k$.
        """
    + ANY_METHOD,
    solution="""
        def one_vs_all_fit(X, y, n_classes, lam):
            rows = []
            for k in range(n_classes):
                rows.append(logistic_optimum(X, np.where(y == k, 1, {{ negative }}), lam))
            return np.array(rows)
    """,
    outputs={"W": 1},
    expect={"W": expected},
    objectives=("logistic",),
    uses=("sigmoid", "logistic_cost", "logistic_gd", "logistic_optimum"),
    cases=24,
    mistakes=[
        Mistake("labels-off-by-one", SHIFTED, lambda c: {"y": c.y - 1}, slot="positive"),
        Mistake("labels-off-by-one", SHIFTED, lambda c: {"y": c.y + 1}, slot="positive"),
        *(m for m in one_vs_rest_mistakes(train) if m.id not in ENDLESS),
        Mistake(
            "lambda-ignored", "The penalty is missing: λ has no effect.", unpenalized, slot="lam"
        ),
    ],
    properties=[
        Property(
            "Numbering the classes backwards should only reverse the rows of W; yours change.",
            follows_the_numbering,
        )
    ],
)
