"""Mistakes in a penalized cost and its gradient, and the laws that such a function obeys."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.exercise import Case, Mistake, Property, slips
from ridgemark.reference import sigmoid

from .penalties import loss_mistakes, penalty_mistakes

Slip = Callable[..., Mistake]


def _target(c: Case) -> Any:
    return c.y if c.convention.labels == "0/1" else (c.y + 1) / 2


def _from_two(v: Array) -> Any:
    return v * (np.arange(len(v)) > 1)


def _log_terms(z: Array, t: Array) -> tuple[Any, Any]:
    return np.sum(t * np.logaddexp(0, -z)), np.sum((1 - t) * np.logaddexp(0, z))


def log_terms(z: Array, c: Case) -> tuple[Any, Any]:
    """Return the summed log loss of the positive rows, and that of the negative ones."""
    return _log_terms(z, _target(c))


def _log_loss(positive: Any = lambda c: 1, negative: Any = lambda c: 1) -> Any:
    """The summed log loss with a factor on each of its two terms."""
    return lambda z, c: np.dot((positive(c), negative(c)), log_terms(z, c))


_LOSS = {"ridge": lambda z, c: (z - c.y) @ (z - c.y), "logistic": _log_loss()}
_SLOPE = {
    "ridge": lambda z, c: 2 * (z - c.y) @ c.X,
    "logistic": lambda z, c: (sigmoid(z) - _target(c)) @ c.X,
}


def flawed_gradient(
    objective: str, c: Case, w: Array, slope: Any = None, shrink: Any = lambda w, mask: w * mask
) -> Array:
    a, b = (scale.at(len(c.X)) for scale in c.convention.objective(objective))
    penalty = shrink(w, c.convention.penalized(len(w)))
    data = (slope or _SLOPE[objective])(c.X @ w, c)
    gradient: Array = a * data + 2 * b * c.lam * penalty * np.ones(len(w))
    return gradient


def _flawed_cost(
    objective: str, c: Case, loss: Any = None, norm: Any = lambda v: v @ v, **parts: Any
) -> tuple[float, Array]:
    a, b = (scale.at(len(c.X)) for scale in c.convention.objective(objective))
    penalty = b * c.lam * norm(c.w * c.convention.penalized(len(c.w)))
    cost = a * (loss or _LOSS[objective])(c.X @ c.w, c) + penalty
    return cost, flawed_gradient(objective, c, c.w, **parts)


def gradient_slips(objective: str, slip: Slip) -> list[Mistake]:
    """Mistakes inside a gradient, for a `slip` whose implementation calls `flawed_gradient`."""
    scalar = partial(
        slip,
        "scalar-penalty-gradient",
        "The penalty adds one number, a norm or sum of w, to the entries; each needs its own wⱼ.",
    )
    totals = (np.linalg.norm, np.sum, lambda v: v @ v)
    shared = [
        slip(
            "residual-sign",
            "The data term has the wrong sign: the error is prediction minus y.",
            slope=lambda z, c: -_SLOPE[objective](z, c),
        ),
        *(scalar(shrink=lambda w, m, f=f: f(w * m) * m) for f in totals),
        *(scalar(shrink=lambda w, m, f=f: f(w * m)) for f in totals),
        slip(
            "only-bias-penalized",
            "The penalty falls on the bias alone: the test for the bias is the wrong way round.",
            shrink=lambda w, m: w * (1 - m),
        ),
        slip("penalty-from-index-two", _FROM_TWO, shrink=lambda w, m: _from_two(w * m)),
        slip(
            "penalty-gradient-constant",
            "The penalty adds λ to each entry without multiplying it by the weight.",
            shrink=lambda w, m: m,
        ),
        slip(
            "penalty-gradient-l1",
            "The penalty uses sign(w), which belongs to the lasso, in place of w.",
            shrink=lambda w, m: np.sign(w) * m,
        ),
        slip(
            "penalty-gradient-squared",
            "The penalty uses w² where it should use w.",
            shrink=lambda w, m: w * w * m,
        ),
    ]
    if objective == "ridge":
        return shared
    return [
        *shared,
        slip(
            "sigmoid-missing",
            "The error is taken from Xw itself, without the sigmoid.",
            slope=lambda z, c: (z - c.y) @ c.X,
        ),
        slip(
            "sigmoid-mirrored",
            "The sigmoid is mirrored: it gives σ(−z).",
            slope=lambda z, c: (sigmoid(-z) - c.y) @ c.X,
        ),
        slip(
            "sigmoid-derivative",
            "The error is multiplied by σ(1 − σ), as for squared error; the log loss cancels that.",
            slope=lambda z, c: ((sigmoid(z) - c.y) * sigmoid(z) * sigmoid(-z)) @ c.X,
        ),
        slip(
            "label-coding",
            _LABELS,
            slope=lambda z, c: (
                (-c.y * sigmoid(-c.y * z) if c.convention.labels == "0/1" else sigmoid(z) - c.y)
                @ c.X
            ),
        ),
    ]


_LABELS = "The formula is the one for the other label coding: 0/1 and −1/+1 need different ones."
LARGE_EPSILON = "The constant added inside the logarithms changes the value: keep it to 1e-8."
_FROM_TWO = "The penalty starts at w[2], as if indices began at 1, so w[1] escapes it."
_OUTER = "A column was combined with a flat vector, which broadcasts to an N×N array."


def _squared_error_slips(slip: Slip) -> list[Mistake]:
    def root(z: Array, c: Case, divisor: int) -> Any:
        return (np.mean((z - c.y) ** 2) / divisor) ** 0.5 / c.convention.ridge.loss.at(len(z))

    rooted = "The data term is a root mean squared error; the sheet takes no square root."
    return [
        *(slip("rmse", rooted, loss=partial(root, divisor=divisor)) for divisor in (1, 2)),
        slip("outer-product", _OUTER, loss=lambda z, c: np.sum((z[:, None] - c.y) ** 2)),
        slip(
            "residual-norm-not-squared",
            "The norm of the residuals is not squared.",
            loss=lambda z, c: np.linalg.norm(z - c.y),
        ),
        slip(
            "residuals-not-squared",
            "The residuals are summed without being squared.",
            loss=lambda z, c: np.sum(z - c.y),
        ),
        slip(
            "residuals-absolute",
            "The residuals enter by their absolute values, not their squares.",
            loss=lambda z, c: np.sum(abs(z - c.y)),
        ),
        slip(
            "squared-after-summing",
            "The residuals are summed first and squared after.",
            loss=lambda z, c: np.sum(z - c.y) ** 2,
        ),
    ]


def padded_log_loss(z: Array, c: Case, epsilon: float) -> Any:
    t = _target(c)
    return -t @ np.log(sigmoid(z) + epsilon) - (1 - t) @ np.log(sigmoid(-z) + epsilon)


def _log_loss_slips(slip: Slip) -> list[Mistake]:
    def unscaled(c: Case) -> float:
        return float(1 / c.convention.logistic.loss.at(len(c.X)))

    one_term = partial(slip, "mean-of-one-term", "Only one of the two log terms is divided by N.")
    sign = partial(slip, "log-term-sign", "One of the two log terms has the wrong sign.")
    base = partial(slip, "log-base", "The logarithm is not the natural one: use np.log.")
    return [
        slip(
            "minus-sign-lost",
            "The log loss has lost its minus sign.",
            loss=_log_loss(lambda c: -1, lambda c: -1),
        ),
        one_term(loss=_log_loss(positive=unscaled)),
        one_term(loss=_log_loss(negative=unscaled)),
        one_term(loss=_log_loss(negative=lambda c: -unscaled(c))),
        sign(loss=_log_loss(positive=lambda c: -1)),
        sign(loss=_log_loss(negative=lambda c: -1)),
        slip(
            "log-term-missing",
            "The log term for the negative class is missing.",
            loss=_log_loss(negative=lambda c: 0),
        ),
        *(base(loss=lambda z, c, b=b: _LOSS["logistic"](z, c) / np.log(b)) for b in (2, 10)),
        *(
            slip("epsilon-too-large", LARGE_EPSILON, loss=partial(padded_log_loss, epsilon=epsilon))
            for epsilon in (1e-5, 1e-4, 1e-3)
        ),
        slip(
            "one-minus-log",
            "It takes 1 − ln σ where the formula has ln(1 − σ).",
            loss=lambda z, c: (
                _log_terms(z, _target(c))[0] - (1 - _target(c)) @ (1 + np.logaddexp(0, -z))
            ),
        ),
        slip("outer-product", _OUTER, loss=lambda z, c: sum(_log_terms(z[:, None], _target(c)))),
        slip(
            "log-terms-swapped",
            "The two classes have changed places: ln σ belongs to the positive one.",
            loss=lambda z, c: sum(_log_terms(-z, _target(c))),
        ),
        slip(
            "label-coding",
            _LABELS,
            loss=lambda z, c: (
                np.logaddexp(0, -c.y * z).sum()
                if c.convention.labels == "0/1"
                else sum(_log_terms(z, c.y))
            ),
        ),
        slip(
            "squared-error-loss",
            "The data term is a squared error of the probabilities, not the log loss.",
            loss=lambda z, c: np.sum((sigmoid(z) - c.y) ** 2),
        ),
    ]


def cost_mistakes(objective: str) -> list[Mistake]:
    """All that goes wrong in a function that returns (cost, gradient)."""
    slip = slips(partial(_flawed_cost, objective))
    in_cost = partial(slip, on="cost")
    return [
        *penalty_mistakes(objective),
        Mistake(
            "summed-not-averaged",
            "It is N times too large: summed over the rows, not averaged.",
            then=lambda value, c: value * len(c.X),
            slot="factor",
        ),
        *loss_mistakes(objective),
        Mistake(
            "divided-by-columns",
            "It is divided by the number of columns where it should be by the number of rows.",
            then=lambda value, c: value * len(c.X) / c.X.shape[1],
            slot="factor",
        ),
        Mistake(
            "bias-zeroed",
            "The bias is set to 0 before the data term uses it: `v = w` does not copy w.",
            given=lambda c: {"w": c.w * c.convention.penalized(len(c.w))},
            slot="bias",
        ),
        Mistake(
            "bias-gradient-zeroed",
            "The bias's whole entry is set to 0; only its penalty should be.",
            then=lambda value, c: value * c.convention.penalized(len(value)),
            on="gradient",
        ),
        in_cost("norm-not-squared", "The penalty uses ‖w‖, not its square.", norm=np.linalg.norm),
        in_cost("penalty-from-index-two", _FROM_TWO, norm=lambda v: v @ _from_two(v)),
        in_cost("l1-norm", "The penalty sums |wⱼ|, not wⱼ².", norm=lambda v: abs(v).sum()),
        in_cost("weights-not-squared", "The penalty sums wⱼ, not wⱼ².", norm=np.sum),
        in_cost(
            "weights-squared-after-summing",
            "The penalty sums the weights first and squares after.",
            norm=lambda v: v.sum() ** 2,
        ),
        *(_squared_error_slips if objective == "ridge" else _log_loss_slips)(in_cost),
        *gradient_slips(objective, partial(slip, on="gradient")),
    ]


def _gradient_is_slope(call: Callable[[Case], Any], c: Case) -> bool:
    direction, step = np.cos(np.arange(len(c.w))), 1e-5
    above, below = (np.ravel(call(c.but(w=c.w + s * direction))[0])[0] for s in (step, -step))
    slope = np.ravel(call(c)[1]) @ direction
    return bool(np.isclose((above - below) / (2 * step), slope, rtol=1e-3, atol=1e-6))


GRADIENT_AGREES = Property(
    "Your gradient is not the slope of your own cost, so the two follow different formulas.",
    _gradient_is_slope,
)
WEIGHTS_SHRINK = Property(
    "Your weights do not shrink as λ grows.",
    lambda call, c: bool(
        np.linalg.norm(np.ravel(call(c.but(lam=1e4 * (c.lam + 1))))[1:-1])
        <= 0.1 * np.linalg.norm(call(c))
    ),
)
