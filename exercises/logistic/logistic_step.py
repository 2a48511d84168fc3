"""The exercise on one logistic step, in which the bias may move at its own moment."""

from typing import Any

import numpy as np

from ridgemark.graders.choice_expectations import OneOf
from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference.training import logistic_step

from ..shared.bias_order import ANY_ORDER, ORDERS, step_in_each_order
from ..shared.costs import flawed_gradient, gradient_slips
from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, classification, step_size
from ..shared.training import step_mistakes


def generate(draw: Draw) -> Inputs:
    """Draw a classification problem with a step size."""
    problem = classification(draw)
    return {**problem, "lr": step_size(draw, "logistic", problem["X"], problem["lam"])}


def outcomes(c: Case, rates: Any = lambda c, is_bias: c.lr, **parts: Any) -> OneOf:
    """Return the results of the step in each order, with some of its parts replaced."""
    lr = rates(c, np.arange(len(c.w)) == c.convention.bias % len(c.w))

    def move(stack: Array) -> Any:
        return lr * np.array([flawed_gradient("logistic", c, w, **parts) for w in stack])

    return OneOf(step_in_each_order(np.tile(c.w, (ORDERS, 1)), move, c.convention))


slip = slips(lambda c, **parts: outcomes(c, **parts).example())

exercise = Exercise(
    logistic_step,
    generate,
    title="One logistic step",
    statement=r"""
        Return the weights after one full-batch step $w \leftarrow w - \eta \nabla J(w)$ of size
        $\eta$ = `lr` on

        $$ {{ logistic.formula }} $$

        {% if convention.labels == "0/1" %}Here $\sigma(z) = 1 / (1 + e^{-z})$. {% endif -%}
        {{ layout }} `w` has shape $(d,)$, `y` holds $N$ labels, each {{ labels }}, and `lam` is
        $\lambda \geq 0$.
    """
    + ANY_ORDER,
    solution="""
        def logistic_step(w, X, y, lam, lr):
            return w - lr * logistic_cost(w, X, y, lam)[1]
    """,
    outputs={"w": 1},
    expect={"w": outcomes},
    objectives=("logistic",),
    uses=("sigmoid", "logistic_cost"),
    mistakes=[
        *step_mistakes("ascent", "summed-not-averaged", "step-over-n", "lr-ignored"),
        *step_mistakes("step-doubled", "step-halved"),
        slip(
            "no-steps",
            "The weights come back as they started: the step is not kept.",
            rates=lambda c, is_bias: 0,
        ),
        slip(
            "bias-not-updated",
            "The bias does not move: it takes its step too.",
            rates=lambda c, is_bias: c.lr * ~is_bias,
        ),
        slip(
            "bias-step-without-lr",
            "The bias's gradient is not multiplied by lr.",
            rates=lambda c, is_bias: np.where(is_bias, 1, c.lr),
        ),
        slip(
            "bias-ascent",
            "The bias goes uphill: its gradient must be subtracted too.",
            rates=lambda c, is_bias: np.where(is_bias, -c.lr, c.lr),
        ),
        *penalty_mistakes("logistic"),
        *loss_mistakes("logistic"),
        *gradient_slips("logistic", slip),
    ],
)
