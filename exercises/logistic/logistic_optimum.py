from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference.logistic_fits import logistic_optimum

from ..shared.fits import (
    ANY_METHOD,
    SENSITIVE_STRENGTH,
    UNBOUNDED,
    converged_on,
    fit_mistakes,
    is_sensitive,
    overlapping,
    sensitive,
    stationary,
)
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, lam_for


def generate(draw: Draw) -> Inputs:
    if is_sensitive(draw):
        alpha, problem = SENSITIVE_STRENGTH, sensitive(draw)
    else:
        alpha, problem = draw.choice(1.0, 0.3, 2.0), overlapping(draw)
    return {**problem, "lam": lam_for(draw, "logistic", alpha, len(problem["X"]))}


exercise = Exercise(
    logistic_optimum,
    generate,
    title="Logistic regression to convergence",
    statement=r"""
        Return the weights $w$, with shape $(d,)$, that minimize

        $$ {{ logistic.formula }} $$

        {% if convention.labels == "0/1" %}Here $\sigma(z) = 1 / (1 + e^{-z})$. {% endif -%}
        {{ layout }} `y` holds $N$ labels, each {{ labels }}, and both occur. `lam` is
        $\lambda > 0$.

        """
    + ANY_METHOD,
    solution="""
        def logistic_optimum(X, y, lam):
            n, d = X.shape
            a, b = {{ logistic.a }}, {{ logistic.b }}  # the factors on the two terms of J
            D = np.diag({{ mask }})  # 1 for each penalized weight
            w = np.zeros(d)
            for _ in range(8):  # Newton's method
                p = sigmoid(X @ w)
                gradient = a * X.T @ (p - (y == 1)) + 2 * b * lam * D @ w
                hessian = a * X.T @ np.diag(p * (1 - p)) @ X + 2 * b * lam * D
                w = w - np.linalg.solve(hessian, gradient)
            return w
    """,
    outputs={"w": 1},
    expect={"w": lambda c: converged_on(c, c.result)},
    objectives=("logistic",),
    uses=("sigmoid", "logistic_cost"),
    mistakes=[
        *(m for m in penalty_mistakes("logistic") if m.id not in UNBOUNDED),
        *fit_mistakes(lambda c: c.lam),
    ],
    properties=[stationary(lambda c: c.lam)],
)
