"""The exercise on proximal gradient steps that go on until the weights settle."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case, Exercise, Mistake, Undefined, slips
from ridgemark.graders.expectations import Close
from ridgemark.reference import Convention
from ridgemark.reference.proximal import lasso_ista_fit

from ..shared.problems import Inputs, condition, lam_for
from ..shared.training import common_penalty_mistakes, start

# Keeps grading quick, and far below any cap on steps that a right solution may have.
MOST_STEPS = 60


def settle(
    problem: Inputs, course: Convention, change: Any, threshold: Any = np.multiply
) -> tuple[Array, int]:
    """Return the weights and the number of steps at which `change(moves)` falls under tol."""
    w, X, lr = problem["w0"], problem["X"], problem["lr"]
    a, b = (scale.at(len(X)) for scale in course.lasso)
    keep, pull = np.eye(len(w)) - 2 * a * lr * X.T @ X, 2 * a * lr * problem["y"] @ X
    t = threshold(lr, b * problem["lam"]) * course.penalized(len(w))
    for steps in range(1, 4 * MOST_STEPS):
        z = keep @ w + pull
        w_old, w = w, z - np.minimum(np.maximum(z, -t), t)
        if change(w - w_old) < problem["tol"]:
            return w, steps
    raise Undefined


def largest(moves: Array) -> Any:
    """Return the largest move in absolute value."""
    return abs(moves).max()


def generate(draw: Draw) -> Inputs:
    """Draw a well-conditioned problem on which the steps settle soon, but not at once."""
    columns, spare = draw.choice(2, 3, 3, 4), draw.choice(3, 5, 7)
    share, tol = draw.choice(0.2, 0.05, 0.4, 0.1), draw.choice(1e-3, 1e-2, 1e-5)
    course, rows = draw.convention, 2 * columns + spare
    while True:
        # Small centred features settle more slowly than the bias does.
        features = draw.numbers(rows, columns - 1)
        X = course.with_ones(np.round((features - features.mean(axis=0)) / 2, 1))
        if condition(X.T @ X) > 5:
            continue
        y = draw.numbers(rows) + 1
        lam = lam_for(draw, "lasso", 2 * share * abs((y - y.mean()) @ X).max(), rows)
        # Short steps stop some way from the minimizer, where the start and tol still show.
        length = 0.2 if tol > 1e-4 else 0.4
        lr = tidy(length / (course.lasso.loss.at(len(X)) * np.linalg.eigvalsh(X.T @ X)[-1]), 1)
        problem = {"w0": start(draw, columns), "X": X, "y": y, "lam": lam, "lr": lr, "tol": tol}
        _, steps = settle(problem, course, largest)
        # Some courses test the bias's change and some do not, so it must not decide.
        _, without_bias = settle(problem, course, lambda m: largest(np.delete(m, course.bias)))
        if 4 < steps <= MOST_STEPS and without_bias == steps:
            return problem


def flawed(c: Case, change: Any = largest, **parts: Any) -> Array:
    """Return the weights with some parts of the descent replaced."""
    return settle(dict(c.inputs), c.convention, change, **parts)[0]


slip = slips(flawed)
NO_ABS = "The stop test takes no absolute value, so it stops while weights still move."

exercise = Exercise(
    lasso_ista_fit,
    generate,
    title="Proximal gradient to convergence",
    statement=r"""
        From the starting vector `w0`, take proximal gradient steps on

        $$ {{ lasso.formula }} $$

        Call its first term $f(w)$ and its penalty $g(w)$. With $\eta$ = `lr`, one step finds
        $z = w - \eta \nabla f(w)$, and then takes as the new $w$ the $v$ that minimizes
        $\frac{1}{2} \| v - z \|^2 + \eta g(v)$, which is a soft threshold.

        Return $w$, with shape $(d,)$, after the first step in which no weight moves by `tol` or
        more. A step more or less will do. {{ layout }} `y` has shape $(N,)$ and `lam` is
        $\lambda \geq 0$.
    """,
    solution="""
        def lasso_ista_fit(w0, X, y, lam, lr, tol):
            n, d = X.shape
            a, b = {{ lasso.a }}, {{ lasso.b }}  # the factors on the two terms of J
            w = w0
            while True:
                w_old, z = w, w - lr * 2 * a * X.T @ (X @ w - y)
                w = np.where({{ mask }}, soft_threshold(z, lr * b * lam), z)
                if np.max(np.abs(w - w_old)) < tol:
                    return w
    """,
    outputs={"w": 1},
    expect={"w": lambda c: Close(c.result, rtol=1e-6, atol=1.5 * c.tol)},
    objectives=("lasso",),
    uses=("soft_threshold", "lasso_ista", "weights_converged"),
    cases=42,
    mistakes=[
        slip(
            "single-step",
            "It stops after one step. Check which way round the loop's condition is, and that it "
            "sees how far the weights moved (the old ones need .copy()).",
            change=lambda moves: 0,
        ),
        Mistake(
            "no-steps",
            "The weights come back as they started: the loop never runs.",
            returns=lambda c: c.w0,
        ),
        Mistake(
            "start-ignored",
            "The start vector is ignored: the descent starts from zeros.",
            lambda c: {"w0": 0 * c.w0},
            slot="w0",
        ),
        slip("stop-test-without-abs", NO_ABS, change=np.max),
        slip("stop-test-without-abs", NO_ABS, change=lambda moves: -moves.min()),
        slip(
            "stop-test-any-weight",
            "It stops as soon as one weight stands still, not when all do.",
            change=lambda moves: abs(moves).min(),
        ),
        Mistake(
            "tol-hard-coded",
            "The changes are compared with 1e-4, not with tol.",
            lambda c: {"tol": 1e-4},
        ),
        slip(
            "threshold-without-lr",
            "The threshold is not multiplied by lr: it belongs to a step of that length.",
            threshold=lambda lr, weight: weight,
        ),
        *common_penalty_mistakes("lasso"),
    ],
)
