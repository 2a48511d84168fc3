from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Question
from ridgemark.reference import (
    ridge,
)

from ..shared.by_hand import (
    entries,
    formulas,
    misreadings,
    points,
    short_lambda,
)


def generate(draw: Draw) -> dict[str, Any]:
    course, (x, y) = draw.convention, points(draw, 3)
    X, lam = course.with_ones(x[:, None]), short_lambda(draw, course.ridge, 3, range(1, 10))
    w, alpha = ridge(X, y, lam, convention=course), course.ridge.strength(lam, 3)
    wrong = misreadings(course, "ridge", lambda misread: ridge(X, y, lam, convention=misread))
    return {
        "X": X,
        "y": y,
        "lam": lam,
        "alpha": alpha,
        "D": course.penalized(2),
        "A": X.T @ X + alpha * np.diag(course.penalized(2)),
        "pull": y @ X,
        "w": w,
        "answer": entries(w, wrong),
    }


exercise = Question(
    "q_ridge_by_hand",
    generate,
    title="Ridge on three points",
    statement=r"""
        The rows $x_1 = {{ X[0] }}$, $x_2 = {{ X[1] }}$ and $x_3 = {{ X[2] }}$ have the targets $y =
        {{ y }}$, so $N = 3$ and $d = 2$. {{ bias }} Ridge regression minimizes

        $$ {{ ridge.formula }} $$

        With $\lambda = {{ lam }}$, which two weights does it find?
    """,
    working=r"""
        Dividing $J$ by the factor on its first sum leaves $\alpha = {{ alpha }}$ on the second. The
        gradient is 0 where $(X^\top X + \alpha D) w = X^\top y$, with ${{ D }}$ on the diagonal of
        $D$. That matrix has the rows ${{ A[0] }}$ and ${{ A[1] }}$, and $X^\top y = {{ pull }}$.
        So $w = {{ w }}$.
    """,
    objectives=("ridge",),
    notation=formulas,
)
