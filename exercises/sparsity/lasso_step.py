from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Property, slips
from ridgemark.reference import lasso_step
from ridgemark.reference.lasso import lasso_thresholds

from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs
from ..shared.sparse import coordinate_slips, flawed_coordinate, lasso_problem, lasso_shape


def generate(draw: Draw) -> Inputs:
    shape = lasso_shape(draw)
    # Either end of w may be the bias, and mistakes about the bias show only there.
    j = draw.choice(shape[1] - 1, 0)
    j = 1 if draw.choice(*[False] * 9, True) else j
    return {"j": j, "w": draw.numbers(shape[1]), **lasso_problem(draw, *shape)}


def flawed(c: Case, **parts: Any) -> Any:
    threshold = lasso_thresholds(c.X, c.lam, convention=c.convention)[c.j]
    return flawed_coordinate(c, c.j, c.w, threshold, **parts)


exercise = Exercise(
    lasso_step,
    generate,
    title="One coordinate step of the lasso",
    statement=r"""
        Return the value of the weight $w_j$ that minimizes

        $$ {{ lasso.formula | replace("{j=", "{k=") | replace("w_j", "w_k") }} $$

        while the other weights stay as they are in `w`. It depends on `w` only through the partial
        residual, which is $y$ less the prediction from all the other columns.

        {{ layout }} Its columns are not standardized. `w` has shape $(d,)$, `y` has shape $(N,)$,
        `lam` is $\lambda \geq 0$, and `j` may be any index, the bias's too. Return one number.
    """,
    solution="""
        def lasso_step(j, w, X, y, lam):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            thresholds = np.where({{ mask }}, b * lam / (2 * a), 0)
            x = X[:, j]
            partial_residual = y - X @ w + x * w[j]
            return soft_threshold(x @ partial_residual, thresholds[j]) / (x @ x)
    """,
    outputs={"weight": 1},
    objectives=("lasso",),
    uses=("soft_threshold",),
    cases=100,
    mistakes=[*penalty_mistakes("lasso"), *coordinate_slips(slips(flawed))],
    properties=[
        Property(
            "Your result depends on the weight's old value, which the partial residual leaves out.",
            lambda call, c: np.allclose(
                call(c), call(c.but(w=c.w + np.eye(len(c.w))[c.j])), equal_nan=True
            ),
        )
    ],
)
