"""The exercise on ridge's descent with a record of its error."""

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference.training import ridge_gd_history

from ..shared.costs import gradient_slips
from ..shared.descent import STEP_MISTAKES
from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, regression, step_size
from ..shared.training import history_mistakes, history_slips, start, start_ignored


def generate(draw: Draw) -> Inputs:
    """Draw a problem with at least two steps, since from zeros the penalty shows in the second."""
    problem = regression(draw)
    X, steps = problem["X"], draw.choice(2, 3, 4, 7)
    lr = step_size(draw, "ridge", X, problem["lam"])
    return {"w0": start(draw, X.shape[1]), **problem, "lr": lr, "steps": steps}


slip = history_slips(lambda c: [np.arange(len(c.y))] * c.steps)

exercise = Exercise(
    ridge_gd_history,
    generate,
    title="Gradient descent with its history",
    statement=r"""
        From the starting vector `w0`, take exactly `steps` full-batch steps
        $w \leftarrow w - \eta \nabla J(w)$ of size $\eta$ = `lr` on

        $$ {{ ridge.formula }} $$

        {{ layout }} `w0` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda \geq 0$.

        Return the pair `(w, errors)`: the final weights, and one number for each step. That number
        is the root of the mean of $(x_i^\top w - y_i)^2$ just after the step, with no penalty.
    """,
    solution="""
        def ridge_gd_history(w0, X, y, lam, lr, steps):
            n, d = X.shape
            a, b = {{ ridge.a }}, {{ ridge.b }}  # the factors on the two terms of J
            w, errors = w0, []
            for _ in range(steps):
                v = np.where({{ mask }}, w, 0)  # the penalized weights
                w = w - lr * (2 * a * X.T @ (X @ w - y) + 2 * b * lam * v)
                errors.append(np.sqrt(np.mean((X @ w - y) ** 2)))
            return w, errors
    """,
    outputs={"w": 2, "errors": 1},
    objectives=("ridge",),
    uses=("ridge_cost", "linear_predictions", "prediction_rmse"),
    mistakes=[
        *history_mistakes(slip),
        *STEP_MISTAKES,
        start_ignored("w0"),
        *penalty_mistakes("ridge"),
        *loss_mistakes("ridge"),
        *gradient_slips("ridge", slip),
    ],
)
