import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake, Property
from ridgemark.reference.least_squares import least_squares_descent

from ..shared.descent import descent_mistakes
from ..shared.edges import ZERO_STEPS
from ..shared.problems import Inputs, design, step_count, step_size


def generate(draw: Draw) -> Inputs:
    columns = draw.integer(2, 5)
    rows = columns + draw.integer(1, 8)
    X = design(draw, rows, columns, draw.choice("plain", "correlated", "unscaled"))
    return {
        "w0": draw.numbers(columns),
        "X": X,
        "y": draw.numbers(rows),
        "lr": step_size(draw, "ridge", X, 0),
        "steps": step_count(draw),
        # Ridge's descent at λ = 0 is this one, so its mistakes serve here.
        "lam": 0.0,
    }


def applies(mistake: Mistake) -> bool:
    """With no penalty, a loss of the wrong scale or sign is just a step of the wrong length."""
    return (
        mistake.slot not in ("lam", "bias", "shrink", "loss-scale")
        and mistake.id not in ("residual-sign", "lam-lr-swapped", "stale-predictions")
        and mistake.on != "loss"
    )


exercise = Exercise(
    least_squares_descent,
    generate,
    title="Least squares by gradient descent",
    statement=r"""
        Starting from `w0`, take exactly `steps` full-batch steps
        $w \leftarrow w - \eta \nabla E(w)$ of size $\eta$ = `lr` on

        $$ E(w) = {{ ridge.loss_term }} $$

        `X` has shape $(N, d)$, with rows $x_i$, and already holds its column of ones. `w0` has
        shape $(d,)$ and `y` has shape $(N,)$.

        Return the final $w$, with shape $(d,)$. `steps` may be 0.
    """,
    solution="""
        def least_squares_descent(w0, X, y, lr, steps):
            {% if convention.ridge.loss.power -%}
            n = len(y)
            {% endif -%}
            a = {{ ridge.a }}  # the factor in E
            w = w0
            for _ in range(steps):
                w = w - lr * 2 * a * X.T @ (X @ w - y)
            return w
    """,
    outputs={"w": 1},
    objectives=("ridge",),
    edges=ZERO_STEPS,
    mistakes=[m for m in descent_mistakes("ridge") if applies(m)],
    properties=[
        Property(
            "Started at the least-squares solution, where the gradient is zero, your weights move.",
            lambda call, c: np.allclose(
                np.ravel(call(c.but(w0=(best := np.linalg.pinv(c.X) @ c.y), steps=2))), best
            ),
        )
    ],
)
