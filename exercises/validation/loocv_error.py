import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference import loocv_error
from ridgemark.reference.linear import ridge_matrix

from ..shared.crossval import error_slips, flawed_cv
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, strength, validation


def generate(draw: Draw) -> Inputs:
    alpha, rows = strength(draw), draw.integer(4, 7)
    problem = validation(draw, alpha, rows, rows)
    return {**problem, "folds": sorted(problem["folds"], key=min)}


def leverage_not_squared(c: Case) -> float:
    hat = c.X @ np.linalg.solve(ridge_matrix(c.X, c.lam, convention=c.convention), c.X.T)
    return float(np.mean((c.y - hat @ c.y) ** 2 / (1 - hat.diagonal())))


slip = slips(lambda c, **parts: flawed_cv(c, c.lam, **parts))

exercise = Exercise(
    loocv_error,
    generate,
    title="Leave-one-out error",
    statement=r"""
        Leave out each row in turn, fit ridge to the others by minimizing

        $$ {{ ridge.formula }} $$

        where $N$ counts only the rows being fitted and $\lambda$ = `lam`, and take the error on
        the row that was left out:
        {% if option("error") == "rmse" -%}
        the square root of $(x_i^\top w - y_i)^2$, which is $|x_i^\top w - y_i|$.
        {%- elif option("error") == "half_mse" -%}
        $\frac{1}{2} (x_i^\top w - y_i)^2$.
        {%- else -%}
        $(x_i^\top w - y_i)^2$.
        {%- endif %}

        Return the {{ "median" if option("fold_average") == "median" else "mean" }} of these errors,
        with {{ no_half }}no penalty. {{ layout }}
    """,
    solution="""
        def loocv_error(X, y, lam):
            return cv_error(X, y, lam, [np.array([i]) for i in range(len(y))])
    """,
    outputs={"error": 1},
    objectives=("ridge",),
    options=("error", "fold_average"),
    uses=("ridge", "kfold_indices", "cv_error"),
    mistakes=[
        *error_slips(slip),
        *penalty_mistakes("ridge"),
        Mistake(
            "leverage-not-squared",
            "In the hat-matrix shortcut, 1 − hᵢᵢ must be squared along with the residual.",
            returns=leverage_not_squared,
        ),
    ],
)
