from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.graders.expectations import Stationary
from ridgemark.reference.lasso import best_coordinate, lasso_thresholds
from ridgemark.reference.sparsity import elastic_net, elastic_net_terms

from ..shared.penalties import penalty_mistakes
from ..shared.problems import Inputs
from ..shared.sweeps import coupled_problem, flawed_sweeps, largest_move, quick_problem, stop_slips


def generate(draw: Draw) -> Inputs:
    if draw.choice(*[False] * 19, True):
        return {**coupled_problem(draw), "alpha": 0.9}
    problem = quick_problem(draw, draw.choice(0.4, 0.2, 0.1, 0.6))
    return {**problem, "alpha": draw.choice(0.75, 0.2, 0.6, 0.9, 0.3, 0.4, 1.0, 0.0)}


def optimal(c: Case) -> Stationary:
    gram, thresholds = elastic_net_terms(c.X, c.lam, c.alpha, convention=c.convention)
    return Stationary(gram, c.y @ c.X, thresholds, c.tol)


def flawed(
    c: Case,
    l1: Any = lambda t, c: c.alpha * t,
    l2: Any = lambda t, c: 2 * (1 - c.alpha) * t,
    lengths: Any = lambda X: (X**2).sum(axis=0),
    change: Any = largest_move,
) -> Array:
    t = lasso_thresholds(c.X, c.lam, convention=c.convention)
    gram, pull, thresholds, divisors = c.X.T @ c.X, c.y @ c.X, l1(t, c), lengths(c.X) + l2(t, c)

    def update(j: int, w: Array) -> Any:
        return best_coordinate(j, w, gram, pull, thresholds[j]) * gram[j, j] / divisors[j]

    return flawed_sweeps(np.zeros(len(t)), update, c.tol, change)


slip = slips(flawed)

exercise = Exercise(
    elastic_net,
    generate,
    title="The elastic net",
    statement=r"""
        With $\lambda$ = `lam` $> 0$ and $\alpha$ = `alpha`, from $0$ to $1$, minimize

        $$ {{ lasso.formula | replace("|w_j|", "(\\alpha |w_j| + (1 - \\alpha) w_j^2)") }} $$

        by cyclic coordinate descent: set each weight in turn to the value that minimizes $J$ with
        the others held, and repeat such sweeps until no weight moves by `tol` or more in a sweep.
        Any start and any order of the weights will do.

        {{ layout }} Its columns are not standardized. `y` has shape $(N,)$. Return $w$, with shape
        $(d,)$.
    """,
    solution="""
        def elastic_net(X, y, lam, alpha, tol):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            strengths = np.where({{ mask }}, b * lam / a, 0)
            w = np.zeros(d)
            while True:
                before = w.copy()
                for j, x in enumerate(X.T):
                    partial_residual = y - X @ w + x * w[j]
                    shrunk = soft_threshold(x @ partial_residual, alpha * strengths[j] / 2)
                    w[j] = shrunk / (x @ x + (1 - alpha) * strengths[j])
                if np.max(np.abs(w - before)) < tol:
                    return w
    """,
    outputs={"w": 1},
    expect={"w": optimal},
    objectives=("lasso",),
    uses=("soft_threshold", "lasso_step", "lasso_cd"),
    cases=40,
    mistakes=[
        slip(
            "squares-halved",
            "The squared part is half as strong as it should be: on your sheet it has no ½, so "
            "its slope has a 2.",
            l2=lambda t, c: (1 - c.alpha) * t,
        ),
        Mistake(
            "alpha-swapped",
            "α and 1 − α have changed places: α goes with the absolute values.",
            lambda c: {"alpha": 1 - c.alpha},
            slot="alpha",
        ),
        Mistake(
            "alpha-ignored",
            "This is the plain lasso: α has no effect.",
            lambda c: {"alpha": 1.0},
            slot="alpha",
        ),
        slip("squares-missing", "The squared part of the penalty is missing.", l2=lambda t, c: 0),
        slip(
            "threshold-without-alpha",
            "The threshold is that of the whole λ; only the share α belongs to it.",
            l1=lambda t, c: t,
        ),
        slip(
            "squares-without-alpha",
            "The squared part has the whole λ; only the share 1 − α belongs to it.",
            l2=lambda t, c: 2 * t,
        ),
        slip(
            "squares-over-n",
            "The squared part is N times too weak: scale it as you scale the ⟨x, x⟩ beside it.",
            l2=lambda t, c: 2 * (1 - c.alpha) * t / len(c.X),
        ),
        slip(
            "bias-in-squares",
            "The squared part shrinks the bias, which on your sheet is free of both parts.",
            l2=lambda t, c: 2 * (1 - c.alpha) * t.max(),
        ),
        slip(
            "columns-taken-as-standardized",
            "The update is not divided by the column's own ⟨x, x⟩: columns are not standardized.",
            lengths=lambda X: np.full(X.shape[1], len(X)),
        ),
        *stop_slips(slip),
        *penalty_mistakes("lasso"),
    ],
    properties=[
        Property(
            "With α = 1 and a huge λ, your penalized weights are not exactly 0.",
            lambda call, c: (
                not np.any(
                    np.ravel(call(c.but(alpha=1.0, lam=1e6))) * c.convention.penalized(c.X.shape[1])
                )
            ),
        )
    ],
)
