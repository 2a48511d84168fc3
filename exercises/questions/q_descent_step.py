from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.question import Question, Wrong
from ridgemark.reference import (
    Convention,
    ridge_cost,
    ridge_gd,
)

from ..shared.by_hand import (
    entries,
    formulas,
    misreadings,
    points,
    whole,
)


def generate(draw: Draw) -> dict[str, Any] | None:
    course, (x, y) = draw.convention, points(draw, 4)
    X, start = course.with_ones(x[:, None]), whole(draw, -2, 3, 2)
    lam, lr = draw.integer(1, 8), draw.choice(0.05, 0.1, 0.2)

    def step(course: Convention) -> Array:
        return ridge_gd(start, X, y, lam, lr, 1, convention=course)

    w = step(course)
    if not start.all() or np.abs(w).max() > 10:
        return None
    of_loss, gradient = (ridge_cost(start, X, y, at, convention=course)[1] for at in (0, lam))
    wrong = [
        *misreadings(course, "ridge", step),
        Wrong("uphill", "A step goes against the gradient.", 2 * start - w),
        Wrong("gradient-given", "This is the gradient, not the weight after the step.", gradient),
        Wrong(
            "loss-halved", "The derivative of a square brings a factor of 2.", w + lr * of_loss / 2
        ),
    ]
    return {
        "X": X,
        "y": y,
        "start": start,
        "lam": lam,
        "lr": lr,
        "residuals": X @ start - y,
        "of_loss": of_loss,
        "of_penalty": gradient - of_loss,
        "gradient": gradient,
        "w": w,
        "answer": entries(w, wrong),
    }


exercise = Question(
    "q_descent_step",
    generate,
    title="One regularized descent step",
    statement=r"""
        The rows $x_1 = {{ X[0] }}$, $x_2 = {{ X[1] }}$, $x_3 = {{ X[2] }}$ and $x_4 = {{ X[3] }}$
        have the targets $y = {{ y }}$, so $N = 4$ and $d = 2$. {{ bias }}

        $$ {{ ridge.formula }} $$

        With $\lambda = {{ lam }}$, take one step of gradient descent on $J$ from $w = {{ start }}$,
        with step size $\eta = {{ lr }}$. What are the two new weights?
    """,
    working=r"""
        The residuals are $X w - y = {{ residuals }}$. The first term has the gradient
        ${{ of_loss }}$ and the penalty has ${{ of_penalty }}$, so $\nabla J = {{ gradient }}$ and
        $w - \eta \nabla J = {{ w }}$.
    """,
    objectives=("ridge",),
    notation=formulas,
)
