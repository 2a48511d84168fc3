from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.graders.row_expectations import EachRow
from ridgemark.reference.sparsity import lasso_path

from ..shared.options import only
from ..shared.penalties import convention_mistakes
from ..shared.problems import Inputs
from ..shared.sparse import optimal
from ..shared.sweeps import coupled_problem, flawed_descent, quick_problem, stop_slips, update_slips


def generate(draw: Draw) -> Inputs:
    coupled = draw.choice(*[False] * 17, True)
    problem = coupled_problem(draw) if coupled else quick_problem(draw, 0.15)
    lam, factors = problem.pop("lam"), draw.choice((8, 3, 1), (2, 0.5), (1, 0), (9, 1))
    return {**problem, "lams": [tidy(lam * factor) for factor in factors]}


def in_order(c: Case) -> list[float]:
    return list(c.lams)[:: c.convention.choice("path_start").rule]


def flawed(c: Case, **parts: Any) -> Array:
    path = [np.zeros(c.X.shape[1])]
    for lam in in_order(c):
        path.append(flawed_descent(c, path[-1], lam, **parts))
    return np.array(path[1:])


def rearranged(id: str, message: str, change: Any) -> Mistake:
    return Mistake(id, message, then=lambda W, c: change(W), slot="rows")


def grows(call: Callable[[Case], Any], c: Case) -> bool:
    norms = np.abs(call(c)) @ c.convention.penalized(c.X.shape[1])
    return not np.any(np.diff(norms) * c.convention.choice("path_start").rule < -100 * c.tol)


slip = slips(flawed)

exercise = Exercise(
    lasso_path,
    generate,
    title="The lasso path, with warm starts",
    statement=r"""
        `lams` is a list of $M$ decreasing values of $\lambda \geq 0$. Return `W`, with shape
        $(M, d)$, whose row $m$ minimizes

        $$ {{ lasso.formula }} $$

        {% if option("path_start") == "largest" -%}
        at $\lambda$ = `lams[m]`.
        {%- else -%}
        at $\lambda$ = `lams[M - 1 - m]`. So the rows are in the reverse order of `lams`: the first
        row is for its last value, the smallest.
        {%- endif %} Find each row by cyclic coordinate descent, until no weight moves
        by `tol` or more in a sweep. Start each descent from the row before it: any start will do,
        but that one is close already.

        {{ layout }} Its columns are not standardized. `y` has shape $(N,)$.
    """,
    solution="""
        def lasso_path(X, y, lams, tol):
            w, path = np.zeros(X.shape[1]), []
            for lam in {{ choice("path_start").code }}:
                while True:
                    before = w.copy()
                    for j in range(len(w)):
                        w[j] = lasso_step(j, w, X, y, lam)
                    if np.max(np.abs(w - before)) < tol:
                        break
                path.append(w.copy())
            return np.array(path)
    """,
    outputs={"W": 1},
    expect={"W": lambda c: EachRow([optimal(c, lam, c.tol) for lam in in_order(c)], c.X.shape[1])},
    objectives=("lasso",),
    options=("path_start",),
    uses=("soft_threshold", "lasso_step", "lasso_cd"),
    cases=36,
    mistakes=[
        rearranged(
            "rows-aliased",
            "Every row holds the last λ's weights: the rows are one shared array (use .copy()).",
            lambda W: np.tile(W[-1], (len(W), 1)),
        ),
        rearranged(
            "first-lambda-only",
            "Every row holds the first λ's weights: the later descents never run.",
            lambda W: np.tile(W[0], (len(W), 1)),
        ),
        rearranged("transposed", "W is transposed: it should have one row per λ.", np.transpose),
        *(
            only("path_start", start, rearranged("rows-reversed", message, np.flipud))
            for start, message in [
                ("largest", "The rows are in the reverse order of lams."),
                ("smallest", "The rows are in the order of lams; yours start at the smallest λ."),
            ]
        ),
        rearranged("last-row-only", "Only the last λ's weights are returned.", lambda W: W[-1]),
        rearranged(
            "start-included",
            "W has a row too many: the zeros that it starts from belong to no λ.",
            lambda W: np.vstack([0 * W[0], W]),
        ),
        rearranged(
            "stored-before-descent",
            "Each row is stored before its descent, so it belongs to the λ before.",
            lambda W: np.vstack([0 * W[0], W[:-1]]),
        ),
        *stop_slips(slip),
        *convention_mistakes("lasso"),
        *update_slips(slip),
    ],
    properties=[
        Property(
            "The sum of your penalized |wⱼ| falls where λ does; it should grow as λ falls.",
            grows,
        )
    ],
)
