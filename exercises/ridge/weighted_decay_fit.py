from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, slips
from ridgemark.reference.regularizers import column_orders, weighted_decay_fit

from ..shared.costs import WEIGHTS_SHRINK
from ..shared.easy import is_easy
from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs, easy_regression
from ..shared.quadratic import quadratic_fit, quadratic_problem, quadratic_solution


def generate(draw: Draw) -> Inputs:
    if is_easy(draw):
        return {**easy_regression(draw), "base": 2.0}
    return {**quadratic_problem(draw, draw.choice(3, 4, 5, 4)), "base": draw.choice(2.0, 0.5)}


def penalty(c: Case, gamma: Any = lambda base, q: base**q) -> Array:
    columns = c.X.shape[1]
    orders = column_orders(columns, convention=c.convention)
    return np.diag(gamma(c.base, orders) * c.convention.penalized(columns))


def acts_as(id: str, message: str, base: Any) -> Mistake:
    return Mistake(id, message, lambda c: {"base": base(c.base)}, slot="gamma")


slip = slips(lambda c, **parts: quadratic_fit(c, penalty(c, **parts)))
SHIFTED = "The orders are off by one: the first column that is not all ones has order 1."

exercise = Exercise(
    weighted_decay_fit,
    generate,
    title="Weight decay that depends on the order",
    statement=r"""
        Return the weights $w$, with shape $(d,)$, that minimize

        $$ {{ ridge.formula | replace("w_j^2", "\\gamma_j w_j^2") }} $$

        {{ layout }} `y` has shape $(N,)$ and `lam` is $\lambda > 0$.

        Think of the columns as powers of one variable, and call the power a column's *order*.
        The column of ones has order $0$, and the others have the orders $1$ to $d - 1$ from left
        to right. If column $j$ has order $q$, then $\gamma_j = r^q$, where $r$ = `base`. With
        $r = 2$ the fit leans to low orders, and with $r = 1/2$ to high ones.
    """,
    solution="""
        def weighted_decay_fit(X, y, lam, base):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            orders = {{ "np.arange(d)" if convention.bias == 0 else "np.roll(np.arange(d), -1)" }}
            gammas = np.where({{ mask }}, base**orders, 0)
            return np.linalg.solve(a * X.T @ X + b * lam * np.diag(gammas), a * X.T @ y)
    """,
    outputs={"w": 1},
    expect={"w": lambda c: quadratic_solution(c, penalty(c))},
    objectives=("ridge",),
    uses=("tikhonov_fit",),
    mistakes=[
        acts_as("gammas-ignored", "This is plain ridge: every γ is 1.", lambda base: 1.0),
        acts_as(
            "gammas-squared",
            "Each γ is squared: it multiplies wⱼ², so a Tikhonov matrix would hold √γ.",
            lambda base: base**2,
        ),
        acts_as("gammas-rooted", "√γ stands where γ should.", lambda base: base**0.5),
        acts_as("gammas-inverted", "The exponent of γ has the wrong sign.", lambda base: 1 / base),
        acts_as("base-hard-coded", "The base is always 2: use the argument.", lambda base: 2.0),
        slip("orders-off-by-one", SHIFTED, gamma=lambda base, q: base ** (q + 1)),
        slip("orders-off-by-one", SHIFTED, gamma=lambda base, q: base ** (q - 1)),
        slip(
            "base-and-exponent-swapped",
            "γ is the order to the power `base`; it should be `base` to the power of the order.",
            gamma=lambda base, q: q**base,
        ),
        slip(
            "base-times-order",
            "γ is `base` times the order, not `base` to its power.",
            gamma=lambda base, q: base * q,
        ),
        *(m for m in penalty_mistakes("ridge") if m.id != "wrong-weight-free"),
    ],
    properties=[WEIGHTS_SHRINK],
)
