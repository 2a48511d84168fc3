from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case, Exercise, Mistake, Property
from ridgemark.graders.expectations import Close
from ridgemark.reference import ridge
from ridgemark.reference.regularizers import soft_order_fit

from ..shared.penalties import BIAS_MISTAKES
from ..shared.problems import Inputs, condition, design, lam_for


def size(convention: Any, w: Array) -> float:
    return float(w * w @ convention.penalized(len(w)))


def generate(draw: Draw) -> Inputs:
    alpha, columns = draw.choice(4.0, 0.0, 1.5, 0.0, 12.0), draw.integer(2, 4)
    rows, course = columns + draw.integer(1, 6), draw.convention
    lam = lam_for(draw, "ridge", alpha, rows)
    while True:
        X = design(draw, rows, columns)
        y = np.round(X @ draw.numbers(columns) + draw.numbers(rows), 2)
        free, held = (size(course, ridge(X, y, at, convention=course)) for at in (0, lam))
        C = tidy(held if alpha else draw.number(1.5, 3) * free, 1 if draw.small else 2)
        # Clear of the C at which the constraint starts to bind, and of 1, where C² = C.
        if condition(X.T @ X) < 30 and C > 0.1 and C != 1 and abs(C / free - 1) > 0.2:
            return {"X": X, "y": y, "C": C}


def rescaled(w: Array, c: Case) -> Array:
    free = ridge(c.X, c.y, 0)
    factor = min(1, (c.C / size(c.convention, free)) ** 0.5)
    return np.where(c.convention.penalized(len(w)), factor * free, free)


def on_boundary(c: Case) -> Any:
    if c.result[1] > 0:
        return c.result
    # The negative λ that stretches the weights to ‖w‖² = C, short of where they blow up.
    inverse = np.linalg.inv(c.X.T @ c.X) * c.convention.penalized(c.X.shape[1])
    unit = c.convention.ridge.strength(1, len(c.X))
    low, high = -1 / abs(np.linalg.eigvals(inverse)).max() / unit, 0.0
    for _ in range(20):
        w = ridge(c.X, c.y, lam := (low + high) / 2, convention=c.convention)
        low, high = (lam, high) if size(c.convention, w) > c.C else (low, lam)
    return w, lam


def misscaled(id: str, text: str, factor: Callable[[int], float]) -> Mistake:
    message = f"It is {text}: check the factors on the two terms of J."
    return Mistake(id, message, then=lambda lam, c: lam * factor(len(c.X)), on="lam", slot="factor")


exercise = Exercise(
    soft_order_fit,
    generate,
    title="The soft-order constraint",
    statement=r"""
        Find the weights $w$ that minimize $\|X w - y\|^2$ subject to

        $$ {{ over_weights }} w_j^2 \leq C $$

        for `C` $> 0$, and the $\lambda \geq 0$ for which the same $w$ minimizes

        $$ {{ ridge.formula }} $$

        {{ layout }} Its columns are independent, and `y` has shape $(N,)$. The least-squares
        weights may already meet the constraint. Otherwise, note that the constrained sum falls
        steadily as $\lambda$ grows.

        Return the pair `(w, lam)`, with `w` of shape $(d,)$. Any method will do, if it gets both
        to within $0.1$ percent.
    """,
    solution="""
        def soft_order_fit(X, y, C):
            d = X.shape[1]

            def fits(lam):
                return np.sum(ridge(X, y, lam)[{{ mask }}] ** 2) <= C

            low, high = 0, 1
            while not fits(high):
                high = 2 * high
            for _ in range(20):  # bisection; low stays at 0 if least squares fits
                middle = (low + high) / 2
                low, high = (low, middle) if fits(middle) else (middle, high)
            return ridge(X, y, low), low
    """,
    outputs={"w": 3, "lam": 2},
    expect={
        "w": lambda c: Close(c.result[0], rtol=5e-3),
        # A search ends near 0, not at it, and λ read off a solver's gradient is rougher than w.
        "lam": lambda c: Close(
            c.result[1], rtol=3e-3, atol=5e-3 / c.convention.ridge.strength(1, len(c.X))
        ),
    },
    objectives=("ridge",),
    uses=("ridge_cost", "ridge"),
    mistakes=[
        Mistake(
            "constraint-as-equality",
            "The weights are stretched out to the boundary, with λ < 0, even where least squares "
            "already meets the constraint. There, λ is 0.",
            returns=on_boundary,
        ),
        Mistake(
            "radius-for-square",
            "C bounds the norm of the weights; it should bound the square of the norm.",
            lambda c: {"C": c.C**2},
            slot="C",
        ),
        Mistake(
            "square-against-root",
            "The squared norm is compared with √C; it should be with C.",
            lambda c: {"C": c.C**0.5},
            slot="C",
        ),
        Mistake(
            "constraint-ignored",
            "This is plain least squares: C has no effect.",
            lambda c: {"C": np.inf},
            slot="C",
        ),
        Mistake(
            "rescaled-least-squares",
            "The least-squares weights are scaled down to fit; a better point is on the boundary.",
            then=rescaled,
            on="w",
        ),
        *BIAS_MISTAKES,
        misscaled("lambda-times-n", "N times too large", lambda n: n),
        misscaled("lambda-over-n", "N times too small", lambda n: 1 / n),
        misscaled("lambda-times-2n", "2N times too large", lambda n: 2 * n),
        misscaled("lambda-over-2n", "2N times too small", lambda n: 0.5 / n),
    ],
    properties=[
        Property(
            "Your weights break the constraint.",
            lambda call, c: size(c.convention, np.ravel(call(c)[0])) < 1.02 * c.C,
        ),
        Property(
            "With a C so large that least squares meets it, your λ is not 0.",
            lambda call, c: np.allclose(call(c.but(C=1e4))[1], 0, atol=1e-4),
        ),
        Property(
            "Ridge with your λ does not give your weights.",
            lambda call, c: np.allclose(
                np.ravel((got := call(c))[0]),
                ridge(c.X, c.y, np.ravel(got[1])[0], convention=c.convention),
                atol=0.02,
            ),
        ),
    ],
)
