from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference.regularizers import tikhonov_fit

from ..shared.easy import is_easy
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, easy_regression
from ..shared.quadratic import quadratic_fit, quadratic_problem, quadratic_solution


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        return {**easy_regression(draw), "Gamma": np.array([[1.0, 0.5], [-0.25, 1.0]])}
    columns = draw.integer(2, 4)
    problem = quadratic_problem(draw, columns)
    # Mostly square, where a transposed Γ gives a wrong answer instead of an error.
    style = draw.choice("square", "square", "square", "differences", "square", "tall")
    if style == "differences":
        return {**problem, "Gamma": np.diff(np.eye(columns), axis=0)}
    return {**problem, "Gamma": draw.numbers(columns + (style == "tall"), columns)}


def flawed(c: Case, penalty: Any = lambda G: G.T @ G) -> Array:
    return quadratic_fit(c, penalty(c.Gamma))


def without_bias(c: Case) -> dict[str, Array]:
    return {"Gamma": c.Gamma * (np.ptp(c.X, axis=0) > 0)}


slip = slips(flawed)

exercise = Exercise(
    tikhonov_fit,
    generate,
    title="Tikhonov regularization",
    statement=r"""
        Return the weights $w$, with shape $(d,)$, that minimize

        $$ J(w) = {{ ridge.loss_term }}
        + {{ ridge.penalty_term.split()[0] }} w^\top \Gamma^\top \Gamma w $$

        `X` has shape $(N, d)$, with rows $x_i$ and independent columns, one of which is all ones.
        `y` has shape $(N,)$ and `lam` is $\lambda > 0$. `Gamma` is $\Gamma$, with $d$ columns and
        any number of rows. It acts on all of $w$: the bias gets no special treatment.
    """,
    solution="""
        def tikhonov_fit(X, y, lam, Gamma):
            {% if convention.ridge.loss.power or convention.ridge.penalty.power -%}
            n = len(y)
            {% endif -%}
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            return np.linalg.solve(a * X.T @ X + b * lam * Gamma.T @ Gamma, a * X.T @ y)
    """,
    outputs={"w": 1},
    expect={"w": lambda c: quadratic_solution(c, c.Gamma.T @ c.Gamma)},
    objectives=("ridge",),
    mistakes=[
        slip("gamma-not-squared", "Γ itself stands where ΓᵀΓ should.", penalty=lambda G: G),
        slip("gamma-transposed", "ΓΓᵀ stands where ΓᵀΓ should.", penalty=lambda G: G @ G.T),
        slip("transpose-missing", "ΓΓ stands where ΓᵀΓ should.", penalty=lambda G: G @ G),
        *(
            slip(
                "elementwise-product",
                "Γ is multiplied entry by entry: `*` and `**` are not matrix products.",
                penalty=product,
            )
            for product in (lambda G: G.T * G, lambda G: G * G)
        ),
        slip(
            "gamma-ignored",
            "This is plain ridge: Γ has no effect.",
            penalty=lambda G: np.eye(G.shape[1]),
        ),
        slip(
            "diagonal-only",
            "Only the diagonal of ΓᵀΓ is used.",
            penalty=lambda G: np.diag(np.diag(G.T @ G)),
        ),
        Mistake(
            "bias-not-penalized",
            "The bias is taken out of the penalty, but Γ acts on all of w.",
            without_bias,
        ),
        *(m for m in penalty_mistakes("ridge") if m.slot != "bias"),
    ],
    properties=[
        Property(
            "Doubling Γ should act as four times the λ does, but in your function it does not.",
            lambda call, c: np.allclose(
                call(c.but(Gamma=2 * c.Gamma)), call(c.but(lam=4 * c.lam)), atol=1e-3
            ),
        )
    ],
)
