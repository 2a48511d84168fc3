from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property, slips
from ridgemark.reference import soft_threshold
from ridgemark.reference.sparsity import lasso_ista

from ..shared.descent import STEP_MISTAKES
from ..shared.edges import ZERO_STEPS
from ..shared.options import enough_steps, is_usual, schedule_slips
from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, design, lam_for


def generate(draw: Draw) -> Inputs:
    columns = draw.choice(2, 3, 4)
    rows, style = columns + draw.choice(2, 1, 4, -1), draw.choice("plain", "correlated")
    X, y = design(draw, rows, columns, style), draw.numbers(rows)
    squares = float(np.vdot(X, X))
    lr = tidy(0.3 / (draw.convention.lasso.loss.at(rows) * squares), 1)
    # About how far the threshold moves a weight in a step; the larger ones reach 0.
    shrinkage = draw.choice(0.2, 0.05, 0.5, 0.1, 0.3, 0.8, 0.15, 0.0)
    lam = lam_for(draw, "lasso", shrinkage * squares / 0.3, rows)
    steps = enough_steps(draw.convention, draw.choice(2, 1, 3, 4, 2, 3, 5, 0))
    # In a single step a weight reaches 0 only if it starts near it.
    w0 = draw.numbers(columns) / (4 if draw.fixed.get("small_start") else 1)
    return {"w0": w0, "X": X, "y": y, "lam": lam, "lr": lr, "steps": steps}


def flawed(
    c: Case,
    threshold: Any = lambda lr, weight, last: lr * weight,
    shrink: Any = soft_threshold,
    step: Any = lambda w, move, shrink, t: shrink(w - move(w), t),
    schedule: Any = lambda rule: rule,
) -> Array:
    a, b = (scale.at(len(c.X)) for scale in c.convention.lasso)
    w: Array = c.w0

    def move(size: float, at: Array) -> Any:
        return size * 2 * a * (c.X @ at - c.y) @ c.X

    for turn in range(1, c.steps + 1):
        size = c.lr * schedule(c.convention.choice("schedule").rule)(turn - 1)
        t = threshold(size, b * c.lam, turn == c.steps) * c.convention.penalized(len(w))
        w = step(w, partial(move, size), shrink, t)
    return w


def steps_compose(call: Callable[[Case], Any], c: Case) -> bool:
    if not is_usual(c.convention, "schedule"):
        return True
    twice = call(c.but(w0=np.ravel(call(c.but(steps=1))), steps=1))
    return np.allclose(twice, call(c.but(steps=2)), equal_nan=True)


slip = slips(flawed)

exercise = Exercise(
    lasso_ista,
    generate,
    title="The lasso by proximal gradient",
    statement=r"""
        From the starting vector `w0`, take exactly `steps` proximal gradient steps (possibly
        none) on

        $$ {{ lasso.formula }} $$

        Call its first term $f(w)$ and its penalty $g(w)$. One such step
        {% if not shrinks %}of size $\eta$ = `lr` {% endif %}is defined as follows. It finds
        $z = w - {{ eta }} \nabla f(w)$, and then takes as the new $w$ the $v$ that minimizes
        $\frac{1}{2} \| v - z \|^2 + {{ eta }} g(v)$, which is a soft threshold. There is no
        momentum. {{ schedule }}

        {{ layout }} `w0` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$.
        Return the last $w$, with shape $(d,)$.
    """,
    solution="""
        def lasso_ista(w0, X, y, lam, lr, steps):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            w = w0
            {%- set size = "size" if shrinks else "lr" %}
            for {{ "t" if shrinks else "_" }} in range(steps):
                {%- if shrinks %}
                size = {{ choice("schedule").code }}
                {%- endif %}
                z = w - {{ size }} * 2 * a * X.T @ (X @ w - y)
                w = np.where({{ mask }}, soft_threshold(z, {{ size }} * b * lam), z)
            return w
    """,
    outputs={"w": 1},
    objectives=("lasso",),
    options=("schedule",),
    uses=("soft_threshold",),
    cases=48,
    edges=ZERO_STEPS,
    mistakes=[
        slip(
            "threshold-without-lr",
            "The threshold is not multiplied by lr: it belongs to a step of that length.",
            threshold=lambda lr, weight, last: weight,
        ),
        slip(
            "threshold-over-lr",
            "The threshold is divided by lr; it should be multiplied.",
            threshold=lambda lr, weight, last: weight / lr,
        ),
        slip(
            "threshold-only-at-end",
            "The threshold is applied once, after the loop; it belongs in every step.",
            threshold=lambda lr, weight, last: lr * weight * last,
        ),
        slip(
            "subgradient-steps",
            "These steps follow sign(w), which overshoots 0; the sheet asks for a threshold.",
            step=lambda w, move, shrink, t: w - move(w) - t * np.sign(w),
        ),
        slip(
            "threshold-first",
            "The threshold comes before the gradient step; it must come after.",
            step=lambda w, move, shrink, t: shrink(w, t) - move(shrink(w, t)),
        ),
        slip(
            "ascent",
            "The steps go uphill: the gradient must be subtracted.",
            step=lambda w, move, shrink, t: shrink(w + move(w), t),
        ),
        slip(
            "hard-threshold",
            "The threshold is hard: a weight that survives must also shrink.",
            shrink=lambda z, t: z * (abs(z) > t),
        ),
        slip(
            "negatives-zeroed",
            "No penalized weight can be negative: the threshold lacks its other side.",
            shrink=lambda z, t: np.where(t > 0, np.maximum(z - t, 0), z),
        ),
        Mistake(
            "start-ignored",
            "The start vector is ignored: the descent starts from zeros.",
            lambda c: {"w0": 0 * c.w0},
            slot="w0",
        ),
        *(mistake for mistake in STEP_MISTAKES if mistake.slot == "steps"),
        *schedule_slips(slip),
        *penalty_mistakes("lasso"),
        *loss_mistakes("lasso"),
    ],
    properties=[Property("Two steps differ from one step taken twice.", steps_compose)],
)
